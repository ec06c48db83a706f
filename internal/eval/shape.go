package eval

import "github.com/zclconf/go-cty/cty"

// Shape is the coarse kind of a value. It is often known when the value is not.
type Shape uint8

// The shapes.
const (
	AnyShape Shape = iota
	NullShape
	Primitive
	Sequence
	Mapping
)

func (s Shape) String() string {
	return [...]string{"any value", "null", "a string", "a list", "a map"}[s]
}

// IsKnown reports whether a value of this shape is surely there, and of one kind.
func (s Shape) IsKnown() bool { return s != AnyShape && s != NullShape }

// IsCollection reports whether the shape is a sequence or a mapping.
func (s Shape) IsCollection() bool { return s == Sequence || s == Mapping }

// ShapeOf returns the shape of a type's values.
func ShapeOf(t cty.Type) Shape {
	switch {
	case t.IsPrimitiveType():
		return Primitive
	case t.IsObjectType() || t.IsMapType():
		return Mapping
	case t.IsTupleType() || t.IsCollectionType():
		return Sequence
	}
	return AnyShape
}

// Shape returns the coarse kind of the value.
func (v Value) Shape() Shape {
	if v.IsNull() {
		return NullShape
	}
	if shape := ShapeOf(v.shallow().Type()); shape != AnyShape || v.x == nil {
		return shape
	}
	return v.x.shape
}

// Describe names the kind of the value for a message.
func (v Value) Describe() string {
	if v.Shape() == Primitive && v.Type().IsPrimitiveType() {
		return "a " + v.Type().FriendlyName()
	}
	return v.Shape().String()
}
