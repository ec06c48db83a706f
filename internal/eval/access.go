package eval

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"tglint/internal/partial"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// part gives raw, found under key, its share of v's provenance.
func (v Value) part(key string, raw cty.Value) Value {
	if v.x == nil {
		return Of(raw)
	}
	part := Value{raw, v.x.parts[key]}
	if part.x != nil && part.x.parts != nil && raw.Type().IsSetType() {
		part = part.Converted(raw)
	}
	if v.x.via != nil && len(part.Provenance().Taints) > 0 {
		for _, step := range (Taint{trail: v.x.via}).Steps() {
			part = part.through(&step)
		}
	}
	if v.x.trace != nil {
		part = part.withEvent(trace{whole: v.x.trace, key: key})
	}
	return part.With(v.x.own).within(v, SomePart).selectedFrom(v, key)
}

// Converted keeps what is known of v and its parts for the result of a type conversion.
// A set has an order of its own, so there it holds for the whole.
func (v Value) Converted(raw cty.Value) Value {
	switch {
	case v.x == nil || !raw.Type().IsSetType() || v.measured() != nil && raw.Type().Equals(v.Raw.Type()):
		return Value{raw, v.x}
	case raw.IsWhollyKnown():
		return Of(raw).With(v.Provenance()).withHistory(v.x.trace)
	}
	return Of(raw).With(v.Provenance()).Identified(v.Identity()).holding(v)
}

// Convert returns the value as a type, with its provenance.
func (v Value) Convert(to cty.Type) (Value, bool) {
	if v.Raw.Type() == cty.Number && to == cty.String && v.Shape() == Primitive && v.Raw.IsKnown() {
		if n, isWhole := asInt64(v.Raw); isWhole {
			return v.Converted(cty.StringVal(strconv.FormatInt(n, 10))), true
		}
	}
	collection := asCollection(v.Raw, to)
	if collection.Type().Equals(to) && !to.HasDynamicTypes() {
		return v.Converted(collection), true
	}
	if size := measure(v.Raw); size.excess != "" || size.mixedWidth > maxConvertedItems {
		return v, false
	}
	raw, err := convert.Convert(collection, to)
	if err != nil || measure(raw).excess != "" {
		return v, false
	}
	return v.Converted(raw), true
}

// mapping returns the known keys of an object or map, if v is one.
func (v Value) mapping() (cty.Value, bool) {
	if v.IsOpen() {
		return v.x.some, true
	}
	return v.Raw, v.Raw.IsKnown() && v.Shape() == Mapping
}

// IsOpen reports whether v is an unknown object of which some keys may be known.
func (v Value) IsOpen() bool { return v.x != nil && v.x.some != cty.NilVal }

// Attribute returns a known attribute of an object or map.
func (v Value) Attribute(name string) (Value, bool) {
	raw, ok := v.mapping()
	switch {
	case !ok:
	case raw.Type().IsObjectType():
		if _, isThere := raw.Type().AttributeTypes()[normalized(name)]; isThere {
			return v.part(name, raw.GetAttr(name)), true
		}
	case raw.HasIndex(cty.StringVal(name)).True():
		return v.part(name, raw.Index(cty.StringVal(name))), true
	}
	return Value{}, false
}

// Keys returns the known keys of an object or map, sorted.
func (v Value) Keys() []string {
	raw, ok := v.mapping()
	switch {
	case !ok:
		return nil
	case raw.Type().IsObjectType():
		keys := slices.AppendSeq(make([]string, 0, raw.LengthInt()), maps.Keys(raw.Type().AttributeTypes()))
		slices.Sort(keys)
		return keys
	}
	keys := make([]string, 0, raw.LengthInt())
	for sorted := raw.ElementIterator(); sorted.Next(); {
		key, _ := sorted.Element()
		keys = append(keys, key.AsString())
	}
	return keys
}

// HasSecretKey reports whether a known key may hold a secret. An object is secret as a whole if one of its keys is.
// After a merge, that shows only in the attribute, and in that the object varies.
func (v Value) HasSecretKey(name string) bool {
	if !v.Provenance().Has(Secret) {
		return false
	}
	part, _ := v.Attribute(name)
	return v.x.own.Has(Secret) || part.Provenance().Has(Secret) && (v.x.own.Has(Varies) || v.x.rest.Has(Secret))
}

// PublicKeys returns the known keys that a message may show, sorted.
func (v Value) PublicKeys() []string { return slices.DeleteFunc(v.Keys(), v.HasSecretKey) }

// Attributes returns the known attributes of an object or map, in a map of the caller's own.
func (v Value) Attributes() map[string]Value {
	attributes := make(map[string]Value, v.countKeys())
	maps.Insert(attributes, v.eachAttribute)
	return attributes
}

func (v Value) countKeys() int {
	if raw, ok := v.mapping(); ok {
		return raw.LengthInt()
	}
	return 0
}

func (v Value) eachAttribute(yield func(string, Value) bool) {
	raw, ok := v.mapping()
	switch {
	case !ok:
	case raw.Type().IsObjectType():
		for name := range raw.Type().AttributeTypes() {
			if !yield(name, v.part(name, raw.GetAttr(name))) {
				return
			}
		}
	default:
		for entries := raw.ElementIterator(); entries.Next(); {
			if key, element := entries.Element(); !yield(key.AsString(), v.part(key.AsString(), element)) {
				return
			}
		}
	}
}

// Elements returns the elements of a known list, tuple or set.
func (v Value) Elements() ([]Value, bool) {
	var raws []cty.Value
	if set := v.measured(); set != nil {
		raws = set.elements
	} else if v.Shape() == Sequence && v.Raw.IsKnown() && v.Raw.Length().IsKnown() {
		raws = v.Raw.AsValueSlice()
	} else {
		return nil, false
	}
	elements := make([]Value, len(raws))
	for i, raw := range raws {
		elements[i] = v.part(strconv.Itoa(i), raw)
	}
	return elements, true
}

// AsString returns a known string, number or bool as text.
func (v Value) AsString() (string, bool) {
	if !v.Raw.IsKnown() || v.Shape() != Primitive {
		return "", false
	}
	if v.Raw.Type() == cty.String {
		return v.Raw.AsString(), true
	}
	// cty looks for the shortest decimal form even of a whole number, which is slow.
	if v.Raw.Type() == cty.Number {
		if n, isWhole := asInt64(v.Raw); isWhole {
			return strconv.FormatInt(n, 10), true
		}
	}
	text, err := convert.Convert(v.Raw, cty.String)
	if err != nil {
		return "", false
	}
	return text.AsString(), true
}

// asInt64 is false for minus zero, which is written with its sign.
func asInt64(number cty.Value) (int64, bool) {
	f := number.AsBigFloat()
	n, accuracy := f.Int64()
	return n, accuracy == big.Exact && (n != 0 || !f.Signbit())
}

// PartialString returns the value as text, with a partial.Unknown for whatever is unknown.
func (v Value) PartialString() string {
	if text, ok := v.AsString(); ok {
		return text
	}
	if v.x != nil && v.x.partialText != "" {
		return v.x.partialText
	}
	return partial.Unknown
}

// AsBool returns a known bool, or the string "true" or "false" as one.
func (v Value) AsBool() (value, ok bool) {
	if !v.Raw.IsKnown() || v.Shape() != Primitive {
		return false, false
	}
	if v.Raw.Type() == cty.Bool {
		return v.Raw == cty.True, true
	}
	raw, err := convert.Convert(v.Raw, cty.Bool)
	return err == nil && raw.True(), err == nil
}

// AsStrings returns a sequence as text, with a partial.Unknown for whatever is unknown in an element.
func (v Value) AsStrings() ([]string, bool) {
	elements, ok := v.Elements()
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = element.PartialString()
	}
	return texts, ok
}
