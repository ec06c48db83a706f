package tfconfig

import (
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/parser"
)

// Variable is a module's input.
type Variable struct {
	Name string
	// Index is its place in the Names of its module.
	Index int
	// Span is the block's header, or the block that generates it.
	Span diag.Span
	// Typed is false where there is no type argument, so that an input arrives as plain text.
	Typed     bool
	Type      cty.Type
	Sensitive bool
	// IsDecodedAsJSON is set if the module expects JSON text in it.
	IsDecodedAsJSON bool
	// isAny tells `type = any` from a type that cannot be read.
	isAny       bool
	nonNullable bool
	defaults    *typeexpr.Defaults
	// defaultValue is nil for a required variable.
	defaultValue func() (eval.Value, []eval.Problem)
	defaultSpan  diag.Span
	// Validations holds its validation blocks, or is nil.
	Validations *parser.Block
	// valueType is Type as a converted value has it.
	valueType cty.Type
	// hasAny is set if some part of the type is left open.
	hasAny bool
}

// Variables are those of one module.
type Variables struct {
	byName map[string]*Variable
	// Names lists all in order, and Required those that must be given a value.
	Names, Required []string
	// Validated lists those that have a validation block.
	Validated []*Variable
	// similar holds the names that a word may be a misspelling of.
	similar source.Cache[string, []string]
}

// Find returns nil if there is no variable of that name.
func (all *Variables) Find(name string) *Variable { return all.byName[name] }

// HasSensitive reports whether any variable is sensitive.
func (all *Variables) HasSensitive() bool {
	return slices.ContainsFunc(all.Names, func(name string) bool { return all.byName[name].Sensitive })
}

func newVariables(blocks []*parser.Block, files []*File, decodedAsJSON []string) *Variables {
	all := &Variables{byName: make(map[string]*Variable, len(blocks))}
	for i, block := range blocks {
		v := readVariable(block)
		v.IsDecodedAsJSON = slices.Contains(decodedAsJSON, v.Name)
		if files[i].Path == "" {
			v.Span = files[i].GeneratedBy
		}
		if v.IsRequired() && (!files[i].IsTentative || files[i].Path == "") {
			all.Required = append(all.Required, v.Name)
		}
		if v.HasValidation() {
			all.Validated = append(all.Validated, v)
		}
		all.byName[v.Name] = v
	}
	all.Names = slices.Sorted(maps.Keys(all.byName))
	for i, name := range all.Names {
		all.byName[name].Index = i
	}
	slices.Sort(all.Required)
	return all
}

// EitherVariables returns the variables of a module that is one of two. They accept whatever one of the two does.
func EitherVariables(a, b *Variables) *Variables {
	all := &Variables{byName: maps.Clone(b.byName)}
	for name, v := range a.byName {
		if other := b.byName[name]; other != nil {
			v = v.either(other)
		}
		all.byName[name] = v
	}
	all.Names = slices.Sorted(maps.Keys(all.byName))
	return all
}

func (v Variable) either(other *Variable) *Variable {
	if v.Typed != other.Typed || !v.Type.Equals(other.Type) {
		v.Typed, v.Type, v.valueType, v.defaults = true, cty.DynamicPseudoType, cty.DynamicPseudoType, nil
		v.isAny, v.hasAny = false, true
	}
	v.Sensitive, v.IsDecodedAsJSON = v.Sensitive || other.Sensitive, v.IsDecodedAsJSON || other.IsDecodedAsJSON
	v.Validations, v.nonNullable = nil, v.nonNullable && other.nonNullable
	return &v
}

func readVariable(block *parser.Block) *Variable {
	v := &Variable{Name: block.Label(), Span: block.Header, Type: cty.DynamicPseudoType}
	if a := block.Attribute("type"); a != nil {
		v.Typed, v.isAny = true, hcl.ExprAsKeyword(a.Expr) == "any"
		v.Type, v.defaults = readType(a.Expr)
	}
	if a := block.Attribute("default"); a != nil {
		v.defaultSpan = a.Range
		v.defaultValue = sync.OnceValues(func() (value eval.Value, problems []eval.Problem) {
			ev := eval.New(&eval.Shared{})
			problems = ev.Collect(func() { value = v.convertOrUnknown(ev, Constant(ev, a.Expr)) })
			return value, problems
		})
	}
	if block.Block("validation") != nil {
		v.Validations = &parser.Block{Blocks: block.Blocks}
	}
	v.valueType, v.hasAny = v.Type.WithoutOptionalAttributesDeep(), v.Type.HasDynamicTypes()
	v.Sensitive, v.nonNullable = isLiteral(block, "sensitive", cty.True), isLiteral(block, "nullable", cty.False)
	return v
}

// IsRequired reports whether the variable has no default.
func (v *Variable) IsRequired() bool { return v.defaultValue == nil }

// IsNullable is false if a null that the variable is given yields to its default.
func (v *Variable) IsNullable() bool { return !v.nonNullable }

// HasValidation reports whether the variable has a validation block.
func (v *Variable) HasValidation() bool { return v.Validations != nil }

// Value returns what the module sees in the variable. If nothing is given, that value still says why not.
func (v *Variable) Value(ev *eval.Evaluator, given eval.Value, isGiven bool) (value eval.Value) {
	switch takesDefault := !isGiven || given.IsNull() && v.nonNullable; {
	case takesDefault && v.IsRequired():
		value = eval.Of(cty.UnknownVal(v.valueType)).With(given.Provenance())
	case takesDefault:
		defaultValue, problems := v.defaultValue()
		ev.Note(problems...)
		value = ev.WrittenAt(defaultValue, "default", v.defaultSpan).With(given.Provenance())
	default:
		value = v.convertOrUnknown(ev, given)
	}
	if v.Sensitive {
		return value.Flagged(eval.Secret | eval.Sensitive)
	}
	return value
}

func (v *Variable) convertOrUnknown(ev *eval.Evaluator, value eval.Value) eval.Value {
	if v.defaults == nil && value.Is(v.valueType) {
		return value
	}
	if converted, ok := v.convert(ev.Bounded(value, v.Span)); ok {
		return converted
	}
	return eval.Of(cty.UnknownVal(v.valueType)).With(value.Provenance())
}

// convert fills in the optional attributes of a value that has passed Bounded, and gives it the variable's type.
func (v *Variable) convert(value eval.Value) (eval.Value, bool) {
	if v.Type == cty.DynamicPseudoType {
		return value, true
	}
	if v.defaults != nil && !value.IsNull() {
		value = value.Converted(v.defaults.Apply(value.Raw()))
	}
	return value.Convert(v.Type)
}

func readType(expr hclsyntax.Expression) (cty.Type, *typeexpr.Defaults) {
	// JSON syntax writes a type as a string.
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
		root, err := parser.Parse("type", []byte("type = "+literal.Val.AsString()+"\n"))
		if err != nil || len(root.Attributes) != 1 {
			return cty.DynamicPseudoType, nil
		}
		expr = root.Attributes[0].Expr
	}
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		return cty.List(cty.DynamicPseudoType), nil
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	if !isPlainType(expr) {
		return cty.DynamicPseudoType, nil
	}
	t, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		return cty.DynamicPseudoType, nil
	}
	return t, defaults
}

// isPlainType keeps loops and arithmetic in optional() defaults from hcl's evaluator, which has no limits.
func isPlainType(expr hclsyntax.Expression) bool {
	plain := true
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch n := node.(type) {
		case *hclsyntax.ForExpr, *hclsyntax.BinaryOpExpr:
			plain = false
		case *hclsyntax.LiteralValueExpr:
			plain = plain && !eval.IsHugeNumber(n.Val)
		}
		return nil
	})
	return plain
}
