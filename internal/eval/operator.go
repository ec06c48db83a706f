package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tglint/internal/diag"
)

// compare does the commonest operations on known values, for which cty's checks of a call take far longer than the work.
func compare(op *hclsyntax.Operation, a, b cty.Value) (result, isPlain bool) {
	isEquality := op == hclsyntax.OpEqual || op == hclsyntax.OpNotEqual
	switch {
	case !a.IsKnown() || !b.IsKnown():
	case a.IsNull() || b.IsNull():
		return (a.IsNull() == b.IsNull()) == (op == hclsyntax.OpEqual), isEquality
	case a.Type() == cty.String && b.Type() == cty.String:
		return (a.AsString() == b.AsString()) == (op == hclsyntax.OpEqual), isEquality
	case a.Type() == cty.Bool && b.Type() == cty.Bool:
		return compareBools(op, a == cty.True, b == cty.True)
	case a.Type() == cty.Number && b.Type() == cty.Number:
		x, isWholeX := asInt64(a)
		y, isWholeY := asInt64(b)
		result, isPlain = compareWholeNumbers(op, x, y)
		return result, isPlain && isWholeX && isWholeY
	}
	return false, false
}

func compareBools(op *hclsyntax.Operation, a, b bool) (result, isPlain bool) {
	switch op {
	case hclsyntax.OpLogicalNot:
		return !a, true
	case hclsyntax.OpLogicalAnd:
		return a && b, true
	case hclsyntax.OpLogicalOr:
		return a || b, true
	}
	return (a == b) == (op == hclsyntax.OpEqual), op == hclsyntax.OpEqual || op == hclsyntax.OpNotEqual
}

func compareWholeNumbers(op *hclsyntax.Operation, a, b int64) (result, isPlain bool) {
	switch op {
	case hclsyntax.OpLessThan:
		return a < b, true
	case hclsyntax.OpLessThanOrEqual:
		return a <= b, true
	case hclsyntax.OpGreaterThan:
		return a > b, true
	case hclsyntax.OpGreaterThanOrEqual:
		return a >= b, true
	}
	return (a == b) == (op == hclsyntax.OpEqual), op == hclsyntax.OpEqual || op == hclsyntax.OpNotEqual
}

func (ev *Evaluator) operate(op *hclsyntax.Operation, at diag.Span, operands ...Value) Value {
	provenance := ProvenanceOf(operands...)
	_, isAffordable := ev.afford(at, operands...)
	if result, isPlain := compare(op, operands[0].shallow(), operands[len(operands)-1].shallow()); isAffordable && isPlain {
		return Bool(result).With(provenance)
	}
	unknown := Of(cty.UnknownVal(op.Type)).With(provenance)
	if !isAffordable {
		return unknown
	}
	args := make([]cty.Value, len(operands))
	for i, param := range op.Impl.Params() {
		var err error
		if args[i], err = convert.Convert(operands[i].Raw(), param.Type); err != nil {
			return unknown.With(ev.Fail(at, provenance, "invalid operand: "+err.Error()).Provenance())
		}
		if IsHugeNumber(args[i]) {
			return ev.OverLimit(at, provenance, hugeNumber)
		}
	}
	raw, err := op.Impl.Call(args)
	switch {
	case err != nil:
		return unknown.With(ev.Fail(at, provenance, Sentence("operation failed", err.Error())).Provenance())
	case IsHugeNumber(raw):
		return ev.OverLimit(at, provenance, hugeNumber)
	}
	return Of(raw).With(provenance)
}
