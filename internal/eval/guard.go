package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
)

// attempt is the result of an expression whose failure is caught.
type attempt struct {
	value Value
	fails bool
	// undecided is set if the expression may yet fail once its unknown parts are known.
	undecided bool
	// cause is what a failure hangs on.
	cause Flow
}

func (ev *Evaluator) attempt(guard *diag.Span, reach Reach, expr hclsyntax.Expression) attempt {
	outer, start := ev.Guard, len(ev.problems)
	outerReach := ev.Reach
	ev.Guard, ev.Reach = guard, max(reach, outerReach)
	a := attempt{value: ev.eval(expr)}
	ev.Guard, ev.Reach = outer, outerReach
	a.fails, a.undecided, a.cause = ev.outcome(start)
	if a.undecided && !a.fails {
		a.value = Unknown(Flow{a.value.Flow().Flags &^ Failed, a.value.Flow().Marks})
	}
	a.undecided = a.undecided || !a.value.Raw.IsKnown() && !a.value.IsOpen()
	a.cause.Flags &^= Failed
	ev.forgive(start, a.fails)
	return a
}

// try evaluates each argument once; hcl's own takes time exponential in its nesting.
func (ev *Evaluator) try(e *hclsyntax.FunctionCallExpr) Value {
	if len(e.Args) == 0 {
		return ev.Fail(e.Range(), Flow{}, "try needs at least one argument")
	}
	guard := Step{Kind: ThroughGuard, Span: e.NameRange, Name: "try"}
	var caught Flow
	last := len(e.Args) - 1
	for i, arg := range e.Args[:last] {
		a := ev.attempt(&e.NameRange, Live, arg)
		switch {
		case a.fails:
			caught = caught.Join(fallback(a.cause))
		case a.undecided:
			return ev.undecidedTry(e, a.value.With(a.cause), i+1).With(caught).Through(guard)
		default:
			for _, rest := range e.Args[i+1:] {
				ev.branch(Skipped, Flow{}, rest)
			}
			return a.value.With(caught).Through(guard)
		}
	}
	start := len(ev.problems)
	v := ev.branch(Live, caught, e.Args[last])
	if fails, _, _ := ev.outcome(start); fails {
		v = Unknown(v.Flow())
	}
	return v.With(caught).Through(guard)
}

// undecidedTry is a first choice that may fail in favour of the arguments from next on.
func (ev *Evaluator) undecidedTry(e *hclsyntax.FunctionCallExpr, first Value, next int) Value {
	last := len(e.Args) - 1
	others := Flow{}
	for _, arg := range e.Args[next:last] {
		others = others.Join(ev.attempt(&e.NameRange, Maybe, arg).value.Flow())
	}
	others = others.Join(ev.branch(Maybe, Flow{}, e.Args[last]).Flow())
	// What may stand in is followed, but says nothing of the value that is expected.
	others.Flags &= Secret | Varies | Assumed
	return Unknown(first.Flow().Join(others))
}

// fallback marks what stands in for another unit's data.
func fallback(cause Flow) Flow {
	if cause.Has(Real | Mock) {
		cause.Flags |= Fallback
	}
	return cause
}

func (ev *Evaluator) can(e *hclsyntax.FunctionCallExpr) Value {
	if len(e.Args) != 1 {
		return ev.Fail(e.Range(), Flow{}, "can takes one argument")
	}
	a := ev.attempt(&e.NameRange, Live, e.Args[0])
	result := Of(cty.True).With(a.value.Flow().Control())
	switch {
	case a.fails:
		result = Of(cty.False).With(fallback(a.cause))
	case a.undecided:
		result.Raw = cty.UnknownVal(cty.Bool)
	}
	return result.Through(Step{Kind: ThroughGuard, Span: e.NameRange, Name: "can"})
}

func lookup(ev *Evaluator, call Call) Value {
	if len(call.Args) != 2 && len(call.Args) != 3 {
		return ev.Fail(call.Span, Flow{}, "lookup takes two or three arguments")
	}
	from, key := call.Args[0], call.Args[1]
	if from.Raw.IsKnown() && from.Shape() != Mapping {
		return ev.Fail(call.Span, from.Flow(), "lookup needs a map, not "+from.Describe())
	}
	if len(call.Args) == 2 || key.Raw.IsKnown() && key.Shape() != Primitive {
		return ev.index(from, key, call.Span)
	}
	guard := Step{Kind: ThroughGuard, Span: call.NameSpan, Name: "lookup"}
	otherwise := call.Args[2]
	if t := from.Raw.Type(); t.IsMapType() && t.ElementType() != cty.DynamicPseudoType {
		var ok bool
		if otherwise, ok = otherwise.Convert(t.ElementType()); !ok {
			return ev.Fail(call.Span, FlowOf(call.Args...), fmt.Sprintf("the default of this lookup must be a %s", t.ElementType().FriendlyName()))
		}
	}
	name, named := key.AsString()
	if part, found := from.Attribute(name); found && named {
		return part.With(key.Flow().Control())
	}
	if named && from.Raw.IsKnown() {
		return otherwise.With(fallback(from.OwnFlow().Join(key.Flow()).Control())).Through(guard)
	}
	outer := ev.Guard
	ev.Guard = &call.NameSpan
	found := ev.index(from, key, call.Span)
	ev.Guard = outer
	return Unknown(found.Flow().Join(otherwise.Flow())).Through(guard)
}
