package refs

import (
	"path/filepath"
	"regexp"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/tfconfig"
)

// code is the Terraform files of one directory, or those that a unit generates. It is the scope of their outputs.
type code struct {
	scope
	files   []*tfconfig.File
	outputs map[string]bool
}

// codeIn reads a directory once, and declares its outputs. Files that an engine or a unit ignores count too,
// since a rename must keep them in step.
func (b *builder) codeIn(dir string) *code {
	dir = b.files.Target(dir)
	if c := b.code[dir]; c != nil {
		return c
	}
	c := newCode(dir, b.modules.FilesIn(&tfconfig.WorkingCopy{}, dir))
	b.code[dir] = c
	for _, f := range c.files {
		if !f.IsWhole() {
			b.noteIfBroken(f.Path)
		}
		for _, block := range blocksOfType(f.Blocks, "output") {
			// An override of an output from another directory is declared when a unit lays the two together.
			if c.outputs[block.Label()] {
				b.declare(symbol{c.scope, block.Label()}, block.Header)
			}
		}
	}
	return c
}

func newCode(path string, files []*tfconfig.File) *code {
	c := &code{scope: scope{kind: Output, path: path}, files: files, outputs: map[string]bool{}}
	for _, f := range files {
		for _, block := range blocksOfType(f.Blocks, "output") {
			if !f.IsOverride() {
				c.outputs[block.Label()] = true
			}
		}
	}
	return c
}

func (c *code) hasFiles() bool { return len(c.files) > 0 }

func (c *code) contains(f *tfconfig.File) bool {
	return slices.ContainsFunc(c.files, func(own *tfconfig.File) bool { return own.Name == f.Name && own.Path == f.Path })
}

func isGenerated(f *tfconfig.File) bool { return f.Path == "" }

var mayNameOutput = regexp.MustCompile(`\boutput\s+"?\w|\bmodule\b|terraform_remote_state|\blocal\.|\.outputs\b|"output"`)

// generatedMayNameOutput is false for most providers and backends, which spares assembling each unit's module.
func generatedMayNameOutput(g tfconfig.Generated) bool {
	return tfconfig.IsCode(filepath.Base(g.Name)) && mayNameOutput.MatchString(g.Contents)
}

// assemble returns the outputs of a directory of the working copy. origins are copied there, the topmost last.
func (b *builder) assemble(workingCopy *tfconfig.WorkingCopy, dir string, origins []*code) *outputs {
	o := &outputs{code: origins}
	isLaidOver := slices.ContainsFunc(origins[1:], (*code).hasFiles)
	o.isAssembled = isLaidOver || slices.ContainsFunc(workingCopy.GeneratedIn(dir), generatedMayNameOutput)
	if !o.isAssembled {
		return o
	}
	module := b.modules.Load(workingCopy, dir)
	generatedFiles := slices.DeleteFunc(slices.Clone(module.Files), func(f *tfconfig.File) bool { return !isGenerated(f) })
	o.code = append(slices.Clip(origins), newCode(filepath.Join(dir, "generated code"), generatedFiles))
	o.declaredIn = map[string]*code{}
	for _, f := range module.Files {
		for _, block := range blocksOfType(f.Blocks, "output") {
			b.noteOutput(o, f, block.Label(), block.Header)
		}
	}
	for _, c := range o.code {
		for _, other := range o.code {
			if other != c && len(other.outputs) > 0 && !slices.Contains(b.neighbours[c.scope], other.scope) {
				b.neighbours[c.scope] = append(b.neighbours[c.scope], other.scope)
			}
		}
	}
	return o
}

// noteOutput records an output block of an assembled module. Override files come last.
func (b *builder) noteOutput(o *outputs, f *tfconfig.File, name string, at diag.Span) {
	origin, earlier := o.originOf(f), o.declaredIn[name]
	switch {
	case isGenerated(f):
		// Another run may not generate the file, and then has the output that it replaces.
		for _, c := range o.code {
			if c == origin || c.outputs[name] {
				b.obstruct(symbol{c.scope, name}, f.GeneratedBy, namedInGeneratedCode)
			}
		}
	case f.IsOverride():
		b.declare(symbol{o.scopeOf(name), name}, at)
	case earlier != nil && earlier != origin:
		for _, c := range []*code{earlier, origin} {
			b.obstruct(symbol{c.scope, name}, at, "a unit declares it twice")
		}
	}
	if !f.IsOverride() {
		o.declaredIn[name] = origin
	}
}

func (o *outputs) originOf(f *tfconfig.File) *code {
	for _, c := range slices.Backward(o.code) {
		if c.contains(f) {
			return c
		}
	}
	return o.code[0]
}
