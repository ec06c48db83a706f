package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// asPlanned marks the result of an expression if a plan surely does not know it. It takes the values of the
// expression's children, in the order of their evaluation. Where it cannot be sure, it leaves the result unmarked.
func (ev *Evaluator) asPlanned(expr hclsyntax.Expression, v Value, operands []Value) Value {
	if !ProvenanceOf(operands...).Has(FromApply) || ev.Exhausted() || ev.Reach == Skipped {
		return v
	}
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		firstUnknown := slices.IndexFunc(operands, func(part Value) bool { return !part.IsKnown() })
		return v.awaitingAny(firstUnknown >= 0 && operands[firstUnknown].IsAfterApply(), operands...)
	case *hclsyntax.TemplateJoinExpr:
		return v.awaitingParts(false, operands...)
	case *hclsyntax.IndexExpr, *hclsyntax.SplatExpr:
		return plannedSelection(expr, v, operands)
	case *hclsyntax.ObjectConsExpr:
		return v.awaitingAny(true, keysAmong(e, operands)...)
	case *hclsyntax.ForExpr:
		return plannedLoop(e, v, operands)
	case *hclsyntax.ConditionalExpr:
		return plannedConditional(v, operands)
	case *hclsyntax.UnaryOpExpr:
		return v.awaitingAny(e.Op == hclsyntax.OpLogicalNot, operands...)
	case *hclsyntax.BinaryOpExpr:
		return plannedOperation(e.Op, v, operands[0], operands[1])
	case *hclsyntax.FunctionCallExpr:
		return plannedCall(e, v, operands)
	}
	return v
}

// awaitingAny marks the result if one of the operands is, as a whole, known only after the apply.
func (v Value) awaitingAny(isExact bool, operands ...Value) Value {
	operands = slices.DeleteFunc(slices.Clone(operands), func(operand Value) bool { return !operand.IsAfterApply() })
	return v.awaitingParts(isExact, operands...)
}

// awaitingParts marks the result if any part of an operand is known only after the apply.
func (v Value) awaitingParts(isExact bool, operands ...Value) Value {
	if origins := surveyAll(operands...).origins; len(origins) > 0 {
		return v.awaiting(origins, isExact)
	}
	return v
}

func plannedSelection(expr hclsyntax.Expression, v Value, operands []Value) Value {
	from := operands[0]
	if _, isSplat := expr.(*hclsyntax.SplatExpr); isSplat {
		return v.awaitingAny(from.isExactlyAfterApply() && !hasFixedLength(from), from)
	}
	key := operands[1]
	if name, isNamed := key.AsString(); isNamed {
		return v.partOf(from, name)
	}
	return v.awaitingAny(false, from, key)
}

// hasFixedLength reports whether the type of a value tells its length.
func hasFixedLength(v Value) bool { return v.IsTuple() || v.IsObject() }

// keysAmong picks the computed keys from the operands of an object.
func keysAmong(e *hclsyntax.ObjectConsExpr, operands []Value) (keys []Value) {
	for _, item := range e.Items {
		if _, isBare := bareKey(item.KeyExpr); !isBare {
			keys, operands = append(keys, operands[0]), operands[1:]
		}
		operands = operands[1:]
	}
	return keys
}

// plannedLoop finds what keeps a for expression from knowing its turns: the collection, a filter or a key.
func plannedLoop(e *hclsyntax.ForExpr, v Value, operands []Value) Value {
	collection, turns := operands[0], operands[1:]
	switch _, values, isKnown := entriesOf(collection, false); {
	case collection.IsAfterApply():
		return v.awaitingAny(true, collection)
	case !isKnown && isSetOfText(collection) && e.CondExpr == nil && isKeyedByElement(e):
		return v.awaitingParts(true, collection)
	case len(values) == 0:
		return v
	}
	var deciding []Value
	for len(turns) > 0 {
		isKept, isDecided := true, true
		if e.CondExpr != nil {
			isKept, isDecided = turns[0].AsBool()
			deciding, turns = append(deciding, turns[0]), turns[1:]
		}
		if isDecided && !isKept {
			continue
		}
		if turns = turns[1:]; e.KeyExpr != nil {
			if isDecided {
				deciding = append(deciding, turns[0])
			}
			turns = turns[1:]
		}
	}
	return v.awaitingAny(true, deciding...)
}

func isSetOfText(v Value) bool { return v.IsKnown() && v.Type().Equals(cty.Set(cty.String)) }

// isKeyedByElement takes a loop over a set, in which both variables hold the element.
func isKeyedByElement(e *hclsyntax.ForExpr) bool {
	key, isReference := e.KeyExpr.(*hclsyntax.ScopeTraversalExpr)
	return isReference && (key.Traversal.RootName() == e.KeyVar || key.Traversal.RootName() == e.ValVar)
}

// plannedConditional allows for what hcl tells from the two results: equal numbers, equal lengths, or two nulls.
func plannedConditional(v Value, operands []Value) Value {
	condition, a, b := operands[0], operands[1], operands[2]
	if !condition.IsAfterApply() {
		return v
	}
	isText := func(result Value) bool { return result.Is(cty.String) && result.IsNeverNull() }
	settlesNothing := func(result Value) bool {
		return result.IsAfterApply() || result.IsNeverNull() && (isText(result) || result.Is(cty.Bool) || hasFixedLength(result))
	}
	if settlesNothing(a) || settlesNothing(b) || differInNumberOrLength(a, b) {
		return v.awaitingAny(isText(a) || isText(b), condition)
	}
	return v
}

func differInNumberOrLength(a, b Value) bool {
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return false
	case a.IsNull() || b.IsNull():
		return a.IsNull() != b.IsNull()
	case a.Shape().IsCollection() && b.Shape().IsCollection():
		return a.Len() != b.Len()
	}
	return !a.Raw().RawEquals(b.Raw())
}

func plannedOperation(op *hclsyntax.Operation, v, left, right Value) Value {
	if !left.IsAfterApply() {
		left, right = right, left
	}
	if v.IsKnown() || !left.IsAfterApply() {
		return v
	}
	isOtherSure := right.IsKnown() || right.IsAfterApply()
	var isSure bool
	switch op {
	case hclsyntax.OpAdd, hclsyntax.OpSubtract:
		isSure = true
	case hclsyntax.OpLogicalAnd, hclsyntax.OpLogicalOr, hclsyntax.OpDivide, hclsyntax.OpModulo:
		isSure = isOtherSure
	case hclsyntax.OpMultiply:
		text, _ := right.AsString()
		isSure = isOtherSure && text != "0"
	default:
		isSure = isComparisonUnknown(left, right)
	}
	if isSure {
		return v.awaitingAny(op.Type == cty.Bool, left, right)
	}
	return v
}

// isComparisonUnknown takes a value that is known only after the apply, and another. A plan may still tell them apart by
// a type, a prefix or a range.
func isComparisonUnknown(unknown, other Value) bool {
	if other.IsNull() {
		return unknown.x.afterApply.mayBeNull
	}
	return unknown.isExactlyAfterApply() && (other.isExactlyAfterApply() || other.IsKnown() && other.Shape() == Primitive)
}
