package eval

import (
	"slices"

	"tglint/internal/limit"
)

// Comparison is what can be told of two values.
type Comparison uint8

// The results of Compare.
const (
	Same Comparison = iota
	Different
	// MayDiffer is for values whose unknown parts are computed in different ways.
	MayDiffer
)

// Compare tells whether two values are the same, as far as that can be told before an apply.
func Compare(a, b Value) Comparison {
	if IsSameConstant(a, b) {
		return Same
	}
	switch id := a.Identity(); {
	case id == incomparable:
		return MayDiffer
	case id == b.Identity():
		return Same
	case surelyDiffer(a, b):
		return Different
	}
	return MayDiffer
}

// IsSameConstant is a quick test that two values are equal, in type too. It may miss that they are.
func IsSameConstant(a, b Value) bool {
	budget := limit.LargeWork
	return isSameConstant(a, b, &budget)
}

func isSameConstant(a, b Value, budget *int) bool {
	switch *budget--; {
	case *budget < 0 || !a.IsKnown() || !b.IsKnown():
		return false
	case !ShapeOf(a.shallow().Type()).IsCollection():
		return a.shallow() == b.shallow()
	case a.collection == nil || b.collection == nil || !a.shallow().Type().Equals(b.shallow().Type()):
		return false
	}
	isSameItem := func(x, y Value) bool { return isSameConstant(x, y, budget) }
	return slices.Equal(a.collection.keys, b.collection.keys) && slices.EqualFunc(a.collection.items, b.collection.items, isSameItem)
}

func surelyDiffer(a, b Value) bool {
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return a.Shape() == NullShape && b.IsNeverNull() || b.Shape() == NullShape && a.IsNeverNull()
	case a.Shape() != b.Shape():
		return true
	case a.Shape() == Primitive:
		return !a.Raw().RawEquals(b.Raw())
	case a.Shape() == Mapping:
		return attributesDiffer(a, b)
	}
	left, isLeftKnown := a.Elements()
	right, isRightKnown := b.Elements()
	if !isLeftKnown || !isRightKnown || len(left) != len(right) {
		return isLeftKnown && isRightKnown
	}
	for i := range left {
		if surelyDiffer(left[i], right[i]) {
			return true
		}
	}
	return false
}

func attributesDiffer(a, b Value) bool {
	if a.Len() != b.Len() {
		return true
	}
	for name, left := range a.EachAttribute {
		if right, isThere := b.Attribute(name); !isThere || surelyDiffer(left, right) {
			return true
		}
	}
	return false
}
