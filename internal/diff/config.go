package diff

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/parser"
)

// config is a plan, indexed by address.
type config struct {
	*tfeval.Plan
	modules []tfeval.CalledModule
	// code holds each module by its address with no keys.
	code map[string]*tfconfig.Module
	// instances are the managed ones, in the order of the code.
	instances []*tfeval.ResourceInstance
	byAddress map[string]*tfeval.ResourceInstance
	// unexpanded holds the managed resources and the calls whose instances are not known.
	unexpanded []pattern
}

// newConfig takes nil for a module that could not be reached.
func newConfig(plan *tfeval.Plan) *config {
	if plan == nil {
		plan = &tfeval.Plan{Copy: &tfconfig.WorkingCopy{}, Unexpanded: []tfconfig.Address{{}}}
	}
	c := &config{Plan: plan, modules: plan.Modules(), code: map[string]*tfconfig.Module{}, byAddress: map[string]*tfeval.ResourceInstance{}}
	for _, m := range c.modules {
		c.code[tfconfig.Address{Module: m.Path}.String()] = m.Module
	}
	for _, instance := range plan.Resources {
		if instance.Address.Resource.Mode == tfconfig.Managed {
			c.instances = append(c.instances, instance)
			c.byAddress[instance.Address.String()] = instance
		}
	}
	for _, address := range plan.Unexpanded {
		if address.IsModule() || address.Resource.Mode == tfconfig.Managed {
			c.unexpanded = append(c.unexpanded, patternOf(address).withAnyLastKey())
		}
	}
	return c
}

// block returns the block that stands at an address, keys aside, or nil.
func (c *config) block(address pattern) *parser.Block {
	m, last := c.moduleAround(address), address.last()
	switch {
	case m == nil:
	case last.call != "" && m.Call(last.call) != nil:
		return m.Call(last.call).Block
	case last.call == "" && m.Resource(last.resource) != nil:
		return m.Resource(last.resource).Block
	}
	return nil
}

// moduleAround returns the code that would hold the block at an address, or nil.
func (c *config) moduleAround(address pattern) *tfconfig.Module {
	return c.code[address[:len(address)-1].withAnyKeys().String()]
}

// header returns the first line of the block at an address, or the zero span.
func (c *config) header(address pattern) diag.Span {
	if block := c.block(address); block != nil {
		return c.moduleAround(address).Locate(block.Header)
	}
	return diag.Span{}
}

// outermostMissing returns the start of an address up to the first block that the code lacks, or nil if it has all.
func (c *config) outermostMissing(address pattern) pattern {
	for i := range address {
		if c.block(address[:i+1]) == nil {
			return address[:i+1]
		}
	}
	return nil
}

// mayHide reports whether the plan may have an instance that it does not list.
func (c *config) mayHide(address pattern) bool {
	if slices.ContainsFunc(c.unexpanded, func(p pattern) bool { return p.contains(address) }) {
		return true
	}
	missing := c.outermostMissing(address)
	return missing != nil && c.moduleAround(missing) != nil && c.isPartlyRead(missing)
}

func (c *config) isPartlyRead(address pattern) bool { return !c.moduleAround(address).IsWhole() }

func (c *config) preventsDestroy(address pattern) bool {
	isSet, _ := constant(c.block(address).Block("lifecycle").Attribute("prevent_destroy")).AsBool()
	return isSet
}

// constant returns the value of an argument that may refer to nothing. It is null if the argument is absent.
func constant(a *parser.Attribute) eval.Value {
	if a == nil {
		return eval.Null
	}
	v, ev := eval.Of(cty.DynamicVal), eval.New(&eval.Shared{})
	ev.Collect(func() { v = tfconfig.Constant(ev, a.Expr) })
	return v
}
