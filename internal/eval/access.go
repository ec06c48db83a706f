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

// part gives an item, found under key, its share of v's provenance.
func (v Value) part(key string, item Value) Value {
	if v.x == nil {
		return item
	}
	part := item.withExtra(v.x.parts.find(key))
	if part.x != nil && part.x.parts != nil && part.IsSet() {
		part = part.Converted(part.shallow())
	}
	if v.x.isOnlyAboutParts() {
		return part
	}
	if v.x.via != nil && len(part.Provenance().Taints()) > 0 {
		for _, step := range (Taint{trail: v.x.via}).Steps() {
			part = part.through(&step)
		}
	}
	if v.x.trace != nil {
		part = part.withEvent(trace{whole: v.x.trace, key: key})
	}
	return part.With(v.x.own).within(v, SomePart).selectedFrom(v, key)
}

// isOnlyAboutParts reports whether nothing passes from a collection to what is taken out of it, as is usual.
func (x *extra) isOnlyAboutParts() bool {
	return x.own.empty() && x.via == nil && x.trace == nil && x.file == nil && x.afterApply == nil && x.id == noIdentity
}

// mapping returns the known attributes of an object or map, if v is one.
func (v Value) mapping() (Value, bool) {
	if v.IsOpen() {
		return Value{raw: &cty.EmptyObjectVal, collection: v.x.some}, true
	}
	return v, v.IsKnown() && v.Shape() == Mapping
}

// IsOpen reports whether v is an unknown object of which some keys may be known.
func (v Value) IsOpen() bool { return v.x != nil && v.x.some != nil }

// Attribute returns a known attribute of an object or map.
func (v Value) Attribute(name string) (Value, bool) {
	key := normalized(name)
	if item, isThere := v.item(key); isThere {
		return v.part(key, item), true
	}
	return Value{}, false
}

// HasAttribute reports whether Attribute finds one.
func (v Value) HasAttribute(name string) bool {
	_, isThere := v.item(normalized(name))
	return isThere
}

// item is Attribute without the provenance, for a normalized key.
func (v Value) item(key string) (Value, bool) {
	switch {
	case v.IsOpen():
		return v.x.some.find(key)
	case v.collection != nil:
		return v.collection.find(key)
	case !v.IsKnown() || v.IsNull():
	case v.IsObject():
		if _, isThere := v.shallow().Type().AttributeTypes()[key]; isThere {
			return Of(v.shallow().GetAttr(key)), true
		}
	case v.IsMap() && v.shallow().HasIndex(cty.StringVal(key)).True():
		return Of(v.shallow().Index(cty.StringVal(key))), true
	}
	return Value{}, false
}

// Keys returns the known keys of an object or map, sorted.
func (v Value) Keys() []string {
	switch known, isMapping := v.mapping(); {
	case !isMapping:
		return nil
	case known.collection == nil && known.IsObject():
		return slices.Sorted(maps.Keys(known.shallow().Type().AttributeTypes()))
	default:
		return slices.Clone(known.contents().keys)
	}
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
	maps.Insert(attributes, v.EachAttribute)
	return attributes
}

func (v Value) countKeys() int {
	if known, isMapping := v.mapping(); isMapping {
		return known.Len()
	}
	return 0
}

// EachAttribute yields the known attributes of an object or map, in the order of their keys.
func (v Value) EachAttribute(yield func(string, Value) bool) {
	known, isMapping := v.mapping()
	if !isMapping {
		return
	}
	c := known.contents()
	for i, key := range c.keys {
		if !yield(key, v.part(key, c.items[i])) {
			return
		}
	}
}

// Elements returns the elements of a known list, tuple or set.
func (v Value) Elements() ([]Value, bool) {
	var elements []Value
	switch set := v.measured(); {
	case set != nil:
		elements = slices.Clone(set.elements)
	case v.Shape() != Sequence || !v.IsKnown() || v.IsSet() && !v.shallow().Length().IsKnown():
		return nil, false
	default:
		elements = append([]Value{}, v.contents().items...)
	}
	for i := 0; v.x != nil && i < len(elements); i++ {
		elements[i] = v.part(indexKey(i), elements[i])
	}
	return elements, true
}

// AsString returns a known string, number or bool as text.
func (v Value) AsString() (string, bool) {
	if v.IsText() {
		return v.shallow().AsString(), true
	}
	if !v.IsKnown() || v.Shape() != Primitive {
		return "", false
	}
	// cty looks for the shortest decimal form even of a whole number, which is slow.
	if v.Is(cty.Number) {
		if n, isWhole := asInt64(v.shallow()); isWhole {
			return strconv.FormatInt(n, 10), true
		}
	}
	text, err := convert.Convert(v.shallow(), cty.String)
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
	if !v.IsKnown() || v.Shape() != Primitive {
		return false, false
	}
	if v.Is(cty.Bool) {
		return v.shallow() == cty.True, true
	}
	raw, err := convert.Convert(v.shallow(), cty.Bool)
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
