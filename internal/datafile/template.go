package datafile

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
	// references holds the first one to each variable.
	references []hcl.Traversal
	err        *parser.Error
}

func parseTemplate(path, text string) (t template) {
	if t.expr, t.err = parser.ParseTemplate(path, []byte(text)); t.err != nil {
		return t
	}
	isListed := map[string]bool{}
	for _, reference := range t.expr.Variables() {
		if name := reference.RootName(); !isListed[name] {
			isListed[name], t.references = true, append(t.references, reference)
		}
	}
	return t
}

// Scope is that of a template or a .tfvars file: its own variables, and the caller's functions.
type Scope struct {
	// Caller is the scope of the call that reads the file.
	Caller    eval.Scope
	root      string
	variables eval.Value
	functions Functions
	call      diag.Span
}

// Variable implements eval.Scope.
func (s Scope) Variable(ev *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	v, given := s.variables.Attribute(reference.RootName())
	switch {
	case given:
		return v, 1
	case !s.variables.IsKnown():
		return eval.Unknown(s.variables.Provenance()), len(reference)
	}
	file := source.Relative(s.root, reference.SourceRange().Filename)
	message := fmt.Sprintf("%s needs a variable named %q, which this call does not give", file, reference.RootName())
	return ev.Fail(s.call, s.variables.OwnProvenance(), message), len(reference)
}

// Call implements eval.Scope. It does not follow a template into another, which could go on without end.
func (s Scope) Call(_ *eval.Evaluator, call eval.Call) (eval.Value, bool) {
	if call.Name == "templatefile" || call.Name == "templatestring" || call.Name == "read_tfvars_file" {
		return eval.Unknown(call.Provenance()), true
	}
	return s.functions(call)
}

// Render evaluates a template with some variables.
func (r Reader) Render(ev *eval.Evaluator, call eval.Call, expr hclsyntax.Expression, variables eval.Value, functions Functions) eval.Value {
	return ev.In(eval.Context{Scope: r.scope(ev, call, variables, functions), Reach: ev.Reach, Guard: ev.Guard}, expr)
}

func (r Reader) scope(ev *eval.Evaluator, call eval.Call, variables eval.Value, functions Functions) Scope {
	return Scope{ev.Scope, r.FS.Root().Dir, variables, functions, call.NameSpan}
}

func (r Reader) failParse(ev *eval.Evaluator, call eval.Call, err *parser.Error) eval.Value {
	if err.Limit {
		return r.tooLarge(ev, call, err.Range.Filename, err.Summary)
	}
	failure := fmt.Sprintf("%s() fails on %s:%d", call.Name, source.Relative(r.FS.Root().Dir, err.Range.Filename), err.Range.Start.Line)
	// The name of a file that is there is no secret, whatever it was made from.
	return ev.Fail(err.Range, call.Args[0].Provenance().Control(), failure+": "+eval.Sentence(err.Summary, err.Detail))
}

func (r Reader) templateFile(ev *eval.Evaluator, call eval.Call, target string, functions Functions) eval.Value {
	t := r.Cache.templates.Get(r.FS, target, func() template { return parseTemplate(target, r.Content(target).Bytes) })
	if t.err != nil {
		return r.failParse(ev, call, t.err)
	}
	// templatefile wants every variable that the template names, also in a branch that is not taken.
	scope := r.scope(ev, call, call.Args[1], functions)
	for _, reference := range t.references {
		if _, isGiven := scope.variables.Attribute(reference.RootName()); !isGiven && scope.variables.IsKnown() {
			failed, _ := scope.Variable(ev, reference)
			return failed
		}
	}
	return r.Render(ev, call, t.expr, call.Args[1], functions).FromFile(r.FS.Root().Dir, target, eval.Rendered)
}

func (r Reader) tfvarsFile(ev *eval.Evaluator, call eval.Call, target string, functions Functions) eval.Value {
	c := r.Content(target)
	if strings.HasSuffix(target, "json") {
		return ev.ReadFrom(c.Text, target)
	}
	if !ev.SpendOnData(min(len(c.Bytes), limit.ConfigBytes)/4, call.Span) {
		return eval.Unknown(call.Provenance())
	}
	body, err := parser.Parse(target, []byte(c.Bytes))
	if err != nil {
		return r.failParse(ev, call, err)
	}
	variables := map[string]eval.Value{}
	for _, a := range body.Attributes {
		variables[a.Name] = r.Render(ev, call, a.Expr, eval.Unknown(eval.Provenance{}), functions).AssignedTo(a.Name, a.NameRange)
	}
	encoded := ev.Apply(eval.Call{Name: "jsonencode", Args: []eval.Value{eval.Object(variables)}, Span: call.Span})
	return encoded.FromFile(r.FS.Root().Dir, target, eval.Rendered)
}
