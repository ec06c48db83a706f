package tfeval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// resourceIn is a resource of one module instance.
type resourceIn struct {
	module   *moduleInstance
	resource *tfconfig.Resource
}

// dependencies gathers the resources that Terraform orders before something. Like its graph, it follows references, not values.
type dependencies struct {
	resources []resourceIn
	// isTransitive also takes what those resources depend on, and follows locals and variables.
	isTransitive bool
	// stopsAtCalls leaves out called modules. Otherwise, a reference to one output counts for all of the module.
	stopsAtCalls bool
	// isIncomplete is set if there may be more.
	isIncomplete bool
	visited      map[visit]bool
}

type visit struct {
	module    *moduleInstance
	block     *parser.Block
	attribute *parser.Attribute
}

func (d *dependencies) isFirst(v visit) bool {
	if d.visited == nil {
		d.visited = map[visit]bool{}
	}
	isFirst := !d.visited[v]
	d.visited[v] = true
	return isFirst
}

// mayDependOn reports whether Terraform may order a resource before a block.
func (m *moduleInstance) mayDependOn(block *parser.Block, other *resourceScope) bool {
	d := &dependencies{isTransitive: true}
	d.addBlock(m, block)
	// The graph is one of blocks, so any instance of the module counts.
	return slices.ContainsFunc(d.resources, func(r resourceIn) bool { return r.resource.Block == other.Block })
}

// addBlock takes all that a block refers to, and all that the calls around it wait for.
func (d *dependencies) addBlock(m *moduleInstance, block *parser.Block) {
	for _, reference := range block.References() {
		d.addReference(m, reference)
	}
	for ; m.call != nil; m = m.caller.moduleInstance {
		d.addAttribute(m.caller.moduleInstance, m.call.Attribute("depends_on"))
		d.addAttribute(m.caller.moduleInstance, tfconfig.Repetition(m.call.Block))
	}
}

func (d *dependencies) addAttribute(m *moduleInstance, a *parser.Attribute) {
	if a == nil || !d.isFirst(visit{module: m, attribute: a}) {
		return
	}
	for _, reference := range a.Expr.Variables() {
		d.addReference(m, reference)
	}
}

func (d *dependencies) addReference(m *moduleInstance, reference hcl.Traversal) {
	name, _ := eval.StepName(reference, 1)
	address, _ := tfconfig.ReferredResource(reference)
	switch root := reference.RootName(); {
	case root == "local":
		d.addAttribute(m, m.Local(name))
	case root == "var" && m.call != nil:
		d.addAttribute(m.caller.moduleInstance, m.call.Attribute(name))
	case root == "module" && d.stopsAtCalls:
		d.isIncomplete = true
	case root == "module" && m.Call(name) != nil:
		d.addCall(m, m.Call(name))
	case m.Resource(address) != nil:
		d.addResource(m, m.Resource(address))
	}
}

func (d *dependencies) addResource(m *moduleInstance, resource *tfconfig.Resource) {
	if !d.isFirst(visit{module: m, block: resource.Block}) {
		return
	}
	d.resources = append(d.resources, resourceIn{m, resource})
	if d.isTransitive {
		d.addBlock(m, resource.Block)
	}
}

// addCall takes all the resources of a called module.
func (d *dependencies) addCall(m *moduleInstance, call *tfconfig.Call) {
	if !d.isFirst(visit{module: m, block: call.Block}) {
		return
	}
	if d.isTransitive {
		d.addBlock(m, call.Block)
	}
	all, children := m.expansion(call.Block), m.childInstances(call)
	d.isIncomplete = d.isIncomplete || !all.isKnown || len(children) != len(all.scopes)
	for _, child := range children {
		d.isIncomplete = d.isIncomplete || !child.IsWhole()
		for _, resource := range child.Resources {
			d.addResource(child, resource)
		}
		for _, inner := range child.Calls {
			d.addCall(child, inner)
		}
	}
}

// addDependsOn takes the resources and the whole modules that a block's depends_on names.
func (d *dependencies) addDependsOn(m *moduleInstance, block *parser.Block) {
	a := block.Attribute("depends_on")
	if a == nil {
		return
	}
	for _, reference := range a.Expr.Variables() {
		name, _ := eval.StepName(reference, 1)
		address, _ := tfconfig.ReferredResource(reference)
		switch call := m.Call(name); {
		case m.Resource(address) != nil:
			d.addResource(m, m.Resource(address))
		case reference.RootName() == "module" && call != nil && len(reference) == 2:
			d.addCall(m, call)
			d.isIncomplete = d.isIncomplete || len(call.References()) > 0 // What the module waits for counts too.
		default:
			d.isIncomplete = true
		}
	}
}
