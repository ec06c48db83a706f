package settings

import (
	"fmt"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"

	"tglint/internal/eval"
	"tglint/parser"
)

// Variable implements eval.Scope: the settings have no variables.
func (r *reader) Variable(ev *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	return ev.Fail(reference.SourceRange(), eval.Provenance{}, fmt.Sprintf("%s needs quotes around it", reference.RootName())), len(reference)
}

// Call implements eval.Scope: the settings have the pure functions only.
func (r *reader) Call(*eval.Evaluator, eval.Call) (eval.Value, bool) { return eval.Value{}, false }

func (r *reader) value(a *parser.Attribute) (v eval.Value) {
	for _, p := range r.ev.Collect(func() { v = r.ev.In(eval.Context{Scope: r}, a.Expr) }) {
		r.fail(p.Span, p.Message)
	}
	return v
}

func (r *reader) textOf(v eval.Value, a *parser.Attribute, want string) string {
	text, ok := v.AsString()
	if !ok {
		r.fail(a.Expr.Range(), a.Name+" must be "+want)
	}
	return text
}

func (r *reader) text(a *parser.Attribute) string { return r.textOf(r.value(a), a, "a string") }

func (r *reader) list(a *parser.Attribute) []string {
	elements, ok := r.value(a).Elements()
	if !ok {
		elements = []eval.Value{eval.Null}
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = r.textOf(element, a, "a list of strings")
	}
	return texts
}

func (r *reader) globs(a *parser.Attribute) []string {
	globs := r.list(a)
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			r.fail(a.Expr.Range(), fmt.Sprintf("%q is not a valid glob", glob))
		}
	}
	return globs
}

func (r *reader) table(a *parser.Attribute) map[string]string {
	v, table := r.value(a), map[string]string{}
	if v.Shape() != eval.Mapping {
		r.fail(a.Expr.Range(), a.Name+" must be a map of strings")
	}
	for name, element := range v.Attributes() {
		table[name] = r.textOf(element, a, "a map of strings")
	}
	return table
}
