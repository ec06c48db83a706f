package config

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
	"tglint/parser"
)

type template struct {
	expr hclsyntax.Expression
	err  *parser.Error
}

// dataScope serves a template or a .tfvars file: its own variables, and the caller's functions.
type dataScope struct {
	caller    *scope
	variables eval.Value
	call      diag.Span
}

func (d dataScope) Variable(ev *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	v, given := d.variables.Attribute(reference.RootName())
	switch {
	case given:
		return v, 1
	case !d.variables.Raw.IsKnown():
		return eval.Unknown(d.variables.Provenance()), len(reference)
	}
	file := source.Relative(d.caller.fs.Root().Dir, reference.SourceRange().Filename)
	message := fmt.Sprintf("%s needs a variable named %q, which this call does not give", file, reference.RootName())
	return ev.Fail(d.call, d.variables.OwnProvenance(), message), len(reference)
}

func (d dataScope) Call(_ *eval.Evaluator, call eval.Call) (eval.Value, bool) {
	if call.Name == "templatefile" || call.Name == "read_tfvars_file" {
		return eval.Unknown(call.Provenance()), true
	}
	return d.caller.fileFunction(call)
}

func (s *scope) failParse(call eval.Call, err *parser.Error) eval.Value {
	if err.Limit {
		return s.tooLarge(call, err.Range.Filename, err.Summary)
	}
	failure := fmt.Sprintf("%s() fails on %s:%d", call.Name, source.Relative(s.fs.Root().Dir, err.Range.Filename), err.Range.Start.Line)
	// The name of a file that is there is no secret, whatever it was made from.
	return s.ev.Fail(err.Range, call.Args[0].Provenance().Control(), failure+": "+eval.Sentence(err.Summary, err.Detail))
}

func (s *scope) inData(call eval.Call, variables eval.Value, expr hclsyntax.Expression) eval.Value {
	return s.ev.In(eval.Context{Scope: dataScope{s, variables, call.NameSpan}, Reach: s.ev.Reach, Guard: s.ev.Guard}, expr)
}

func (s *scope) templateFile(call eval.Call, target string) eval.Value {
	t := s.templates.Get(s.fs, target, func() (t template) {
		t.expr, t.err = parser.ParseTemplate(target, []byte(s.content(target).bytes))
		return t
	})
	if t.err != nil {
		return s.failParse(call, t.err)
	}
	return s.fromFile(s.inData(call, call.Args[1], t.expr), target, eval.Rendered)
}

func (s *scope) tfvarsFile(call eval.Call, target string, c content) eval.Value {
	if strings.HasSuffix(target, "json") {
		return c.text
	}
	if !s.ev.SpendOnData(min(len(c.bytes), limit.ConfigBytes)/4, call.Span) {
		return eval.Unknown(call.Provenance())
	}
	body, err := parser.Parse(target, []byte(c.bytes))
	if err != nil {
		return s.failParse(call, err)
	}
	variables := map[string]eval.Value{}
	for _, a := range body.Attributes {
		variables[a.Name] = s.inData(call, eval.Unknown(eval.Provenance{}), a.Expr)
	}
	encoded := s.ev.Apply(eval.Call{Name: "jsonencode", Args: []eval.Value{eval.Object(variables)}, Span: call.Span})
	return s.fromFile(encoded, target, eval.Rendered)
}
