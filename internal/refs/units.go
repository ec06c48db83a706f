package refs

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/simulate"
	"tglint/internal/source"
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

// isUndeployed reports whether the config is not applied where it lies, so that its paths may be wrong.
func (u *unit) isUndeployed() bool { return u.simulated != nil && !u.simulated.IsDeployed() }

func (u *unit) workingCopy() *tfconfig.WorkingCopy {
	if u.Plan == nil {
		return &tfconfig.WorkingCopy{UnitDir: u.Unit.Dir, InPlace: true}
	}
	return u.Plan.Copy
}

// needsAssembling reports whether the unit's code has references that its directories, each by itself, do not show.
func (u *unit) needsAssembling() bool {
	return u.outputs.isAssembled || slices.ContainsFunc(u.workingCopy().Generated, generatedMayNameOutput)
}

// findOutputs finds the code that Terragrunt assembles for a unit.
func (b *builder) findOutputs(u *unit) {
	var origins []*code
	if u.outline != nil && u.outline.Source() != "" {
		origins = append(origins, b.sourceCode(u, u.outline.Source()))
	}
	if beside := b.codeIn(u.Unit.Dir); !slices.Contains(origins, beside) {
		origins = append(origins, beside)
	}
	u.outputs = b.assemble(u.workingCopy(), u.workingCopy().Dir(), origins)
	for _, c := range origins {
		b.isRoot[c.scope] = true
	}
}

func (b *builder) sourceCode(u *unit, written string) *code {
	dir := ""
	if u.Unit.Module != nil {
		dir = u.Unit.Module.SourceDir
	}
	if !modsource.Parse(written).IsRemote() {
		b.noteModuleSource(source.Join(u.Unit.Dir, written), u.Unit.SourceSpan)
	}
	c := &code{scope: scope{kind: Output, path: u.Unit.Config}}
	if dir != "" {
		c = b.codeIn(dir)
	}
	switch {
	case u.isUndeployed() && !modsource.Parse(written).IsRemote():
	case modsource.Parse(written).IsRemote():
		b.obstruct(symbol{c.scope, ""}, u.Unit.SourceSpan, "its module is remote")
	case dir == "" && !partial.IsKnown(written):
		return unknownProducer.code[0]
	case dir == "":
		b.obstruct(symbol{c.scope, ""}, u.Unit.SourceSpan, "its module cannot be read")
	}
	return c
}

// noteModuleSource records the directory that a local source names.
func (b *builder) noteModuleSource(dir string, at diag.Span) {
	b.moduleSources[dir] = true
	if !b.files.MayEnter(dir) {
		b.unreadModules[b.files.Target(dir)] = b.locate(at)
	}
}
