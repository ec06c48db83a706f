package check

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/model"
)

// isUniversal reports whether a condition only asks that every entry of the unit's lists passes a test.
// One entry that fails then settles it, even where a module has more resources than are known.
func isUniversal(expr hclsyntax.Expression) bool {
	if !readsLists(expr) {
		return true
	}
	switch e := withoutParentheses(expr).(type) {
	case *hclsyntax.BinaryOpExpr:
		if e.Op == hclsyntax.OpLogicalAnd || e.Op == hclsyntax.OpLogicalOr {
			return isUniversal(e.LHS) && isUniversal(e.RHS)
		}
		literal, isLiteral := e.RHS.(*hclsyntax.LiteralValueExpr)
		return e.Op == hclsyntax.OpEqual && isLiteral && literal.Val.RawEquals(cty.Zero) && isCallOnEntries(e.LHS, "length")
	case *hclsyntax.UnaryOpExpr:
		return e.Op == hclsyntax.OpLogicalNot && isCallOnEntries(e.Val, "anytrue")
	}
	return isCallOnEntries(expr, "alltrue")
}

// isCallOnEntries reports whether a function is called on a loop that takes each entry of a list by itself.
func isCallOnEntries(expr hclsyntax.Expression, function string) bool {
	call, ok := withoutParentheses(expr).(*hclsyntax.FunctionCallExpr)
	if !ok || call.Name != function || len(call.Args) != 1 {
		return false
	}
	loop, ok := call.Args[0].(*hclsyntax.ForExpr)
	if !ok || loop.KeyVar != "" || loop.KeyExpr != nil {
		return false
	}
	list, ok := loop.CollExpr.(*hclsyntax.ScopeTraversalExpr)
	return ok && len(list.Traversal) == 2 && !readsLists(loop.ValExpr) && (loop.CondExpr == nil || !readsLists(loop.CondExpr))
}

func readsLists(expr hclsyntax.Expression) bool {
	return slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		name, _ := eval.StepName(reference, 1)
		part := model.UnitShape.Attributes[name]
		return reference.RootName() == "unit" && (part == nil || part.Kind == model.List)
	})
}

func withoutParentheses(expr hclsyntax.Expression) hclsyntax.Expression {
	if e, ok := expr.(*hclsyntax.ParenthesesExpr); ok {
		return withoutParentheses(e.Expression)
	}
	return expr
}

// Conjuncts splits a && b && c into its operands.
func Conjuncts(expr hclsyntax.Expression) []hclsyntax.Expression {
	expr = withoutParentheses(expr)
	if e, ok := expr.(*hclsyntax.BinaryOpExpr); ok && e.Op == hclsyntax.OpLogicalAnd {
		return append(Conjuncts(e.LHS), Conjuncts(e.RHS)...)
	}
	return []hclsyntax.Expression{expr}
}
