package tfconfig

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/parser"
)

// reservedVariableNames have a meaning of their own in a module block.
var reservedVariableNames = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "provider"}

func (v *validator) checkVariable(block *parser.Block) {
	if slices.Contains(reservedVariableNames, block.Label()) {
		v.add(Error{Span: block.Header, Key: title(block), Message: fmt.Sprintf("a variable cannot be named %q, which module blocks reserve", block.Label()), Help: "rename it"})
	}
	if a := block.Attribute("type"); a != nil && !isJSON(a.Range) {
		v.checkType(a, title(block))
	}
	if a := block.Attribute("default"); a != nil && !isJSON(a.Range) {
		v.checkDefault(a, block)
	}
}

func (v *validator) checkType(a *parser.Attribute, owner string) {
	e := Error{Span: a.Expr.Range(), Key: owner + " type", Message: "the type of " + owner + " is not valid"}
	switch word := hcl.ExprAsKeyword(a.Expr); {
	case word == "list" || word == "map" || !isPlainType(a.Expr):
	case isQuoted(a.Expr):
		e.Help, e.Assumption = "remove the quotes", "the module is run with a Terraform before 0.15"
		v.add(e)
	default:
		if _, _, diags := typeexpr.TypeConstraintWithDefaults(a.Expr); diags.HasErrors() {
			e.Span, e.Help = *diags[0].Subject, diags[0].Detail
			v.add(e)
		}
	}
}

func (v *validator) checkDefault(a *parser.Attribute, block *parser.Block) {
	variable := v.Variables.Find(block.Label())
	if variable.Type == cty.DynamicPseudoType && variable.IsNullable() || variable.Type == cty.String && isQuoted(a.Expr) {
		return
	}
	ev := eval.New(&eval.Shared{})
	var value eval.Value
	ev.Collect(func() { value = ev.Bounded(Constant(ev, a.Expr), a.Range) })
	if !value.IsWhollyKnown() || !partial.IsKnown(string(value.JSON())) {
		return
	}
	e := Error{Span: a.Expr.Range(), Key: title(block) + " default"}
	if _, fits := variable.convert(value); !fits {
		e.Message = fmt.Sprintf("the default of %s does not fit its type, %s", title(block), variable.Type.FriendlyNameForConstraint())
		v.add(e)
	} else if value.IsNull() && !variable.IsNullable() {
		e.Message = "the default of " + title(block) + " is null, but nullable is false"
		v.add(e)
	}
}
