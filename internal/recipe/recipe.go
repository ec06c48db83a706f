package recipe

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tglint/internal/eval"
)

// Recipe is a value as far as it is known, and a digest of what it is made from.
// Two recipes with one digest give the same value. Where a value is known, the digest is of that alone.
type Recipe struct {
	Value  eval.Value
	Digest string
}

// Of returns the recipe of a value. The ingredients count only if it is not all known.
func Of(v eval.Value, ingredients ...string) Recipe {
	if v.Raw.IsWhollyKnown() {
		ingredients = nil
	}
	text, _ := JSON(v, func() string { return "?" })
	sum := sha256.Sum256([]byte(text + "\x00" + strings.Join(ingredients, "\x00")))
	return Recipe{v, fmt.Sprintf("%x", sum[:12])}
}

func unknown(ingredients ...string) Recipe {
	return Of(eval.Unknown(eval.Provenance{}), ingredients...)
}

// IsKnown reports whether the digest stands for the value itself.
func (r Recipe) IsKnown() bool { return r.Digest != "" && r.Value.Raw.IsWhollyKnown() }

// JSON writes a value as a state does, secrets too, with a stand-in for each part that is not known. It is never shown.
func JSON(v eval.Value, standIn func() string) (string, bool) {
	raw, _ := cty.Transform(asTuples(v.Raw), func(_ cty.Path, part cty.Value) (cty.Value, error) {
		switch {
		case !part.IsKnown():
			return cty.StringVal(standIn()), nil
		case part.IsNull():
			return cty.NullVal(cty.String), nil
		}
		return part, nil
	})
	text, err := ctyjson.SimpleJSONValue{Value: raw}.MarshalJSON()
	return string(text), err == nil
}

// asTuples frees the parts of collections from having one type.
func asTuples(v cty.Value) cty.Value {
	switch {
	case !v.IsKnown() || v.IsNull() || !v.CanIterateElements():
		return v
	case eval.ShapeOf(v.Type()) == eval.Mapping:
		attributes := v.AsValueMap()
		for name, part := range attributes {
			attributes[name] = asTuples(part)
		}
		return cty.ObjectVal(attributes)
	}
	elements := v.AsValueSlice()
	for i, part := range elements {
		elements[i] = asTuples(part)
	}
	return cty.TupleVal(elements)
}
