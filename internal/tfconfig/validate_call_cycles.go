package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/eval"
	"tglint/parser"
)

// Two modules may each take an output of the other, as long as no output depends on the argument that it goes into.
// Whether it does is written in the called module, so this cycle is looked for apart from those within one module.

// callFlow is what a module's own code says of the cycles through its calls.
type callFlow struct {
	// suspects are the references that would form a cycle if each output of a call depended on all of its arguments.
	suspects []referenceEdge
	// crossings holds those of them that lead from an output to an argument.
	crossings map[referenceEdge]crossing
}

type crossing struct {
	call             *Call
	output, variable string
}

// CallCycles lists the cycles that run through called modules. called holds the code of those that can be read.
func (m *Module) CallCycles(called map[*Call]*Module) (errors []Error) {
	if len(m.Calls) == 0 {
		return nil
	}
	flow, certain := m.callFlow(), referenceGraph{}
	for _, edge := range flow.suspects {
		c, crosses := flow.crossings[edge]
		if !crosses || called[c.call] != nil && called[c.call].variablesBehind(c.output)[c.variable] {
			certain.add(edge.from, edge.to, edge.span)
		}
	}
	for _, cycle := range certain.cycles() {
		if slices.ContainsFunc(cycle, func(edge referenceEdge) bool { return flow.crossings[edge].call != nil }) {
			errors = append(errors, referenceCycleError(cycle))
		}
	}
	return errors
}

func (d *Declarations) findCallFlow() callFlow {
	var all referenceGraph
	var readOutputs []crossing
	add := func(from string, references []hcl.Traversal) {
		for _, reference := range references {
			if read, isOutput := d.readOutput(reference); isOutput {
				all.add(from, read.outputNode(), reference.SourceRange())
				if !slices.Contains(readOutputs, read) {
					readOutputs = append(readOutputs, read)
				}
			} else if name, _ := d.referred(reference); name != "" {
				all.add(from, name, reference.SourceRange())
			}
		}
	}
	for _, local := range d.Locals {
		add("local."+local.Name, local.Expr.Variables())
	}
	for _, resource := range d.Resources {
		add(resource.Address.String(), argumentReferences(resource.Block))
	}
	for _, call := range d.Calls {
		for _, a := range call.arguments() {
			add(crossing{call: call, variable: a.Name}.variableNode(), a.Expr.Variables())
		}
	}
	flow := callFlow{crossings: map[referenceEdge]crossing{}}
	for _, c := range readOutputs {
		for _, a := range c.call.arguments() {
			c.variable = a.Name
			if _, refersToAny := all.nodes[c.variableNode()]; refersToAny {
				all.add(c.outputNode(), c.variableNode(), c.call.Header)
				flow.crossings[all.edges[len(all.edges)-1]] = c
			}
		}
	}
	flow.suspects = slices.Concat(all.cycles()...)
	return flow
}

func (c crossing) outputNode() string   { return "module." + c.call.Name + ".output." + c.output }
func (c crossing) variableNode() string { return "module." + c.call.Name + ".var." + c.variable }

// readOutput takes a reference such as module.a.id. One to a repeated call is left out, since Terraform's releases differ on it.
func (d *Declarations) readOutput(reference hcl.Traversal) (crossing, bool) {
	name, _ := eval.StepName(reference, 1)
	output, isNamed := eval.StepName(reference, 2)
	call := d.Call(name)
	return crossing{call: call, output: output}, reference.RootName() == "module" && call != nil && isNamed && Repetition(call.Block) == nil
}

// referred returns the address of the local or the resource that a reference names, and a way to its own references.
func (d *Declarations) referred(reference hcl.Traversal) (string, func() []hcl.Traversal) {
	if name, _ := eval.StepName(reference, 1); reference.RootName() == "local" && d.Local(name) != nil {
		return "local." + name, d.Local(name).Expr.Variables
	}
	if address, _ := ReferredResource(reference); d.Resource(address) != nil {
		return address.String(), func() []hcl.Traversal { return argumentReferences(d.Resource(address).Block) }
	}
	return "", nil
}

// argumentReferences leaves out the blocks in which a name may be no reference, or may be one to the resource itself.
func argumentReferences(block *parser.Block) []hcl.Traversal {
	return block.References("lifecycle", "provisioner", "connection")
}

// variablesBehind returns the variables that an output depends on through the module's own locals and resources.
func (d *Declarations) variablesBehind(name string) map[string]bool {
	return d.behindOutputs.Get(name, func() map[string]bool {
		variables, visited := map[string]bool{}, map[string]bool{}
		output := d.Output(name)
		if output == nil {
			return variables
		}
		for queue := argumentReferences(output.Block); len(queue) > 0; queue = queue[1:] {
			if variable, _ := eval.StepName(queue[0], 1); queue[0].RootName() == "var" {
				variables[variable] = true
			} else if address, references := d.referred(queue[0]); address != "" && !visited[address] {
				visited[address], queue = true, append(queue, references()...)
			}
		}
		return variables
	})
}
