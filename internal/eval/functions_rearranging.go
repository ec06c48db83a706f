package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// rearranging holds the functions that only pick or move the parts of their arguments. cty checks the arguments and
// types the result. These then say where each part went, so that values(aws_subnet.all)[0].name is still known, and
// one secret in a list does not mask the others. They report false where too little is known.
var rearranging = map[string]func(args []Value) (Value, bool){
	"coalesce":     firstWhere(isNotBlank),
	"coalescelist": firstWhere(hasElements),
	"concat":       concatenated,
	"element":      elementAt,
	"flatten":      flattened,
	"keys":         keysOf,
	"one":          onlyElement,
	"reverse":      reversed,
	"slice":        sliced,
	"tolist":       sameParts,
	"tomap":        sameParts,
	"values":       valuesOf,
	"zipmap":       zipped,
}

// rearranged returns what one of those functions gives, with the type that cty found for it.
func rearranged(call Call, raw cty.Value) (Value, bool) {
	rearrange := rearranging[call.Name]
	if rearrange == nil || !slices.ContainsFunc(call.Args, func(v Value) bool { return v.x != nil }) {
		return Value{}, false
	}
	v, ok := rearrange(call.Args)
	if !ok || !raw.IsKnown() {
		return v, ok
	}
	return v.Converted(raw), true
}

func sameParts(args []Value) (Value, bool) { return args[0], args[0].IsKnown() }

func firstWhere(counts func(Value) bool) func([]Value) (Value, bool) {
	return func(args []Value) (Value, bool) {
		var passedOver Provenance
		for _, arg := range args {
			if !arg.IsKnown() || counts(arg) {
				return arg.With(passedOver), arg.IsKnown() || arg.IsIdentifier()
			}
			passedOver = passedOver.Join(arg.Provenance().Control())
		}
		return Value{}, false
	}
}

func isNotBlank(v Value) bool { return !v.IsNull() && !v.Raw().RawEquals(cty.StringVal("")) }

func hasElements(v Value) bool { return v.Shape() == Sequence && v.Len() > 0 }

func concatenated(args []Value) (Value, bool) {
	var joined []Value
	var own Provenance
	for _, arg := range args {
		elements, isKnown := arg.Elements()
		if !isKnown {
			return Value{}, false
		}
		joined, own = append(joined, elements...), own.Join(arg.OwnProvenance().Control())
	}
	return Tuple(joined).With(own), true
}

func wholeNumber(v Value) (int, bool) {
	number, ok := v.Convert(cty.Number)
	if !ok || !number.IsKnown() || number.IsNull() {
		return 0, false
	}
	n, _ := number.Raw().AsBigFloat().Int64()
	return int(n), true
}

func elementAt(args []Value) (Value, bool) {
	elements, _ := args[0].Elements()
	i, isKnown := wholeNumber(args[1])
	if !isKnown || i < 0 || len(elements) == 0 {
		return Value{}, false
	}
	return elements[i%len(elements)].With(args[1].Provenance().Control()), true
}

func onlyElement(args []Value) (Value, bool) {
	elements, _ := args[0].Elements()
	if len(elements) != 1 {
		return Value{}, false
	}
	return elements[0], true
}

func reversed(args []Value) (Value, bool) {
	elements, isKnown := args[0].Elements()
	slices.Reverse(elements)
	return Tuple(elements).With(args[0].OwnProvenance()), isKnown
}

func sliced(args []Value) (Value, bool) {
	elements, isKnown := args[0].Elements()
	start, isStartKnown := wholeNumber(args[1])
	end, isEndKnown := wholeNumber(args[2])
	if !isKnown || !isStartKnown || !isEndKnown || start < 0 || start > end || end > len(elements) {
		return Value{}, false
	}
	return Tuple(elements[start:end]).With(args[0].OwnProvenance().Join(ProvenanceOf(args[1:]...).Control())), true
}

func flattened(args []Value) (Value, bool) {
	var leaves []Value
	var lists union
	var descend func(v Value) bool
	descend = func(v Value) bool {
		elements, isSequence := v.Elements()
		if !isSequence {
			leaves = append(leaves, v)
			return v.Shape() != AnyShape && v.Shape() != Sequence
		}
		lists.add(v.OwnProvenance().Control())
		return !slices.ContainsFunc(elements, func(element Value) bool { return !descend(element) })
	}
	if args[0].Shape() != Sequence || !descend(args[0]) {
		return Value{}, false
	}
	return Tuple(leaves).With(lists.provenance), true
}

func keysOf(args []Value) (Value, bool) {
	keys, _, isKnown := entriesOf(args[0], false)
	return Tuple(keys).With(args[0].OwnProvenance()), isKnown
}

func valuesOf(args []Value) (Value, bool) {
	_, values, isKnown := entriesOf(args[0], false)
	return Tuple(values).With(args[0].OwnProvenance()), isKnown
}

func zipped(args []Value) (Value, bool) {
	keys, areKeysKnown := args[0].Elements()
	values, areValuesKnown := args[1].Elements()
	if !areKeysKnown || !areValuesKnown || len(keys) != len(values) {
		return Value{}, false
	}
	attributes := make(map[string]Value, len(keys))
	for i, key := range keys {
		name, isKnown := key.AsString()
		if !isKnown {
			return Value{}, false
		}
		attributes[name] = values[i]
	}
	return Object(attributes).With(args[0].Provenance().Join(args[1].OwnProvenance())), true
}
