package eval

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// cty converts between any two types, and slowly: for a tuple it takes quadratic time. So the commonest conversions are done here.

// Converted keeps what is known of v and its parts for the result of a type conversion.
// A set has an order of its own, so there it holds for the whole.
func (v Value) Converted(raw cty.Value) Value {
	switch {
	case v.x == nil || !raw.Type().IsSetType() || v.measured() != nil && v.Is(raw.Type()):
		return v.withRaw(raw)
	case raw.IsWhollyKnown():
		return Of(raw).With(v.Provenance()).withHistory(v.x.trace)
	}
	return Of(raw).With(v.Provenance()).Identified(v.Identity()).holding(v)
}

// Convert returns the value as a type, with its provenance.
func (v Value) Convert(to cty.Type) (Value, bool) {
	if v.Is(cty.Number) && to == cty.String && v.Shape() == Primitive && v.IsKnown() {
		if n, isWhole := asInt64(v.shallow()); isWhole {
			return v.Converted(cty.StringVal(strconv.FormatInt(n, 10))), true
		}
	}
	collection := v.asCollection(to)
	switch isDone := collection.Is(to) && !to.HasDynamicTypes(); {
	case isDone && collection.IsSet():
		return v.Converted(collection.shallow()), true
	case isDone:
		return collection, true
	}
	if size := measure(v); size.excess != "" || size.mixedWidth > maxConvertedItems {
		return v, false
	}
	raw, err := convert.Convert(collection.Raw(), to)
	if err != nil || measure(Of(raw)).excess != "" {
		return v, false
	}
	return v.Converted(raw), true
}

// asCollection turns a tuple into a list, or an object into a map, if all of its parts have one type.
func (v Value) asCollection(want cty.Type) Value {
	switch {
	case want.IsListType() && v.isTupleOf(want.ElementType()):
		return v.relabelled(cty.ListValEmpty(want.ElementType()))
	case want.IsListType() || want.IsSetType():
		return v.asList()
	case want.IsMapType() && want.ElementType().IsPrimitiveType():
		return v.asMap(want.ElementType())
	}
	return v
}

// asList turns a tuple of one type into a list.
func (v Value) asList() Value {
	if !v.isUniform() {
		return v
	}
	return v.relabelled(cty.ListValEmpty(v.contents().items[0].Type()))
}

// isUniform reports whether the value is a known tuple whose elements all have one type, with no part of that left open.
func (v Value) isUniform() bool {
	return v.hasElements() && v.isTupleOf(v.contents().items[0].Type())
}

func (v Value) isTupleOf(element cty.Type) bool {
	differs := func(item Value) bool { return !item.Is(element) }
	return v.hasElements() && !slices.ContainsFunc(v.contents().items, differs) && !element.HasDynamicTypes()
}

func (v Value) hasElements() bool { return v.IsTuple() && v.IsKnown() && !v.IsNull() && v.Len() > 0 }

// asMap turns an object whose attributes are all of one primitive type into a map. An attribute with no type, which is null or unknown, gets that one.
func (v Value) asMap(primitive cty.Type) Value {
	if !v.IsObject() || !v.IsKnown() || v.IsNull() || v.Len() == 0 {
		return v
	}
	c := v.contents()
	if !slices.ContainsFunc(c.items, func(item Value) bool { return !item.Is(primitive) }) {
		return v.relabelled(cty.MapValEmpty(primitive))
	}
	typed := &collection{keys: c.keys, items: slices.Clone(c.items)}
	for i, item := range c.items {
		switch {
		case item.Is(primitive):
		case !item.Is(cty.DynamicPseudoType):
			return v
		case item.IsKnown():
			typed.items[i] = Of(cty.NullVal(primitive))
		default:
			typed.items[i] = Of(cty.UnknownVal(primitive))
		}
	}
	return Value{new(cty.MapValEmpty(primitive)), typed, v.x}
}

// SurelyConvertsTo tells from the types alone that a conversion works, as it does for most values.
func (v Value) SurelyConvertsTo(want cty.Type) bool {
	have := v.shallow().Type()
	switch {
	case have == cty.DynamicPseudoType || want == cty.DynamicPseudoType:
		return want == cty.DynamicPseudoType
	case have.IsPrimitiveType():
		return want == cty.String || have == want
	case have.IsCollectionType():
		return want.IsCollectionType() && have.IsMapType() == want.IsMapType() && anyOfType(have.ElementType()).SurelyConvertsTo(want.ElementType())
	}
	c := v.collection
	if c == nil {
		c = partsOfType(have)
	}
	if have.IsTupleType() {
		differs := func(element Value) bool { return !element.SurelyConvertsTo(want.ElementType()) }
		return (want.IsListType() || want.IsSetType()) && !slices.ContainsFunc(c.items, differs)
	}
	if !want.IsMapType() && (!want.IsObjectType() || len(c.keys) != len(want.AttributeTypes())) {
		return false
	}
	for i, key := range c.keys {
		if wanted, isDeclared := attributeType(want, key); !isDeclared || !c.items[i].SurelyConvertsTo(wanted) {
			return false
		}
	}
	return true
}

func attributeType(t cty.Type, name string) (attribute cty.Type, isDeclared bool) {
	if t.IsMapType() {
		return t.ElementType(), true
	}
	attribute, isDeclared = t.AttributeTypes()[name]
	return attribute, isDeclared
}

func anyOfType(t cty.Type) Value { return Of(cty.UnknownVal(t)) }

// partsOfType returns an unknown for each part of a tuple type or an object type, in no order.
func partsOfType(t cty.Type) *collection {
	c := &collection{}
	if t.IsTupleType() {
		for _, element := range t.TupleElementTypes() {
			c.items = append(c.items, anyOfType(element))
		}
		return c
	}
	for name, attribute := range t.AttributeTypes() {
		c.keys, c.items = append(c.keys, name), append(c.items, anyOfType(attribute))
	}
	return c
}
