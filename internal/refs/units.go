package refs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/simulate"
	"tglint/internal/tfconfig"
	"tglint/internal/tgconfig"
)

// unit is one config in one environment.
type unit struct {
	*tgconfig.Evaluation
	// outline is nil if tglint failed on the unit, and simulated if the settings leave it out.
	outline   *tgconfig.Outline
	simulated *simulate.Unit
	outputs   *outputs
}

// isAside reports whether the config is not applied where it lies, so that its paths may lead astray.
func (u *unit) isAside() bool { return u.simulated != nil && !u.simulated.IsDeployed() }

// findOutputs gathers the code that Terragrunt assembles for a unit.
func (b *builder) findOutputs(u *unit) {
	u.outputs = &outputs{}
	written, sourceDir := "", ""
	if u.outline != nil {
		written = u.outline.Source()
	}
	if u.Unit.Module != nil {
		sourceDir = u.Unit.Module.SourceDir
	}
	if written != "" {
		u.outputs.code = append(u.outputs.code, b.sourceCode(u, written, sourceDir))
	}
	if beside := b.codeIn(u.Unit.Dir); !slices.Contains(u.outputs.code, beside) {
		u.outputs.code = append(u.outputs.code, beside)
	}
	if generated := b.generatedCode(u); len(generated.bodies) > 0 {
		u.outputs.code = append(u.outputs.code, generated)
	}
	for _, part := range u.outputs.code {
		for _, other := range u.outputs.code {
			if other != part {
				b.layOver(u, part, other)
			}
		}
	}
}

func (b *builder) sourceCode(u *unit, written, dir string) *code {
	c := &code{scope: scope{kind: Output, path: u.Unit.Config}}
	if dir != "" {
		c = b.codeIn(dir)
	}
	switch {
	case u.isAside() && !modsource.Parse(written).IsRemote():
	case modsource.Parse(written).IsRemote():
		b.obstruct(symbol{c.scope, ""}, u.Unit.SourceSpan, "its module is remote")
	case dir == "" && !partial.IsKnown(written):
		return unknownProducer.code[0]
	case dir == "":
		b.obstruct(symbol{c.scope, ""}, u.Unit.SourceSpan, "its module cannot be read")
	}
	return c
}

// layOver notes that two parts of a unit's code end up in one directory.
func (b *builder) layOver(u *unit, part, other *code) {
	if len(other.outputs) > 0 && !slices.Contains(b.neighbours[part.scope], other.scope) {
		b.neighbours[part.scope] = append(b.neighbours[part.scope], other.scope)
	}
	for name := range other.outputs {
		if part.outputs[name] {
			b.obstruct(symbol{part.scope, name}, diag.StartOf(u.Unit.Config), "a unit declares it again, beside its config or in generated code")
		}
	}
}

var mayNameOutput = regexp.MustCompile(`\boutput\s+"?\w|\bmodule\b|terraform_remote_state|\blocal\.|"output"`)

// generatedCode parses the generated files that may name an output.
func (b *builder) generatedCode(u *unit) *code {
	c := &code{scope: scope{kind: Output, path: filepath.Join(u.Unit.Dir, "generated code")}, outputs: map[string]bool{}}
	if u.outline == nil {
		return c
	}
	files, _ := u.Generated()
	for _, file := range files {
		if !tfconfig.IsCode(file.Name) || !mayNameOutput.MatchString(file.Contents) {
			continue
		}
		name := fmt.Sprintf("%d:%s", len(b.generatedBy), file.Name)
		b.generatedBy[name] = cmp.Or(generateBlock(u.outline, file.Name), diag.StartOf(u.Unit.Config))
		body, _ := tfconfig.Syntax.Parse(name, []byte(file.Contents))
		b.addCode(c, body)
	}
	return c
}

func generateBlock(outline *tgconfig.Outline, name string) (at diag.Span) {
	for _, f := range outline.Files {
		for _, block := range blocksIn(f.Body, "generate") {
			if a := block.Attribute("path"); a != nil && filepath.Clean(f.Evaluate(a.Expr).PartialString()) == name {
				at = block.Header
			}
		}
	}
	return at
}
