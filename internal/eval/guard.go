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
	// cause is what a failure depends on.
	cause Provenance
}

func (ev *Evaluator) attempt(guard *diag.Span, reach Reach, expr hclsyntax.Expression) attempt {
	outer, start := ev.Guard, len(ev.problems)
	outerReach := ev.Reach
	ev.Guard, ev.Reach = guard, max(reach, outerReach)
	a := attempt{value: ev.eval(expr)}
	ev.Guard, ev.Reach = outer, outerReach
	a.fails, a.undecided, a.cause = ev.outcome(start)
	if a.undecided && !a.fails {
		provenance := a.value.Provenance()
		provenance.Flags &^= Failed
		a.value = Unknown(provenance)
	}
	a.undecided = a.undecided || !a.value.IsKnown() && !a.value.IsOpen() && !a.value.IsIdentifier() && !a.value.IsAfterApply()
	a.cause.Flags &^= Failed
	ev.forgive(start, a.fails)
	return a
}

// try evaluates each argument once; hcl's own takes time exponential in its nesting.
func (ev *Evaluator) try(e *hclsyntax.FunctionCallExpr) Value {
	if len(e.Args) == 0 {
		return ev.Fail(e.Range(), Provenance{}, "try needs at least one argument")
	}
	guard := Step{Kind: ThroughGuard, Span: e.NameRange, Name: "try"}
	var caught Provenance
	last := len(e.Args) - 1
	for i, arg := range e.Args[:last] {
		a := ev.attempt(&e.NameRange, Live, arg)
		switch {
		case a.fails:
			caught = caught.Join(fallback(a.cause)).Join(ev.causeAt(arg.Range()))
		case a.undecided:
			return ev.undecidedTry(e, a.value.With(a.cause), i+1).With(caught).Through(guard)
		default:
			for _, rest := range e.Args[i+1:] {
				ev.branch(Skipped, Provenance{}, rest)
			}
			return a.value.With(caught).Through(guard)
		}
	}
	start := len(ev.problems)
	v := ev.branch(Live, caught, e.Args[last])
	if fails, _, _ := ev.outcome(start); fails {
		v = Unknown(v.Provenance())
	}
	return v.With(caught).Through(guard)
}

// undecidedTry is a first choice that may fail in favour of the arguments from next on.
func (ev *Evaluator) undecidedTry(e *hclsyntax.FunctionCallExpr, first Value, next int) Value {
	last := len(e.Args) - 1
	others := Provenance{}
	for _, arg := range e.Args[next:last] {
		others = others.Join(ev.attempt(&e.NameRange, Maybe, arg).value.Provenance())
	}
	others = others.Join(ev.branch(Maybe, Provenance{}, e.Args[last]).Provenance())
	// What may stand in is followed, but says nothing of the value that is expected.
	others.Flags &= Secret | Changeable | FromApply
	return Unknown(first.Provenance().Join(others))
}

// fallback marks what stands in for another unit's data.
func fallback(cause Provenance) Provenance {
	if cause.Has(Real | Mock) {
		cause.Flags |= Fallback
	}
	return cause
}

func (ev *Evaluator) can(e *hclsyntax.FunctionCallExpr) Value {
	if len(e.Args) != 1 {
		return ev.Fail(e.Range(), Provenance{}, "can takes one argument")
	}
	a := ev.attempt(&e.NameRange, Live, e.Args[0])
	result := Of(cty.True).With(a.value.Provenance().Control())
	switch {
	case a.fails:
		result = Of(cty.False).With(fallback(a.cause))
	case a.undecided:
		result = result.withRaw(cty.UnknownVal(cty.Bool))
	}
	return result.Through(Step{Kind: ThroughGuard, Span: e.NameRange, Name: "can"})
}

func lookup(ev *Evaluator, call Call) Value {
	if len(call.Args) != 2 && len(call.Args) != 3 {
		return ev.Fail(call.Span, Provenance{}, "lookup takes two or three arguments")
	}
	from, key := call.Args[0], call.Args[1]
	if from.IsKnown() && from.Shape() != Mapping {
		return ev.Fail(call.Span, from.Provenance(), "lookup needs a map, not "+from.Describe())
	}
	if len(call.Args) == 2 || key.IsKnown() && key.Shape() != Primitive {
		return ev.index(from, key, call.Span)
	}
	guard := Step{Kind: ThroughGuard, Span: call.NameSpan, Name: "lookup"}
	otherwise := call.Args[2]
	if t := from.shallow().Type(); t.IsMapType() && t.ElementType() != cty.DynamicPseudoType {
		var ok bool
		if otherwise, ok = otherwise.Convert(t.ElementType()); !ok {
			return ev.Fail(call.Span, ProvenanceOf(call.Args...), fmt.Sprintf("the default of this lookup must be a %s", t.ElementType().FriendlyName()))
		}
	}
	name, named := key.AsString()
	if part, found := from.Attribute(name); found && named {
		return part.With(key.Provenance().Control())
	}
	if named && from.IsKnown() {
		return otherwise.With(fallback(from.OwnProvenance().Join(key.Provenance()).Control())).Through(guard)
	}
	outer := ev.Guard
	ev.Guard = &call.NameSpan
	found := ev.index(from, key, call.Span)
	ev.Guard = outer
	return Unknown(found.Provenance().Join(otherwise.Provenance())).Through(guard)
}
