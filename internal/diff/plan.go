package diff

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/parser"
)

// indexedPlan is a plan, indexed by address.
type indexedPlan struct {
	*tfeval.Plan
	modules []tfeval.CalledModule
	// code holds each module by its address with no keys.
	code map[string]*tfconfig.Module
	// instances are the managed ones, in the order of the code.
	instances   []*tfeval.ResourceInstance
	dataSources []*tfeval.ResourceInstance
	byAddress   map[string]*tfeval.ResourceInstance
	// unexpanded holds the managed resources and the calls whose instances are not known.
	unexpanded []pattern
	// addresses is nil until hasInstanceIn is asked.
	addresses *index[pattern]
}

// indexPlan takes nil for a module that could not be reached.
func indexPlan(plan *tfeval.Plan) *indexedPlan {
	if plan == nil {
		plan = &tfeval.Plan{Copy: &tfconfig.WorkingCopy{}, Unexpanded: []tfconfig.Address{{}}}
	}
	c := &indexedPlan{Plan: plan, modules: plan.Modules(), code: map[string]*tfconfig.Module{}, byAddress: map[string]*tfeval.ResourceInstance{}}
	for _, m := range c.modules {
		c.code[tfconfig.Address{Module: m.Path}.String()] = m.Module
	}
	for _, instance := range plan.Resources {
		switch instance.Address.Resource.Mode {
		case tfconfig.Data:
			c.dataSources = append(c.dataSources, instance)
		case tfconfig.Managed:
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

// root returns the code of the root module, or nil.
func (plan *indexedPlan) root() *tfconfig.Module { return plan.code[""] }

// block returns the block that stands at an address, keys aside, or nil.
func (plan *indexedPlan) block(address pattern) *parser.Block {
	m, last := plan.moduleAround(address), address.last()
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
func (plan *indexedPlan) moduleAround(address pattern) *tfconfig.Module {
	return plan.code[address[:len(address)-1].withAnyKeys().String()]
}

// header returns the first line of the block at an address, or the zero span.
func (plan *indexedPlan) header(address pattern) diag.Span {
	if block := plan.block(address); block != nil {
		return plan.moduleAround(address).Locate(block.Header)
	}
	return diag.Span{}
}

// outermostMissing returns the start of an address up to the first block that the code lacks, or nil if it has all.
func (plan *indexedPlan) outermostMissing(address pattern) pattern {
	for i := range address {
		if plan.block(address[:i+1]) == nil {
			return address[:i+1]
		}
	}
	return nil
}

// hasInstanceIn reports whether the plan lists an instance at or below an address.
func (plan *indexedPlan) hasInstanceIn(address pattern) bool {
	if plan.addresses == nil {
		plan.addresses = &index[pattern]{}
		for _, instance := range plan.instances {
			at := patternOf(instance.Address)
			plan.addresses.add(at, at)
		}
	}
	return plan.addresses.has(address, address.contains)
}

// mayHide reports whether the plan may have an instance that it does not list.
func (plan *indexedPlan) mayHide(address pattern) bool {
	if slices.ContainsFunc(plan.unexpanded, func(p pattern) bool { return p.contains(address) }) {
		return true
	}
	missing := plan.outermostMissing(address)
	return missing != nil && plan.moduleAround(missing) != nil && plan.isPartlyRead(missing)
}

func (plan *indexedPlan) isPartlyRead(address pattern) bool {
	return !plan.moduleAround(address).IsWhole()
}

func (plan *indexedPlan) preventsDestroy(address pattern) bool {
	isSet, _ := constant(plan.block(address).Block("lifecycle").Attribute("prevent_destroy")).AsBool()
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

// isReferenced reports whether an expression of its module may read a resource.
func (plan *indexedPlan) isReferenced(resource pattern) (isFound bool) {
	m, wanted := plan.moduleAround(resource), resource.last().resource
	for _, f := range m.Files {
		for _, block := range f.Blocks {
			for a := range block.AllAttributes {
				isFound = isFound || slices.ContainsFunc(a.Expr.Variables(), func(reference hcl.Traversal) bool {
					name, _ := eval.StepName(reference, 1)
					return reference.RootName() == wanted.Type && name == wanted.Name
				})
			}
		}
	}
	return isFound || !m.IsWhole()
}
