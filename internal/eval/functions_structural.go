package eval

import (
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
		if !slices.ContainsFunc(call.Args, func(v Value) bool { return !v.Is(t) }) {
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
	merged := NewObjectBuilder(roomToMerge(layers))
	var rest, own Provenance
	open := false
	for _, layer := range layers {
		if !layer.IsKnown() {
			unseen := layer.Provenance()
			if layer.IsOpen() {
				unseen = layer.x.own.Join(layer.x.rest)
			}
			for i, below := range merged.values {
				merged.values[i] = Unknown(below.Provenance().Join(Provenance{Flags: unseen.Flags &^ Failed, causes: unseen.causes})).Overriding(below)
			}
			open, rest = true, rest.Join(unseen)
		} else if whole := layer.OwnProvenance(); layer.IsNull() || layer.Len() == 0 {
			own = own.Join(whole.Control()) // An empty layer shows its cause in no key.
		} else {
			own.Flags |= whole.Flags & Changeable
		}
		for name, above := range layer.EachAttribute {
			below, clashes := merged.Get(name)
			switch {
			case deep && clashes:
				above = ev.mergeDeep(at, below, above)
			case deep && open:
				above = ev.mergeDeep(at, Unknown(Provenance{}), above)
			default:
				above = above.Overriding(below)
			}
			merged.Set(name, above)
		}
	}
	if !ev.SpendOnData(len(merged.keys), at) {
		return Unknown(ProvenanceOf(layers...))
	}
	if open {
		return merged.Object().Opened(rest).With(own)
	}
	return merged.Object().With(own)
}

// roomToMerge is enough for two layers. More than those mostly repeat their keys, or have few.
func roomToMerge(layers []Value) int {
	all, most := 0, 0
	for _, layer := range layers {
		all, most = all+layer.countKeys(), max(most, layer.countKeys())
	}
	return min(all, 2*most)
}

// mergeDeep merges the values that two layers have for one key.
func (ev *Evaluator) mergeDeep(at diag.Span, below, above Value) Value {
	if above.Shape() == Primitive || ev.Exhausted() {
		return above.Overriding(below)
	}
	lower, lowerKnown := below.Elements()
	upper, upperKnown := above.Elements()
	switch {
	case below.Shape() == Mapping && above.Shape() == Mapping:
		return ev.Merge(at, true, ev.Bounded(below, at), above).deepMergeOf(below, above)
	case lowerKnown && upperKnown:
		return tupleOf(slices.Concat(lower, upper)).deepMergeOf(below, above)
	case below.Shape() != Primitive && below.Shape() != NullShape && (!below.IsKnown() || !above.IsKnown()):
		return unknownOf(above.Shape(), ProvenanceOf(below, above))
	}
	return above.Overriding(below)
}
