package tfconfig

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/parser"
)

// FromText returns what Terraform makes of a value that travels as text, and false if it surely cannot parse that.
// Terragrunt writes a string as it is and all else as JSON. Terraform parses the text unless the type is primitive or absent.
func (v *Variable) FromText(ev *eval.Evaluator, value eval.Value) (eval.Value, bool) {
	provenance, isLiteral := value.Provenance(), !v.Typed || v.Type.IsPrimitiveType()
	unknown := func() eval.Value { return eval.Unknown(provenance).Identified(value.Identity()) }
	switch {
	case value.IsNull() || isLiteral && value.Is(cty.String):
		return value, true
	case v.Type.IsPrimitiveType() && value.IsKnown() && value.Type() == v.Type:
		// The variable turns the text back into the same number or bool.
		return value, true
	case isLiteral && value.Shape() == eval.Primitive && value.IsKnown():
		return eval.String(value.PartialString()).With(provenance), true
	case isLiteral && value.Shape().IsCollection():
		return value.AsJSON(), true
	case isLiteral:
		return unknown(), true
	case !value.Is(cty.String) && v.hasAny:
		return value.Converted(throughJSON(ev.Bounded(value, v.Span).Raw())), true
	case !value.Is(cty.String):
		return value, true
	}
	text := strings.TrimSpace(value.PartialString())
	if !partial.IsKnown(text) {
		return unknown(), !value.IsIdentifier() && !startsWithWord(text)
	}
	root, fault := parser.Parse("text", []byte("v = "+text+"\n"))
	if fault != nil || len(root.Attributes) != 1 {
		return unknown(), fault != nil && fault.Limit
	}
	expr := root.Attributes[0].Expr
	return Constant(ev, expr).With(provenance), len(expr.Variables()) == 0
}

// throughJSON returns a value as it is after a trip through JSON, which has only tuples and objects.
func throughJSON(v cty.Value) cty.Value {
	switch shape := eval.ShapeOf(v.Type()); {
	case v.IsNull():
		return cty.NullVal(cty.DynamicPseudoType)
	case shape.IsCollection() && (!v.IsKnown() || v.Type().IsSetType() && !v.IsWhollyKnown()):
		return cty.DynamicVal
	case shape == eval.Sequence:
		elements := v.AsValueSlice()
		for i, element := range elements {
			elements[i] = throughJSON(element)
		}
		return cty.TupleVal(elements)
	case shape == eval.Mapping:
		attributes := v.AsValueMap()
		for name, attribute := range attributes {
			attributes[name] = throughJSON(attribute)
		}
		return cty.ObjectVal(attributes)
	}
	return v
}

var leadingWord = regexp.MustCompile(`^[A-Za-z_/][\w-]*`)

// startsWithWord reports whether the known start of a text makes it no constant expression.
func startsWithWord(text string) bool {
	known, _, _ := strings.Cut(text, partial.Unknown)
	word := leadingWord.FindString(known)
	return !slices.ContainsFunc([]string{"true", "false", "null"}, func(keyword string) bool { return strings.HasPrefix(keyword, word) })
}

// loneScope knows one variable, or none. All else is unknown.
type loneScope struct {
	name  string
	value eval.Value
}

func (s loneScope) Variable(_ *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	if name, named := eval.StepName(reference, 1); named && name == s.name && s.name != "" && reference.RootName() == "var" {
		return s.value, 2
	}
	return eval.Unknown(eval.Provenance{}), len(reference)
}

func (loneScope) Call(_ *eval.Evaluator, call eval.Call) (eval.Value, bool) {
	return eval.Unknown(call.Provenance()), true
}

func (s loneScope) evaluate(ev *eval.Evaluator, expr hclsyntax.Expression) (v eval.Value) {
	for _, p := range ev.Collect(func() { v = ev.In(eval.Context{Scope: s}, expr) }) {
		if p.Kind == eval.Refused || p.Reason == diag.LargeValue {
			ev.Note(p)
		}
	}
	return v
}

// Constant evaluates an expression that may refer to nothing, as in a variable file.
func Constant(ev *eval.Evaluator, expr hclsyntax.Expression) eval.Value {
	return loneScope{}.evaluate(ev, expr)
}
