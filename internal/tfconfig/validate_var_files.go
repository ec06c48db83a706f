package tfconfig

import (
	"fmt"

	"tglint/internal/partial"
	"tglint/parser"
)

// VarFileErrors lists what Terraform refuses in a variable file. It evaluates only the assignments that are used.
func VarFileErrors(f *File, isUsed func(*parser.Attribute) bool) (errors []Error) {
	if f.SyntaxError != nil {
		return []Error{f.syntaxError()}
	}
	for _, block := range f.Blocks {
		errors = append(errors, Error{
			Span: block.Header, Key: title(block), Message: "a variable file cannot hold a " + block.Type + " block",
			Help: "write NAME = VALUE",
		})
	}
	for _, a := range f.assignments {
		if at, name := firstNonConstant(a.Expr); name != "" && partial.IsKnown(name) && isUsed(a) {
			e := Error{Span: at, Key: a.Name, Message: fmt.Sprintf("%s sets %q with %s, but a variable file takes only constants", f.Name, a.Name, name), Help: "write the value out"}
			if f.Path == "" {
				e.Help = "let Terragrunt write the value, as in ${jsonencode(...)}"
			}
			errors = append(errors, e)
		}
	}
	return errors
}

// ParseVarFile reads a variable file in native syntax.
func ParseVarFile(name, path string, content []byte) *File {
	f := &File{Name: name, Path: path}
	root, err := parser.Parse(path, content)
	if err == nil {
		f.Blocks, f.assignments = root.Blocks, root.Attributes
	} else if !err.Limit {
		f.SyntaxError = err
	}
	return f
}

// ParseVarFile reads the generated file as a variable file. Unknown text may mend one that does not parse.
func (g Generated) ParseVarFile() *File {
	f := ParseVarFile(g.Name, g.Name, []byte(g.Contents))
	f.Path, f.GeneratedBy, f.text, f.flags = "", g.Span, g.Contents, g.Flags
	if !partial.IsKnown(g.Contents) {
		f.SyntaxError, f.Blocks = nil, nil
	}
	return f
}
