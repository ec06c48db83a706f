package tfconfig

import (
	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/parser"
)

// declaration is something of which a module may have only one.
type declaration struct {
	// name is as a message shows it, such as `variable "name"`.
	name string
	span diag.Span
	file *File
}

// declarationsIn lists what a block declares, provider and terraform blocks aside.
func declarationsIn(f *File, block *parser.Block) (all []declaration) {
	switch block.Type {
	case "locals":
		for _, a := range block.Attributes {
			all = append(all, declaration{`local "` + a.Name + `"`, a.NameRange, f})
		}
	case "variable", "output", "module", "check", string(Managed), string(Data), string(Ephemeral):
		all = append(all, declaration{title(block), block.Header, f})
	}
	return all
}

// firstDeclarations holds the first of each name.
type firstDeclarations map[string]declaration

// declare adds a declaration of a file that is no override file, and reports a second one of its name.
func (first firstDeclarations) declare(d declaration, errors *errorList) {
	other, isDeclared := first[d.name]
	switch {
	case d.file.IsTentative || d.file.mayBeAbsent || !partial.IsKnown(d.name):
	case !isDeclared:
		first[d.name] = d
	default:
		errors.add(duplicateError(other, d))
	}
}

// duplicateError stands at the later declaration, unless only that one is generated.
func duplicateError(first, second declaration) Error {
	if second.file.Path == "" && first.file.Path != "" {
		first, second = second, first
	}
	e := Error{
		Span: second.span, Key: "duplicate " + second.name, Message: "the module declares " + second.name + " twice", Help: "remove or rename one of them",
		Related: []diag.Label{{Span: first.span, Message: "also declared here"}},
	}
	if first.file.Path == "" {
		e.Message += ", once in the generated " + partial.Show(first.file.Name)
		e.Help = "remove one of them, or end the name of the generated file in _override.tf"
	}
	return e
}

func (v *validator) checkDuplicates() {
	first := firstDeclarations{}
	for _, f := range v.files {
		for _, block := range f.Blocks {
			if f.IsOverride() {
				v.checkOverride(f, block, first)
				continue
			}
			for _, d := range declarationsIn(f, block) {
				first.declare(d, &v.errorList)
			}
		}
	}
}

// checkOverride takes the declarations of all files that are no override files.
func (v *validator) checkOverride(f *File, block *parser.Block, bases firstDeclarations) {
	switch block.Type {
	case "moved", "import", "removed", "check":
		v.add(Error{Span: block.Header, Key: "override " + block.Type, Message: "an override file cannot hold a " + block.Type + " block", Help: "move it to another file"})
		return
	}
	for _, d := range declarationsIn(f, block) {
		if _, hasBase := bases[d.name]; !hasBase && !v.hasUncertainFiles() {
			v.add(missingBaseError(d))
		}
	}
}

func (d *Declarations) hasUncertainFiles() bool {
	for _, f := range d.files {
		if f.IsTentative || f.mayBeAbsent {
			return true
		}
	}
	return false
}

func missingBaseError(d declaration) Error {
	return Error{
		Span: d.span, Key: "override " + d.name, Undeclared: d.name,
		Message: d.file.Name + " overrides " + d.name + ", which no other file declares",
		Help:    "correct the name, or move it to a file whose name does not end in override",
	}
}
