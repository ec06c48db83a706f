package tfconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// checkExpression checks the references and function calls in every branch.
func (v *validator) checkExpression(expr hclsyntax.Expression, at position) {
	conditional := at
	conditional.isConditional = true
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		v.checkReference(e.Traversal, at)
		v.noteOutputRead(e, at)
	case *hclsyntax.RelativeTraversalExpr:
		v.checkExpression(e.Source, at)
		v.noteOutputRead(e, at)
	case *hclsyntax.SplatExpr:
		v.checkExpression(e.Source, at)
		v.checkExpression(e.Each, conditional)
		v.noteOutputRead(e, at)
	case *hclsyntax.IndexExpr:
		v.checkExpressions(at, e.Collection, e.Key)
	case *hclsyntax.FunctionCallExpr:
		v.checkFunctionCall(e, at)
	case *hclsyntax.ConditionalExpr:
		v.checkExpression(e.Condition, at)
		v.checkExpressions(conditional, e.TrueResult, e.FalseResult)
	case *hclsyntax.ForExpr:
		v.checkExpression(e.CollExpr, at)
		v.checkExpressions(conditional.binding(e.KeyVar, e.ValVar), e.KeyExpr, e.ValExpr, e.CondExpr)
	case *hclsyntax.BinaryOpExpr:
		if e.Op == hclsyntax.OpLogicalAnd || e.Op == hclsyntax.OpLogicalOr {
			at = conditional
		}
		v.checkExpressions(at, e.LHS, e.RHS)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			v.checkExpressions(at, item.KeyExpr, item.ValueExpr)
		}
	case *hclsyntax.ObjectConsKeyExpr:
		v.checkObjectKey(e, at)
	case *hclsyntax.TupleConsExpr:
		v.checkExpressions(at, e.Exprs...)
	case *hclsyntax.TemplateExpr:
		v.checkExpressions(at, e.Parts...)
	case *hclsyntax.TemplateWrapExpr:
		v.checkExpression(e.Wrapped, at)
	case *hclsyntax.TemplateJoinExpr:
		v.checkExpression(e.Tuple, at)
	case *hclsyntax.UnaryOpExpr:
		v.checkExpression(e.Val, at)
	case *hclsyntax.ParenthesesExpr:
		v.checkExpression(e.Expression, at)
	}
}

func (v *validator) checkExpressions(at position, exprs ...hclsyntax.Expression) {
	for _, expr := range exprs {
		v.checkExpression(expr, at)
	}
}

// NeverEvaluated is the assumption of an error in a branch or a loop.
const NeverEvaluated = "this part of the expression is never evaluated"

// addIfEvaluated adds an error that Terraform meets only when it evaluates the expression.
func (l *errorList) addIfEvaluated(e Error, at position) {
	if at.isConditional {
		e.Assumption = NeverEvaluated
	}
	if e.Provider = at.provider; !at.isCaught {
		l.add(e)
	}
}

func (v *validator) checkObjectKey(key *hclsyntax.ObjectConsKeyExpr, at position) {
	reference, isReference := key.Wrapped.(*hclsyntax.ScopeTraversalExpr)
	switch {
	case !isReference || key.ForceNonLiteral:
		v.checkExpression(key.Wrapped, at)
	case len(reference.Traversal) > 1:
		name := dotted(reference.Traversal)
		v.addIfEvaluated(Error{
			Span: key.Range(), Key: "key " + name, Message: "the key " + name + " could be a reference or a name with dots",
			Help: fmt.Sprintf("write (%s) for the reference, or %q for the name", name, name),
		}, at)
	}
}

func (d *Declarations) hasExperiments() bool {
	optsIn := func(block *parser.Block) bool {
		return block.Type == "terraform" && block.Attribute("experiments") != nil
	}
	return slices.ContainsFunc(d.files, func(f *File) bool { return slices.ContainsFunc(f.Blocks, optsIn) })
}

func (v *validator) checkFunctionCall(call *hclsyntax.FunctionCallExpr, at position) {
	name := strings.TrimPrefix(call.Name, "core::")
	function, exists := functions[name]
	switch {
	case strings.HasPrefix(name, "provider::"):
	case name == "defaults" && v.hasExperiments(): // It came and went with the experiment module_variable_optional_attrs.
	case !exists:
		e := Error{Span: call.NameRange, Key: name + "()", Message: "Terraform has no function " + name + "()", Help: v.suggest(name, functionNames, "")}
		if _, isTerragrunts := terragrunt.Functions[name]; isTerragrunts {
			e.Help = "only Terragrunt has it: call it in the unit's config, and pass the result as an input"
		}
		v.addIfEvaluated(e, at)
	case function.only != terragrunt.AnyEngine:
		v.addIfEvaluated(onlyIn(function.only, name+"()", call.NameRange), at)
	case !call.ExpandFinal && (len(call.Args) < function.least || len(call.Args) > function.most):
		v.addIfEvaluated(Error{
			Span: call.NameRange, Key: name + "() arguments",
			Message: fmt.Sprintf("%s() takes %s, and is given %d", name, function.arity(), len(call.Args)),
		}, at)
	}
	args := call.Args
	if name == "convert" {
		args = args[:min(1, len(args))] // The second is a type.
	}
	at.isCaught = at.isCaught || name == "try" || name == "can"
	v.checkExpressions(at, args...)
}

// firstNonConstant finds a reference or a function call, and names it. The name is "" if there is none.
func firstNonConstant(expr hclsyntax.Expression) (at diag.Span, name string) {
	if _, isLiteral := expr.(*hclsyntax.LiteralValueExpr); isLiteral || isQuoted(expr) {
		return at, ""
	}
	if references := expr.Variables(); len(references) > 0 {
		return references[0].SourceRange(), dotted(references[0])
	}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && name == "" {
			at, name = call.NameRange, call.Name+"()"
		}
		return nil
	})
	return at, name
}

func isQuoted(expr hclsyntax.Expression) bool {
	template, isTemplate := expr.(*hclsyntax.TemplateExpr)
	return isTemplate && template.IsStringLiteral()
}

// staticReference reads a reference with no expression in it. Terraform still accepts one in quotes, with a warning.
func staticReference(expr hclsyntax.Expression) (hcl.Traversal, bool) {
	if isQuoted(expr) {
		expr = expr.(*hclsyntax.TemplateExpr).Parts[0]
	}
	switch expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.LiteralValueExpr:
		return Traversal(expr, nil)
	}
	return nil, false
}

// attributeAt returns the name in step i of a reference, or "" if that is an index or is not there.
func attributeAt(steps hcl.Traversal, i int) string {
	if i < len(steps) {
		switch step := steps[i].(type) {
		case hcl.TraverseRoot:
			return step.Name
		case hcl.TraverseAttr:
			return step.Name
		}
	}
	return ""
}

// dotted writes a reference up to its first index.
func dotted(steps hcl.Traversal) string {
	names := make([]string, len(steps)+1)
	for i := range steps {
		names[i] = attributeAt(steps, i)
	}
	return strings.Join(names[:slices.Index(names, "")], ".")
}
