package fix

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/partial"
)

// A command gives text, or the tuples and objects of decoded JSON. A dependency gives the module's own
// types: bools, sets, lists and maps. This file decides where the difference would show.

// key is one step into the outputs. Its name is "" if it is not known, and its text if no mock can spell it.
type key struct{ name, text string }

func namedKey(name string) key {
	if hclsyntax.ValidIdentifier(name) && name != "for" {
		return key{name, name}
	}
	return key{name, quote(name)}
}

// keyOf knows a literal key, and a local that is one.
func (r *rewriter) keyOf(expr hclsyntax.Expression) key {
	if name, ok := eval.LiteralKey(expr); ok {
		return namedKey(name)
	}
	if local := r.plainLocal(expr); local != nil {
		name, _ := eval.LiteralKey(local)
		if k := (key{name, "(" + r.text(expr.Range()) + ")"}); k.isName() {
			return k
		}
	}
	return key{}
}

// plainLocal returns the definition of a local that an expression names as a whole, and that stays where it is.
func (r *rewriter) plainLocal(expr hclsyntax.Expression) hclsyntax.Expression {
	reference, _ := referenceTo("local", expr)
	if name := localName(expr); len(reference) == 2 && r.locals[name] != nil && !r.moved[name] {
		return r.locals[name].Expr
	}
	return nil
}

// isName reports whether the key can select from nothing but a map or an object.
func (k key) isName() bool {
	_, err := strconv.ParseFloat(k.name, 64)
	return k.name != "" && err != nil
}

func selector(name string) string {
	if hclsyntax.ValidIdentifier(name) {
		return "." + name
	}
	return "[" + quote(name) + "]"
}

// selection is a path into the outputs, and what it leads to in each producer.
type selection struct {
	keys   []key
	values []eval.Value
	// exists is set if the path surely leads to a value; isConverted once that has been through JSON.
	exists, isConverted bool
}

func (s selection) narrowed(by key) selection {
	next := selection{keys: append(slices.Clip(s.keys), by), exists: s.exists, isConverted: s.isConverted}
	for _, whole := range s.values {
		part, found := whole.Attribute(by.name)
		if !found || by.name == "" || part.Provenance().Has(eval.RunDependent) {
			part, next.exists = eval.Unknown(eval.Provenance{}), false
		}
		// A null output is left out of the state.
		if len(s.keys) == 0 && !isSurelySet(part) {
			next.exists = false
		}
		next.values = append(next.values, part)
	}
	return next
}

func isSurelySet(v eval.Value) bool {
	return v.IsKnown() && !v.IsNull() || !v.IsKnown() && v.PartialString() != partial.Unknown
}

func (s selection) all(holds func(eval.Value) bool) bool {
	return !slices.ContainsFunc(s.values, func(v eval.Value) bool { return !holds(v) })
}

func (s selection) isPrimitive() bool {
	return s.all(func(v eval.Value) bool { return v.Shape() == eval.Primitive })
}

func (s selection) mayBeSet() bool {
	return !s.isConverted && !s.all(func(v eval.Value) bool {
		return v.Shape() == eval.Mapping || v.IsList() || v.IsTuple()
	})
}

// hasJSONType reports whether a trip through JSON would leave the type as it is.
func (s selection) hasJSONType() bool {
	return s.isConverted || s.all(func(v eval.Value) bool { return v.Shape() == eval.Primitive || isJSONType(v.Type()) })
}

func isJSONType(t cty.Type) bool {
	var parts []cty.Type
	switch {
	case t.IsTupleType():
		parts = t.TupleElementTypes()
	case t.IsObjectType():
		for _, attribute := range t.AttributeTypes() {
			parts = append(parts, attribute)
		}
	default:
		return t.IsPrimitiveType()
	}
	return !slices.ContainsFunc(parts, func(part cty.Type) bool { return !isJSONType(part) })
}

func throughJSON(text string) string { return "jsondecode(jsonencode(" + text + "))" }

// asRawText gives what run_cmd makes of `output -raw`: a string, less one final line break.
func (s selection) asRawText(text string, at position) string {
	isText := func(v eval.Value) bool { return v.Is(cty.String) }
	mayEndInBreak := func(v eval.Value) bool {
		isNumberOrBool := v.Is(cty.Number) || v.Is(cty.Bool)
		return !isNumberOrBool && (strings.HasSuffix(v.PartialString(), "\n") || partial.EndsUnknown(v.PartialString()))
	}
	switch {
	case at == trimmed:
		return text
	case slices.ContainsFunc(s.values, mayEndInBreak):
		return "trimsuffix(" + text + `, "\n")`
	case s.all(isText):
		return text
	}
	return "tostring(" + text + ")"
}

// position says what becomes of an expression's value.
type position uint8

const (
	typeMatters position = iota
	// passedOn values end up encoded or as primitives, so that a set, a list and a tuple are all alike.
	passedOn
	// trimmed values are turned into text that loses its final line breaks.
	trimmed
)

// typeBlind functions give the same result for a collection of any type, or take primitives only.
var typeBlind = []string{"can", "jsonencode", "yamlencode", "length", "join", "tostring", "tonumber", "tobool", "lower", "upper"}

func positionOf(child, parent hclsyntax.Expression, outer position) position {
	if outer == trimmed {
		outer = typeMatters
	}
	switch e := parent.(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.UnaryOpExpr:
		return passedOn
	case *hclsyntax.TemplateWrapExpr, *hclsyntax.ParenthesesExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		return outer
	case *hclsyntax.ForExpr:
		if child != e.CollExpr {
			return outer
		}
	case *hclsyntax.ConditionalExpr:
		if child == e.Condition {
			return passedOn
		}
	case *hclsyntax.BinaryOpExpr:
		isEquality := e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual
		if !isEquality || isLiteral(e.LHS) || isLiteral(e.RHS) {
			return passedOn
		}
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains(typeBlind, e.Name) && !e.ExpandFinal {
			return passedOn
		}
		if (e.Name == "try" || e.Name == "merge") && !e.ExpandFinal {
			return outer
		}
	}
	return typeMatters
}

func isLiteral(expr hclsyntax.Expression) bool {
	_, isText := eval.LiteralKey(expr)
	_, isOther := expr.(*hclsyntax.LiteralValueExpr)
	return isText || isOther
}
