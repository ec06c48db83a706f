package module

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/parser"
)

// Variable is a module's input.
type Variable struct {
	Name string
	Span diag.Span
	// Typed is false where there is no type argument, so that an input arrives as plain text.
	Typed     bool
	Type      cty.Type
	Sensitive bool

	// isAny tells `type = any` from a type that cannot be read.
	isAny                     bool
	defaults                  *typeexpr.Defaults
	defaultValue              hclsyntax.Expression
	nonNullable, setsNullable bool
	validations               []*parser.Attribute
}

func readVariable(block *parser.Block) *Variable {
	v := &Variable{Name: block.Label(), Span: block.Header, Type: cty.DynamicPseudoType}
	if a := block.Attribute("type"); a != nil {
		v.Typed = true
		v.Type, v.defaults = readType(a.Expr)
		v.isAny = hcl.ExprAsKeyword(a.Expr) == "any"
	}
	if a := block.Attribute("default"); a != nil {
		v.defaultValue = a.Expr
	}
	for _, inner := range block.Blocks {
		if condition := inner.Attribute("condition"); inner.Type == "validation" && condition != nil {
			v.validations = append(v.validations, condition)
		}
	}
	v.Sensitive, v.nonNullable = isLiteral(block, "sensitive", cty.True), isLiteral(block, "nullable", cty.False)
	v.setsNullable = block.Attribute("nullable") != nil
	return v
}

// HasValidation reports whether the variable has a validation block.
func (v *Variable) HasValidation() bool { return len(v.validations) > 0 }

// convert fills in the optional attributes of a value that has passed Bounded, and gives it the variable's type.
func (v *Variable) convert(value eval.Value) (eval.Value, bool) {
	raw := value.Raw
	if v.defaults != nil && !raw.IsNull() {
		raw = v.defaults.Apply(raw)
	}
	return eval.Of(raw).Convert(v.Type)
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

func isLiteral(block *parser.Block, name string, want cty.Value) bool {
	if a := block.Attribute(name); a != nil {
		literal, ok := a.Expr.(*hclsyntax.LiteralValueExpr)
		return ok && literal.Val.Type() == cty.Bool && literal.Val.RawEquals(want)
	}
	return false
}

// overriddenBy applies the same variable's block from an override file.
func (v Variable) overriddenBy(override *Variable) *Variable {
	if override.Typed {
		v.Typed, v.Type, v.defaults, v.isAny = true, override.Type, override.defaults, override.isAny
	}
	if override.defaultValue != nil {
		v.defaultValue = override.defaultValue
	}
	if override.setsNullable {
		v.nonNullable = override.nonNullable
	}
	v.Sensitive = v.Sensitive || override.Sensitive
	return &v
}
