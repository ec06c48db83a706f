package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// But for Type, these questions need no cty value to be built.

// Type returns the whole type, with those of all parts.
func (v Value) Type() cty.Type {
	if t := v.shallow().Type(); t.IsCollectionType() {
		return t
	}
	return v.Raw().Type()
}

// Is reports whether the value has exactly a type.
func (v Value) Is(t cty.Type) bool {
	c, own := v.collection, v.shallow().Type()
	switch {
	case c == nil || own.IsCollectionType():
		return own.Equals(t)
	case own.IsTupleType():
		return t.IsTupleType() && slices.EqualFunc(c.items, t.TupleElementTypes(), Value.Is)
	case !t.IsObjectType() || len(t.AttributeTypes()) != len(c.items) || len(t.OptionalAttributes()) > 0:
		return false
	}
	for i, key := range c.keys {
		if wanted, isDeclared := t.AttributeTypes()[key]; !isDeclared || !c.items[i].Is(wanted) {
			return false
		}
	}
	return true
}

// IsObject reports whether the value has an object type.
func (v Value) IsObject() bool { return v.shallow().Type().IsObjectType() }

// IsMap reports whether the value has a map type.
func (v Value) IsMap() bool { return v.shallow().Type().IsMapType() }

// IsTuple reports whether the value has a tuple type.
func (v Value) IsTuple() bool { return v.shallow().Type().IsTupleType() }

// IsList reports whether the value has a list type.
func (v Value) IsList() bool { return v.shallow().Type().IsListType() }

// IsSet reports whether the value has a set type.
func (v Value) IsSet() bool { return v.shallow().Type().IsSetType() }

// IsText reports whether the value is a known string.
func (v Value) IsText() bool { return isText(v.shallow()) }

func isText(v cty.Value) bool { return v.Type() == cty.String && v.IsKnown() && !v.IsNull() }

// IsKnown reports whether the value is known, although some of its parts may not be.
func (v Value) IsKnown() bool { return v.shallow().IsKnown() }

// IsWhollyKnown reports whether all parts are known too.
func (v Value) IsWhollyKnown() bool {
	if v.collection == nil {
		return v.shallow().IsWhollyKnown()
	}
	return !slices.ContainsFunc(v.collection.items, func(item Value) bool { return !item.IsWhollyKnown() })
}

// IsNull reports whether the value is surely null.
func (v Value) IsNull() bool { return v.shallow().IsNull() }

// Len counts the parts of a known collection.
func (v Value) Len() int {
	if v.collection == nil {
		return v.shallow().LengthInt()
	}
	return len(v.collection.items)
}
