package module

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/parser"
)

// Terraform leaves a null output out of the state. This file proves from the code that an output is never null,
// whatever TF_VAR_ variables are set and however many instances a block has. An expression that fails is not null.

// nullCheck is the scope of one module within the proof.
type nullCheck struct {
	ev     *eval.Evaluator
	module *instance
	// caller and call are nil for the root module.
	caller *nullCheck
	call   *parser.Block
	// proved holds the answer for each attribute. It is false while that is worked out, which ends a cycle.
	proved   map[*parser.Attribute]bool
	children map[*parser.Block]*nullCheck
}

func (in *instance) neverNullOutputs(ev *eval.Evaluator) (names []string) {
	check := &nullCheck{ev: ev, module: in}
	for _, name := range in.result.OutputNames() {
		if check.output(name) {
			names = append(names, name)
		}
	}
	return names
}

func (c *nullCheck) output(name string) bool {
	var value *parser.Attribute
	for _, f := range c.module.files {
		for _, block := range f.outputsByName[name] {
			value = cmp.Or(block.Attribute("value"), value)
		}
	}
	return c.attribute(value)
}

func (c *nullCheck) attribute(a *parser.Attribute) bool {
	if a == nil || !c.ev.Spend(1, a.Range) {
		return false
	}
	if _, isSeen := c.proved[a]; !isSeen {
		put(&c.proved, a, false)
		c.proved[a] = c.isNeverNull(a.Expr)
	}
	return c.proved[a]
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
		var local *parser.Attribute
		for _, f := range c.module.files {
			local = cmp.Or(f.locals[name], local)
		}
		return len(steps) == 2 && c.attribute(local)
	}
	address, rest := steps.RootName()+"."+name, steps[min(2, len(steps)):]
	if dataName, isNamed := eval.StepName(rest, 0); isNamed && steps.RootName() == "data" {
		address, rest = address+"."+dataName, rest[1:]
	}
	return c.block(address, rest)
}

// block takes the steps after the address of a resource, a data source or a module call.
func (c *nullCheck) block(address string, steps hcl.Traversal) bool {
	declared, isDeclared := c.module.declaration(address)
	hasEnabled := declared.repeat != nil && declared.repeat.Name == "enabled"
	if !isDeclared || len(steps) == 0 {
		return isDeclared && !hasEnabled
	}
	if declared.repeat != nil && !hasEnabled {
		steps = steps[1:] // The key of an instance.
	}
	attribute, _ := eval.StepName(steps, 0)
	if len(steps) != 1 {
		return false
	}
	if name, isCall := strings.CutPrefix(address, "module."); isCall {
		child := c.child(name)
		return child != nil && child.output(attribute)
	}
	return attribute == "id" || attribute == "arn" || attribute == "output" && c.attribute(declared.input)
}

func (c *nullCheck) child(name string) *nullCheck {
	call := c.module.callNamed(name)
	if call != nil && c.children[call] == nil {
		if called := c.module.called(c.ev, call); called != nil {
			put(&c.children, call, &nullCheck{ev: c.ev, module: called, caller: c, call: call})
		}
	}
	return c.children[call]
}

func (c *nullCheck) variable(name string) bool {
	declared := c.module.variables.find(name)
	switch {
	case declared == nil:
		return false
	case declared.nonNullable:
		return true
	case c.caller == nil:
		return c.rootVariable(declared)
	case c.call.Attribute(name) != nil:
		return c.caller.attribute(c.call.Attribute(name))
	}
	return declared.defaultValue != nil && c.isNeverNull(declared.defaultValue)
}

// rootVariable allows for TF_VAR_x=null, which is the text "null" for a primitive or untyped variable, and null for any other.
func (c *nullCheck) rootVariable(declared *Variable) bool {
	if declared.Typed && !declared.Type.IsPrimitiveType() {
		return false
	}
	value, isGiven := c.module.arguments(declared.Name)
	if !isGiven {
		areInputsFixed := !c.module.unit.Inputs.OwnProvenance().Has(eval.RunDependent)
		return areInputsFixed && (declared.defaultValue == nil || c.isNeverNull(declared.defaultValue))
	}
	return value.Raw.IsKnown() && !value.Raw.IsNull() && !value.Provenance().Has(eval.RunDependent)
}
