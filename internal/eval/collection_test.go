package eval

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

func mustConvert(t *testing.T, v Value, to cty.Type) Value {
	t.Helper()
	converted, ok := v.Convert(to)
	if !ok {
		t.Fatalf("%#v is no %#v", v.Raw(), to)
	}
	return converted
}

// distinctValues differ from each other, some only in their type.
func distinctValues(t *testing.T) []Value {
	t.Helper()
	a, one := String("a"), Of(cty.NumberIntVal(1))
	tuple, object := Tuple([]Value{a}), Object(map[string]Value{"k": a})
	objects := Tuple([]Value{object, object})
	return []Value{
		a, String("1"), one, Null, Of(cty.NullVal(cty.String)), Tuple(nil), Object(nil), tuple, object, objects,
		Tuple([]Value{a, one}), Tuple([]Value{a, Null}), Object(map[string]Value{"other": a}), Object(map[string]Value{"k": a, "l": Null}),
		mustConvert(t, tuple, cty.List(cty.String)), mustConvert(t, tuple, cty.Set(cty.String)), mustConvert(t, object, cty.Map(cty.String)),
		mustConvert(t, objects, cty.List(object.Type())),
	}
}

func TestBuiltCollectionsBehaveAsCtyDoes(t *testing.T) {
	values := distinctValues(t)
	for i, v := range values {
		for j, other := range values {
			to := other.Raw().Type()
			if got := v.Is(to); got != v.Raw().Type().Equals(to) {
				t.Errorf("%#v is a %#v: got %t", v.Raw(), to, got)
			}
			if IsSameConstant(v, other) && i != j {
				t.Errorf("%#v is taken for %#v", v.Raw(), other.Raw())
			}
			want, err := convert.Convert(v.Raw(), to)
			if got, ok := v.Convert(to); ok != (err == nil) || ok && !got.Raw().RawEquals(want) || !ok && v.SurelyConvertsTo(to) {
				t.Errorf("%#v as a %#v: got %#v, want %#v, %v", v.Raw(), to, got.Raw(), want, err)
			}
		}
	}
}

func TestOnlyEqualConstantsAreShared(t *testing.T) {
	var shared Shared
	for _, v := range distinctValues(t) {
		if got := shared.Common(v); !got.Raw().RawEquals(v.Raw()) {
			t.Errorf("got %#v for %#v", got.Raw(), v.Raw())
		}
	}
	mocks := func() Value { return Object(map[string]Value{"id": String("mock")}) }
	if first := shared.Common(mocks()); shared.Common(mocks()).collection != first.collection {
		t.Error("equal mocks are kept twice")
	}
	if !shared.Common(mocks().Flagged(Secret)).Provenance().Has(Secret) {
		t.Error("a secret has lost its flag")
	}
}

func TestTheLaterAttributeWinsInObjectsOfAnySize(t *testing.T) {
	for _, size := range []int{1, maxSearchedKeys, maxSearchedKeys + 1, 100} {
		b := NewObjectBuilder(0)
		for i := range size {
			b.Set(fmt.Sprint("e\u0301", size-i), Null)
		}
		for i := range size {
			b.Set(fmt.Sprint("\u00e9", i+1), String(fmt.Sprint(i+1)).Flagged(Secret))
		}
		object := b.Object()
		for i := range size {
			if v, _ := object.Attribute(fmt.Sprint("e\u0301", i+1)); v.PartialString() != fmt.Sprint(i+1) || !v.Provenance().Has(Secret) || object.Len() != size {
				t.Errorf("attribute %d of %d: got %#v", i+1, object.Len(), v.Raw())
			}
		}
	}
}
