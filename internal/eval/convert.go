package eval

import (
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/limit"
)

// cty converts between any two types, and slowly. This file holds the commonest conversions.

func isUniform(tuple cty.Type) bool {
	types := tuple.TupleElementTypes()
	for _, t := range types {
		if !t.Equals(types[0]) || t.HasDynamicTypes() {
			return false
		}
	}
	return len(types) > 0
}

// listOf turns a tuple of one type into a list. cty's own conversion is quadratic.
func listOf(v cty.Value) cty.Value {
	if v.Type().IsTupleType() && v.IsKnown() && !v.IsNull() && isUniform(v.Type()) {
		return cty.ListVal(v.AsValueSlice())
	}
	return v
}

// asCollection turns a tuple into a list, or an object into a map, if all of its parts have one type.
func asCollection(v cty.Value, want cty.Type) cty.Value {
	switch {
	case want.IsListType() || want.IsSetType():
		return listOf(v)
	case want.IsMapType() && v.Type().IsObjectType() && v.IsKnown() && !v.IsNull() && hasOnly(v.Type(), want.ElementType()):
		return mapOf(v, want.ElementType())
	}
	return v
}

// AsFlatMap converts a small object of primitives to a map of their type, and reports whether that is the case.
// It walks no further than the object's keys, so the value need not be Bounded.
func (v Value) AsFlatMap(want cty.Type) (Value, bool) {
	isFlat := want.IsMapType() && v.Raw.Type().IsObjectType() && v.Raw.IsKnown() && !v.Raw.IsNull() &&
		v.Raw.LengthInt() <= limit.LargeWork && hasOnly(v.Raw.Type(), want.ElementType())
	if !isFlat {
		return v, false
	}
	return v.Converted(mapOf(v.Raw, want.ElementType())), true
}

func mapOf(object cty.Value, element cty.Type) cty.Value {
	attributes := make(map[string]cty.Value, object.LengthInt())
	for name, t := range object.Type().AttributeTypes() {
		switch attribute := object.GetAttr(name); {
		case t != cty.DynamicPseudoType:
			attributes[name] = attribute
		case attribute.IsKnown():
			attributes[name] = cty.NullVal(element)
		default:
			attributes[name] = cty.UnknownVal(element)
		}
	}
	return cty.MapVal(attributes)
}

// hasOnly lets through an attribute with no type, which is null or unknown.
func hasOnly(object, primitive cty.Type) bool {
	if !primitive.IsPrimitiveType() {
		return false
	}
	for _, t := range object.AttributeTypes() {
		if t != cty.DynamicPseudoType && !t.Equals(primitive) {
			return false
		}
	}
	return len(object.AttributeTypes()) > 0
}
