package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// The units of one module mostly differ in their strings alone: names, addresses and ids. One evaluation on a stand-in
// for each string holds for all of them, as long as no expression depends on what a string says.

// maxAnyText keeps a string that may pass a limit as it is.
const maxAnyText = 1024

var anyText = Identifier.Flagged(AnyText).Identified(IdentityOf("any text"))

// WithAnyText returns a known value with a stand-in for each string that is not empty. Keys and sets stay as they are.
func (v Value) WithAnyText() Value {
	switch {
	case v.IsText() && v.Raw().AsString() != "" && len(v.Raw().AsString()) <= maxAnyText:
		return anyText
	case v.Shape() == Mapping:
		attributes := v.Attributes()
		for name, attribute := range attributes {
			attributes[name] = attribute.WithAnyText()
		}
		return Object(attributes)
	case v.Shape() == Sequence && !v.IsSet():
		elements, _ := v.Elements()
		for i, element := range elements {
			elements[i] = element.WithAnyText()
		}
		return Tuple(elements)
	}
	return v
}

func holdsAnyText(v Value) bool { return v.Provenance().Has(AnyText) }

// watchText takes the result of an expression, and calls OnTextUse if another text may make it fail or change its type.
func (ev *Evaluator) watchText(expr hclsyntax.Expression, result Value, operands []Value) Value {
	if slices.ContainsFunc(operands, holdsAnyText) && !takesAnyText(expr, operands) || holdsAnyText(result) && !hasFixedType(expr, result) {
		ev.OnTextUse()
	}
	if holdsAnyText(result) && result.IsKnown() && result.Shape() == Primitive {
		return result.rewritten(func(x *extra) { x.own.Flags, x.all.Flags = x.own.Flags&^AnyText, x.all.Flags&^AnyText })
	}
	return result
}

// anyTextFunctions fail on no string, and turn none into an empty one.
var anyTextFunctions = setOf("can", "concat", "length", "lower", "merge", "try", "upper")

// takesAnyText is false for an operation that may accept a stand-in, and yet fail on the string that it stands for.
func takesAnyText(expr hclsyntax.Expression, operands []Value) bool {
	switch e := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		return anyTextFunctions[e.Name] || e.Name == "lookup" && !e.ExpandFinal && !slices.ContainsFunc(operands[1:], holdsAnyText)
	case *hclsyntax.IndexExpr:
		return !slices.ContainsFunc(operands[1:], holdsAnyText)
	case *hclsyntax.BinaryOpExpr:
		return e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual
	case *hclsyntax.UnaryOpExpr:
		return false
	case *hclsyntax.ConditionalExpr:
		// Two collections are converted to one type, and whether that works is left open while parts are unknown.
		return !slices.ContainsFunc(operands, func(v Value) bool { return holdsAnyText(v) && !v.Is(cty.String) })
	}
	return true
}

// hasFixedType reports whether only strings are left open in a value. A reference may also give a resource, which is never known whole.
func hasFixedType(expr hclsyntax.Expression, v Value) bool {
	switch expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.IndexExpr, *hclsyntax.AnonSymbolExpr:
		if v.IsOpen() {
			return true
		}
	}
	return v.IsKnown() || v.Is(cty.String) && v.IsNeverNull()
}
