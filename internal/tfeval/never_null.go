package tfeval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// Terraform leaves a null output out of the state. This file proves from the code that an output is never null,
// whatever TF_VAR_ variables are set and however many instances a block has. An expression that fails is not null.

// nullCheck is the scope of one module within the proof.
type nullCheck struct {
	*moduleInstance
	// outer is the check of the calling module, or nil.
	outer *nullCheck
	// proved holds the answer for each attribute. It is false while that is worked out, which ends a cycle.
	proved memo[*parser.Attribute, bool]
	inner  memo[*tfconfig.Call, *nullCheck]
}

func (m *moduleInstance) neverNullOutputs() (names []string) {
	check := &nullCheck{moduleInstance: m}
	for _, output := range m.Outputs {
		if check.output(output.Name) {
			names = append(names, output.Name)
		}
	}
	return names
}

func (c *nullCheck) output(name string) bool {
	return c.Output(name) != nil && c.attribute(c.Output(name).Attribute("value"))
}

func (c *nullCheck) attribute(a *parser.Attribute) bool {
	if a == nil || !c.ev.Spend(1, a.Range) {
		return false
	}
	return once(&c.proved, a, false, func() bool { return c.isNeverNull(a.Expr) })
}

func (c *nullCheck) isNeverNull(expr hclsyntax.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.ForExpr,
		*hclsyntax.SplatExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return true
	case *hclsyntax.LiteralValueExpr:
		return !e.Val.IsNull()
	case *hclsyntax.ParenthesesExpr:
		return c.isNeverNull(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return c.isNeverNull(e.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return c.isNeverNull(e.TrueResult) && c.isNeverNull(e.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		return c.function(e)
	case *hclsyntax.ScopeTraversalExpr:
		return c.reference(e.Traversal)
	}
	return false
}

var (
	// neverNullFunctions give a value or fail.
	neverNullFunctions = strings.Fields(`abs abspath alltrue anytrue base64decode base64encode base64sha256 basename can ceil chomp
		chunklist cidrhost cidrnetmask cidrsubnet cidrsubnets coalesce coalescelist compact concat contains dirname distinct file
		filebase64 flatten floor format formatdate formatlist join jsonencode keys length lower max md5 merge min range regexall
		replace reverse setintersection setproduct setsubtract setunion sha1 sha256 slice sort split substr sum timestamp title
		trim trimprefix trimspace trimsuffix upper uuid values yamlencode zipmap`)
	// passingFunctions give one of their arguments, so they are null only if that is.
	passingFunctions = strings.Fields("try sensitive nonsensitive tobool tolist tomap tonumber toset tostring")
)

func (c *nullCheck) function(call *hclsyntax.FunctionCallExpr) bool {
	if slices.Contains(passingFunctions, call.Name) && !call.ExpandFinal {
		return !slices.ContainsFunc(call.Args, func(arg hclsyntax.Expression) bool { return !c.isNeverNull(arg) })
	}
	return slices.Contains(neverNullFunctions, call.Name)
}

func (c *nullCheck) reference(steps hcl.Traversal) bool {
	name, _ := eval.StepName(steps, 1)
	switch steps.RootName() {
	case "var":
		return len(steps) == 2 && c.variable(name)
	case "local":
		return len(steps) == 2 && c.attribute(c.Local(name))
	case "module":
		call := c.Call(name)
		return call != nil && isInstanceOr(call.Block, steps[2:], func(output string) bool { return c.child(call) != nil && c.child(call).output(output) })
	}
	address, length := tfconfig.ReferredResource(steps)
	resource := c.Resource(address)
	return resource != nil && isInstanceOr(resource.Block, steps[length:], func(attribute string) bool {
		isInput := address.Type == "terraform_data" && attribute == "output"
		return attribute == "id" || attribute == "arn" || isInput && c.attribute(resource.Attribute("input"))
	})
}

// isInstanceOr takes the steps after the address of a resource or a call. They name the block itself, or an attribute that must pass a test.
func isInstanceOr(block *parser.Block, steps hcl.Traversal, isNeverNull func(attribute string) bool) bool {
	repetition := tfconfig.Repetition(block)
	hasEnabled := repetition != nil && repetition.Name == "enabled"
	if len(steps) == 0 {
		return !hasEnabled
	}
	if repetition != nil && !hasEnabled {
		steps = steps[1:] // The key of an instance.
	}
	attribute, _ := eval.StepName(steps, 0)
	return len(steps) == 1 && isNeverNull(attribute)
}

func (c *nullCheck) child(call *tfconfig.Call) *nullCheck {
	return once(&c.inner, call, nil, func() *nullCheck {
		called := c.calledCode(call)
		if called == nil {
			return nil
		}
		return &nullCheck{moduleInstance: c.scope().instantiate(call, called), outer: c}
	})
}

func (c *nullCheck) variable(name string) bool {
	declared := c.Variables.Find(name)
	switch {
	case declared == nil:
		return false
	case !declared.IsNullable():
		return true
	case c.outer == nil:
		return c.rootVariable(declared)
	case c.call.Attribute(name) != nil:
		return c.outer.attribute(c.call.Attribute(name))
	}
	return declared.Value(c.ev, eval.Null, false).IsNeverNull()
}

// rootVariable allows for TF_VAR_x=null, which is the text "null" for a primitive or untyped variable, and null for any other.
func (c *nullCheck) rootVariable(declared *tfconfig.Variable) bool {
	if declared.Typed && !declared.Type.IsPrimitiveType() {
		return false
	}
	value, isGiven := c.argument(declared)
	if !isGiven {
		areInputsFixed := !c.Inputs.OwnProvenance().Has(eval.RunDependent)
		return areInputsFixed && (declared.IsRequired() || declared.Value(c.ev, eval.Null, false).IsNeverNull())
	}
	return value.IsKnown() && !value.IsNull() && !value.Provenance().Has(eval.RunDependent)
}
