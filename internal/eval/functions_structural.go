package eval

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tglint/internal/diag"
	"tglint/internal/limit"
)

func sensitive(ev *Evaluator, call Call) Value {
	if len(call.Args) != 1 {
		return ev.Fail(call.Span, Provenance{}, call.Name+" takes one argument")
	}
	if call.Name == "nonsensitive" {
		return call.Args[0].Unmarked().Flagged(Secret)
	}
	return call.Args[0].Flagged(Secret | Sensitive)
}

// nonsensitive keeps the mask: what it uncovers still has no place in a log.
func nonsensitive(ev *Evaluator, call Call) Value {
	if len(call.Args) == 1 && call.Args[0].IsKnown() && !call.Provenance().Has(Secret) && !ev.IsTerraform {
		return ev.Fail(call.Span, call.Provenance(), "nonsensitive needs a sensitive value")
	}
	return sensitive(ev, call)
}

func length(ev *Evaluator, call Call) Value {
	if len(call.Args) != 1 {
		return ev.Fail(call.Span, Provenance{}, "length takes one argument")
	}
	v := call.Args[0]
	switch {
	case !v.IsKnown():
		return Of(cty.UnknownVal(cty.Number)).With(v.Provenance())
	case v.Shape() == Mapping || v.Shape() == Sequence && !v.IsSet():
		return Of(cty.NumberIntVal(int64(v.Len()))).With(v.OwnProvenance())
	case v.measured() != nil:
		return Of(cty.NumberIntVal(int64(len(v.measured().elements)))).With(v.OwnProvenance())
	case v.Shape() == Sequence:
		return Of(v.Raw().Length()).With(v.OwnProvenance())
	case v.Shape() == Primitive && v.Is(cty.String):
		return ev.callLibrary(stdlib.StrlenFunc, call)
	}
	return ev.Fail(call.Span, v.Provenance(), "length needs a string or a collection, not "+v.Describe())
}

// comparisonsPerStep weighs comparing two strings against one plain expression.
const comparisonsPerStep = 8

func contains(ev *Evaluator, call Call) Value {
	if len(call.Args) == 2 && call.Args[0].IsKnown() && call.Args[0].Shape() == Sequence {
		list, wanted := call.Args[0].Raw(), call.Args[1].Raw()
		if isText(wanted) && ev.Spend(list.LengthInt()/comparisonsPerStep, call.Span) {
			if elements := list.AsValueSlice(); !slices.ContainsFunc(elements, func(v cty.Value) bool { return !isText(v) }) {
				found := slices.ContainsFunc(elements, func(v cty.Value) bool { return v.AsString() == wanted.AsString() })
				return Bool(found).With(call.Provenance())
			}
		}
	}
	return ev.callLibrary(stdlib.ContainsFunc, call)
}

func concat(ev *Evaluator, call Call) Value {
	var joined []Value
	var own Provenance
	allLists := true
	for _, arg := range call.Args {
		elements, known := arg.Elements()
		if !known && !arg.IsKnown() {
			return unknownOf(Sequence, call.Provenance())
		}
		if !known || arg.IsSet() {
			return ev.callLibrary(stdlib.ConcatFunc, call)
		}
		if len(joined)+len(elements) > limit.ValueNodes {
			ev.charge(len(elements), call.Span)
			return ev.OverLimit(call.Span, call.Provenance(), hugeValue)
		}
		joined, own = append(joined, elements...), own.Join(arg.OwnProvenance().Control())
		allLists = allLists && arg.IsList()
	}
	if allLists {
		return ev.callLibrary(stdlib.ConcatFunc, call)
	}
	ev.charge(len(joined), call.Span)
	return Tuple(joined).With(own)
}

func merge(ev *Evaluator, call Call) Value {
	if failure, ok := ev.checkMaps(call); !ok {
		return failure
	}
	merged := ev.Merge(call.Span, false, call.Args...).mergedFrom(call.Args)
	// Maps of one type merge into a map, which lookup treats unlike an object.
	if len(call.Args) > 0 && call.Args[0].IsMap() && merged.IsKnown() {
		t := call.Args[0].Type()
		if !slices.ContainsFunc(call.Args, func(v Value) bool { return !v.Type().Equals(t) }) {
			return merged.relabelled(cty.MapValEmpty(t.ElementType()))
		}
	}
	return merged
}

func deepMerge(ev *Evaluator, call Call) Value {
	if failure, ok := ev.checkMaps(call); !ok {
		return failure
	}
	return ev.Merge(call.Span, true, call.Args...).mergedFrom(call.Args)
}

func (ev *Evaluator) checkMaps(call Call) (Value, bool) {
	// After an argument with no type, cty checks no more types, and so lets an empty list through.
	unchecked := false
	for _, arg := range call.Args {
		unchecked = unchecked || arg.Is(cty.DynamicPseudoType)
		if elements, isList := arg.Elements(); unchecked && isList && len(elements) == 0 {
			continue
		}
		if arg.IsKnown() && arg.Shape() != Mapping && arg.Shape() != NullShape {
			return ev.Fail(call.Span, arg.Provenance(), call.Name+" needs maps, not "+arg.Describe()), false
		}
	}
	return Value{}, true
}

// Merge lays maps over each other, the last on top. A deep merge also merges
// nested maps and joins lists, as an include with merge_strategy = "deep" does.
// An unknown map may replace any key below it, and leaves those above it known.
func (ev *Evaluator) Merge(at diag.Span, deep bool, layers ...Value) Value {
	most := 0
	for _, layer := range layers {
		most = max(most, layer.countKeys())
	}
	merged := make(map[string]Value, most)
	var rest, own Provenance
	open := false
	for _, layer := range layers {
		if !layer.IsKnown() {
			unseen := layer.Provenance()
			if layer.IsOpen() {
				unseen = layer.x.own.Join(layer.x.rest)
			}
			for name, below := range merged {
				merged[name] = Unknown(below.Provenance().Join(Provenance{Flags: unseen.Flags &^ Failed, causes: unseen.causes})).Overriding(below)
			}
			open, rest = true, rest.Join(unseen)
		} else if whole := layer.OwnProvenance(); layer.IsNull() || layer.Len() == 0 {
			own = own.Join(whole.Control()) // An empty layer shows its cause in no key.
		} else {
			own.Flags |= whole.Flags & Changeable
		}
		switch {
		case deep:
			ev.layDeep(at, merged, layer, open)
		case ev.shared.isTracing:
			for name, above := range layer.EachAttribute {
				merged[name] = above.Overriding(merged[name])
			}
		default:
			maps.Insert(merged, layer.EachAttribute)
		}
	}
	if !ev.SpendOnData(len(merged), at) {
		return Unknown(ProvenanceOf(layers...))
	}
	if open {
		return OpenObject(merged, rest).With(own)
	}
	return Object(merged).With(own)
}

func (ev *Evaluator) layDeep(at diag.Span, merged map[string]Value, layer Value, open bool) {
	for name, above := range layer.EachAttribute {
		below, clashes := merged[name]
		if !clashes && open {
			below, clashes = Unknown(Provenance{}), true
		}
		merged[name] = above.Overriding(below)
		if !clashes || above.Shape() == Primitive || ev.Exhausted() {
			continue
		}
		lower, lowerKnown := below.Elements()
		upper, upperKnown := above.Elements()
		switch {
		case below.Shape() == Mapping && above.Shape() == Mapping:
			merged[name] = ev.Merge(at, true, ev.Bounded(below, at), above).deepMergeOf(below, above)
		case lowerKnown && upperKnown:
			merged[name] = Tuple(slices.Concat(lower, upper)).deepMergeOf(below, above)
		case below.Shape() != Primitive && below.Shape() != NullShape && (!below.IsKnown() || !above.IsKnown()):
			merged[name] = unknownOf(above.Shape(), ProvenanceOf(below, above))
		}
	}
}
