package module

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/partial"
)

// Accepts reports whether a value may fit the variable at a path within it, and names what belongs there.
// List elements are "*".
func (v *Variable) Accepts(path []string, value eval.Value) (wanted string, fits bool) {
	t := v.Type
	for _, key := range path {
		switch {
		case t.IsCollectionType():
			t = t.ElementType()
		case t.IsObjectType() && t.HasAttribute(key):
			t = t.AttributeType(key)
		default:
			return "", true
		}
	}
	want, have := eval.ShapeOf(t), value.Shape()
	switch {
	case want == eval.AnyShape || have <= eval.NullShape || want == eval.Primitive && have == want && t == cty.String:
		fits = true
	case have == eval.Primitive && want.IsCollection() && len(path) == 0:
		// Terraform parses the text of an input for a collection, so it may spell one.
		text := strings.TrimSpace(value.PartialString())
		fits = partial.StartsUnknown(text) && value.Raw.Type() != cty.Number && value.Raw.Type() != cty.Bool ||
			strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") || text == "null"
	case have == want:
		_, fits = value.Convert(t)
		fits = fits || !value.Raw.IsWhollyKnown() || value.Provenance().Has(eval.Assumed)
	}
	if fits {
		return "", true
	}
	name := t.WithoutOptionalAttributesDeep().FriendlyNameForConstraint()
	if t.IsObjectType() {
		return "an object with the declared attributes", false
	}
	return "a " + name, false
}
