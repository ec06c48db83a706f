package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tglint/internal/diag"
)

// truth reads a condition. Where it is neither true nor false, the provenance says so.
func (ev *Evaluator) truth(condition Value, expr hclsyntax.Expression) (value, known bool, control Provenance) {
	value, known = condition.AsBool()
	if !known && condition.IsKnown() {
		condition = ev.Fail(expr.Range(), condition.Provenance(), "a condition must be true or false, not "+condition.Describe())
	}
	return value, known, condition.Provenance().Control()
}

func (ev *Evaluator) conditional(e *hclsyntax.ConditionalExpr) Value {
	holds, known, control := ev.truth(ev.eval(e.Condition), e.Condition)
	if !known {
		return either(ev.branch(Maybe, control, e.TrueResult), ev.branch(Maybe, control, e.FalseResult)).With(control)
	}
	taken, other := e.TrueResult, e.FalseResult
	if !holds {
		taken, other = other, taken
	}
	chosen, discarded := ev.branch(Live, control, taken), ev.branch(Discarded, control, other)
	return ev.unify(chosen, discarded, holds, e.SrcRange).With(control)
}

// either is one of two values, not known which.
func either(a, b Value) Value {
	provenance := ProvenanceOf(a, b)
	if a.Shape() == b.Shape() && a.Shape() != NullShape {
		return unknownOf(a.Shape(), provenance)
	}
	return Unknown(provenance)
}

func neverUnify(a, b cty.Type) bool {
	if a.IsPrimitiveType() && b.IsPrimitiveType() {
		return a != b && a != cty.String && b != cty.String
	}
	return ShapeOf(a) != ShapeOf(b) && a != cty.DynamicPseudoType && b != cty.DynamicPseudoType
}

// unify converts the chosen branch to the type that it shares with the other.
func (ev *Evaluator) unify(chosen, other Value, chosenFirst bool, at diag.Span) Value {
	mine, theirs := chosen.Type(), other.Type()
	if neverUnify(mine, theirs) {
		return ev.Fail(at, ProvenanceOf(chosen, other), fmt.Sprintf("the results of a conditional must be of one type, not %s and %s", mine.FriendlyName(), theirs.FriendlyName()))
	}
	if !chosen.IsKnown() && mine.IsPrimitiveType() && mine != cty.String && theirs == cty.String {
		return chosen.Converted(cty.UnknownVal(cty.String))
	}
	if theirs == cty.DynamicPseudoType || mine.IsPrimitiveType() && theirs.IsPrimitiveType() && mine == theirs || !chosen.IsKnown() {
		return chosen
	}
	if chosen.IsNull() && mine == cty.DynamicPseudoType {
		return chosen.Converted(cty.NullVal(theirs))
	}
	size, ok := ev.afford(at, chosen, other)
	if !ok {
		return Unknown(chosen.Provenance())
	}
	if size.partial && (mine.HasDynamicTypes() || theirs.HasDynamicTypes()) || size.width > maxConvertedItems {
		return chosen
	}
	ev.charge(size.width*size.width/pairsPerStep, at)
	branches := [2]hclsyntax.Expression{&hclsyntax.LiteralValueExpr{Val: chosen.Raw()}, &hclsyntax.LiteralValueExpr{Val: other.Raw()}}
	if !chosenFirst {
		branches[0], branches[1] = branches[1], branches[0]
	}
	plain := hclsyntax.ConditionalExpr{
		Condition: &hclsyntax.LiteralValueExpr{Val: cty.BoolVal(chosenFirst)}, TrueResult: branches[0], FalseResult: branches[1],
	}
	raw, diags := plain.Value(nil)
	switch {
	case !diags.HasErrors():
		return chosen.Converted(raw)
	case size.partial:
		return chosen
	}
	return ev.failWith(diags, at, ProvenanceOf(chosen, other))
}

func (ev *Evaluator) binary(e *hclsyntax.BinaryOpExpr) Value {
	if e.Op != hclsyntax.OpLogicalAnd && e.Op != hclsyntax.OpLogicalOr {
		left, right := ev.eval(e.LHS), ev.eval(e.RHS)
		isEquality := e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual
		if isEquality && (isSurelyNot(left, right) || isSurelyNot(right, left)) {
			return Bool(e.Op == hclsyntax.OpNotEqual).With(left.OwnProvenance().Join(right.OwnProvenance()))
		}
		return ev.operate(e.Op, e.SrcRange, left, right)
	}
	return ev.logical(e)
}

// isSurelyNot tells a value from null or "" without a look at its parts: a resource is not null, and an id is not empty.
func isSurelyNot(v, other Value) bool {
	return other.IsNull() && v.IsNeverNull() || v.IsIdentifier() && other.IsText() && other.Raw().AsString() == ""
}

// logical lets either side settle the result, and then drops a failure on the other. As in hcl, null counts as false.
func (ev *Evaluator) logical(e *hclsyntax.BinaryOpExpr) Value {
	settling := e.Op == hclsyntax.OpLogicalOr
	settles := func(v Value) bool {
		value, known := v.AsBool()
		return (known || v.IsNull()) && value == settling
	}
	start := len(ev.problems)
	left, reach := ev.eval(e.LHS), Live
	switch {
	case settles(left) && ev.IsTerraform:
		reach = Skipped // No function of Terraform's has an effect.
	case settles(left):
		reach = Discarded
	case !left.IsKnown():
		reach = Maybe
	}
	right := ev.branch(reach, left.Provenance(), e.RHS)
	switch {
	case !isCondition(left):
		return ev.operate(e.Op, e.SrcRange, left, Bool(false)) // What is wrong on the right is another failure.
	case !isCondition(right):
	case settles(left):
		return Bool(settling).With(left.Provenance().Control())
	case settles(right):
		ev.forgive(start, true)
		return Bool(settling).With(right.Provenance().Control())
	case !left.IsKnown() || !right.IsKnown():
		for i := start; i < len(ev.problems) && !right.IsKnown() && !right.Provenance().Has(Failed); i++ {
			ev.problems[i].Maybe = true
		}
		return Of(cty.UnknownVal(cty.Bool)).With(ProvenanceOf(left, right))
	}
	return ev.operate(e.Op, e.SrcRange, left, right)
}

func isCondition(v Value) bool {
	if !v.Is(cty.String) {
		return v.Is(cty.DynamicPseudoType) || v.Is(cty.Bool)
	}
	_, err := convert.Convert(v.Raw(), cty.Bool)
	return err == nil
}
