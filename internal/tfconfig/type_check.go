package tfconfig

import (
	"maps"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// TypeMismatch says why a variable does not take a value.
type TypeMismatch struct {
	Given, Wanted string
	// Within is the part of the value at fault, such as "[*].port", or "" for the whole.
	Within string
	// IsParsed is set for a string that is taken for an expression.
	IsParsed bool
	// Validation is the condition that the value fails, or zero.
	Validation diag.Span
}

// IsByValidation reports whether the value has the right type, and fails a validation block.
func (r TypeMismatch) IsByValidation() bool { return r.Validation.Filename != "" }

// TakesAsText reports whether Terraform goes on in spite of a mismatch, since a collection arrives as a string of JSON.
func (v *Variable) TakesAsText(mismatch TypeMismatch) bool {
	return (!v.Typed || v.Type == cty.String) && !mismatch.IsByValidation() && mismatch.Given != "null"
}

// Check tries a value for an input, or for the part of one at a path, in which list elements are "*". It returns nil if the value may do.
func (v *Variable) Check(path []string, value eval.Value) *TypeMismatch {
	if value.Provenance().Has(eval.Assumed) && value.Shape() == eval.ShapeOf(v.typeAt(path)) {
		return nil
	}
	if len(path) > 0 {
		return (&typeCheck{}).check(value, v.typeAt(path), "")
	}
	return v.refuses(eval.New(&eval.Shared{}), value, &typeCheck{})
}

// CheckInput tries a whole input. It also pairs each attribute that the type drops with the optional one that it is close to.
func (v *Variable) CheckInput(ev *eval.Evaluator, input eval.Value) (found *TypeMismatch, misspelt [][2]string) {
	var f typeCheck
	found = v.refuses(ev, input, &f)
	return found, f.misspelt
}

// CheckArgument tries a value that a module block passes. Unlike an input, that keeps its type on the way.
func (v *Variable) CheckArgument(value eval.Value) *TypeMismatch {
	if value.IsNull() && v.nonNullable && v.IsRequired() {
		return &TypeMismatch{Given: "null", Wanted: "a value"}
	}
	return (&typeCheck{}).check(value, v.Type, "")
}

func (v *Variable) typeAt(path []string) cty.Type {
	t := v.Type
	for _, key := range path {
		switch {
		case t.IsCollectionType():
			t = t.ElementType()
		case t.IsObjectType() && t.HasAttribute(key):
			t = t.AttributeType(key)
		default:
			return cty.DynamicPseudoType
		}
	}
	return t
}

func (v *Variable) refuses(ev *eval.Evaluator, input eval.Value, f *typeCheck) *TypeMismatch {
	value, parses := v.FromText(ev, input)
	switch {
	case input.IsNull() && v.nonNullable && v.defaultValue == nil:
		return &TypeMismatch{Given: "null", Wanted: "a value that is not null"}
	case input.IsNull() && v.nonNullable:
		return nil
	case isPipelineToken(input):
		return nil
	case !v.Typed && input.Shape().IsCollection():
		return &TypeMismatch{Given: input.Describe(), Wanted: "a string"}
	case !parses && v.isAny:
		return &TypeMismatch{Given: input.Describe(), Wanted: "an expression, such as a quoted string", IsParsed: true}
	case !parses && v.Type != cty.DynamicPseudoType, v.Type.IsPrimitiveType() && input.Shape().IsCollection():
		return mismatch(input, v.Type, "")
	}
	if found := f.check(value, v.Type, ""); found != nil {
		if found.Within == "" && !input.Shape().IsCollection() {
			found.Given = input.Describe()
		}
		return found
	}
	// Where the type says any, only the conversion shows whether the elements have a type in common.
	mustUnify := v.Type != cty.DynamicPseudoType && v.hasAny
	if !mustUnify && !v.HasValidation() {
		return nil
	}
	value = ev.Bounded(value, v.Span)
	converted, ok := v.convert(value)
	if !ok && mustUnify && value.IsWhollyKnown() && isSmall(value.Raw()) {
		return &TypeMismatch{Given: input.Describe() + " of mixed types", Wanted: "elements of one type"}
	} else if !ok {
		return nil
	}
	return v.validate(ev, converted)
}

// pipelineToken is what Azure Pipelines and Octopus replace in a file before Terragrunt reads it.
var pipelineToken = regexp.MustCompile(`#\{[\w.-]+\}|^__\w+__$`)

func isPipelineToken(value eval.Value) bool {
	text, isText := value.AsString()
	return isText && pipelineToken.MatchString(text)
}

// maxUnified is well below the size at which a conversion is given up.
const maxUnified = 100

func isSmall(v cty.Value) bool {
	parts := 0
	for range cty.DeepValues(v) {
		if parts++; parts > maxUnified {
			return false
		}
	}
	return true
}

func (v *Variable) validate(ev *eval.Evaluator, value eval.Value) *TypeMismatch {
	if !v.HasValidation() {
		return nil
	}
	for _, block := range v.Validations.Blocks {
		condition := block.Attribute("condition")
		if condition == nil {
			continue
		}
		if holds, isKnown := (loneScope{v.Name, value}).evaluate(ev, condition.Expr).AsBool(); isKnown && !holds {
			at := condition.Range
			if at.Filename != v.Span.Filename {
				at = v.Span // The variable is generated.
			}
			return &TypeMismatch{Given: value.Describe(), Wanted: "a value that meets its condition", Validation: at}
		}
	}
	return nil
}

// typeCheck compares a value with a type, part by part.
type typeCheck struct {
	// misspelt pairs each attribute that is dropped with the optional one that it is close to.
	misspelt [][2]string
	parts    int
}

// maxCheckedParts bounds the work on one input.
const maxCheckedParts = 2000

func (f *typeCheck) check(value eval.Value, t cty.Type, within string) *TypeMismatch {
	want, have := eval.ShapeOf(t), value.Shape()
	switch f.parts++; {
	case want == eval.AnyShape || !have.IsKnown() || f.parts > maxCheckedParts:
		return nil
	case want != have:
		return mismatch(value, t, within)
	case !value.IsKnown() || t == cty.String || value.SurelyConvertsTo(t):
		return nil
	case want == eval.Primitive:
		if _, fits := value.Convert(t); !fits && !isPipelineToken(value) {
			return mismatch(value, t, within)
		}
		return nil
	case t.IsObjectType():
		return f.checkObject(value, t, within)
	}
	parts, _ := value.Elements()
	for _, key := range value.Keys() {
		part, _ := value.Attribute(key)
		parts = append(parts, part)
	}
	if t.IsTupleType() && t.Length() != len(parts) {
		return &TypeMismatch{Given: "a list of " + diag.Count(len(parts), "element"), Wanted: diag.Count(t.Length(), "element"), Within: within}
	}
	for i, part := range parts {
		if found := f.check(part, elementType(t, i), within+"[*]"); found != nil {
			return found
		}
	}
	return nil
}

func elementType(t cty.Type, i int) cty.Type {
	if t.IsTupleType() {
		return t.TupleElementType(i)
	}
	return t.ElementType()
}

func (f *typeCheck) checkObject(value eval.Value, t cty.Type, within string) *TypeMismatch {
	var unset []string
	for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
		part, isSet := value.Attribute(name)
		switch {
		case isSet:
			if found := f.check(part, t.AttributeType(name), within+"."+name); found != nil {
				return found
			}
		case t.AttributeOptional(name):
			unset = append(unset, name)
		case !value.OwnProvenance().Has(eval.Assumed):
			return &TypeMismatch{Given: value.Describe(), Wanted: `an object with the attribute "` + name + `"`, Within: within}
		}
	}
	if len(unset) == 0 {
		return nil
	}
	for _, key := range value.PublicKeys() {
		if t.HasAttribute(key) {
			continue
		}
		if pair := [2]string{key, likelyMeant(key, unset)}; pair[1] != "" && !slices.Contains(f.misspelt, pair) {
			f.misspelt = append(f.misspelt, pair)
		}
	}
	return nil
}

func mismatch(value eval.Value, t cty.Type, within string) *TypeMismatch {
	wanted := "an object with the declared attributes"
	if !t.IsObjectType() {
		wanted = "a " + t.WithoutOptionalAttributesDeep().FriendlyNameForConstraint()
	}
	return &TypeMismatch{Given: value.Describe(), Wanted: wanted, Within: within}
}
