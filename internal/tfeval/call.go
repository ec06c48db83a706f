package tfeval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// childInstances returns the instances of a called module, none of whose values is evaluated yet. It is nil if the code cannot be read.
func (m *moduleInstance) childInstances(call *tfconfig.Call) []*moduleInstance {
	return onceWithReads(m.evaluation, &m.children, call, nil, func() []*moduleInstance {
		called, scopes := m.calledCode(call), m.expansion(call.Block).scopes
		if called == nil || !m.mayCall(call, len(scopes)) {
			return nil
		}
		children := make([]*moduleInstance, len(scopes))
		for i, s := range scopes {
			children[i] = s.instantiate(call, called)
		}
		return children
	})
}

func (s *scope) instantiate(call *tfconfig.Call, called *code) *moduleInstance {
	address := append(slices.Clip(s.address), tfconfig.CallInstance{Name: call.Name, Key: s.key})
	return &moduleInstance{evaluation: s.evaluation, code: called, address: address, call: call, caller: s}
}

// addCall evaluates all of each instance of a called module.
func (m *moduleInstance) addCall(call *tfconfig.Call) {
	all, children := m.expansion(call.Block), m.childInstances(call)
	isRead := len(children) == len(all.scopes) && (len(children) == 0 || children[0].IsWhole())
	if !isRead || len(all.scopes) == 0 && all.mayHaveInstances() {
		m.result.HasNoResources = false
	}
	if (!isRead || !all.isKnown) && !m.scope().mayNotExist {
		m.plan.Unexpanded = append(m.plan.Unexpanded, tfconfig.Address{Module: append(slices.Clip(m.address), tfconfig.CallInstance{Name: call.Name})})
	}
	for i, s := range all.scopes {
		if children == nil {
			s.body(call.Block, callMetaArguments)
		} else {
			children[i].checkArguments()
			children[i].evaluateAll()
		}
	}
	if len(children) == 0 {
		m.findCodeBelow(call)
	}
}

// checkArguments evaluates all that the call passes, whether or not the module uses it.
func (m *moduleInstance) checkArguments() {
	for _, a := range m.call.Attributes {
		if !slices.Contains(callMetaArguments, a.Name) {
			m.checkArgument(a)
		}
	}
}

// findCodeBelow looks for the modules behind a call that has no instance. `init` needs them all the same.
func (m *moduleInstance) findCodeBelow(call *tfconfig.Call) {
	child := m.anyChild(call)
	if child == nil || child.isSearched {
		return
	}
	child.isSearched = true
	child.addValidationFailures()
	for _, inner := range child.Calls {
		child.findCodeBelow(inner)
	}
}

// callReference resolves a reference that starts at a module block. As in Terraform, one that names an output waits
// for that alone, so two modules may each take an output of the other.
func (m *moduleInstance) callReference(call *tfconfig.Call, reference hcl.Traversal) (eval.Value, int) {
	all, children := m.expansion(call.Block), m.childInstances(call)
	if len(children) != len(all.scopes) {
		return all.join(func(i int) eval.Value { return all.scopes[i].unreadCall(call) }), 2
	}
	if child, steps := selectedInstance(all, children, reference); child != nil {
		if name, _ := eval.StepName(reference, steps); child.Output(name) != nil {
			return child.output(child.Output(name)).With(all.cause.Control()), steps + 1
		}
	}
	return onceWithReads(m.evaluation, &m.references, blockPart{block: call.Block}, unknown, func() eval.Value {
		return all.join(func(i int) eval.Value { return children[i].outputs() })
	}), 2
}

// selectedInstance returns the instance that a reference picks by a literal key, and the steps that this takes.
func selectedInstance(all expansion, children []*moduleInstance, reference hcl.Traversal) (*moduleInstance, int) {
	var key tfconfig.InstanceKey
	steps := 2
	if all.argument == "count" || all.argument == "for_each" {
		key, steps = tfconfig.KeyAt(reference, 2), 3
	}
	i := slices.IndexFunc(children, func(child *moduleInstance) bool { return child.caller.key == key })
	if i < 0 || !all.isKnown {
		return nil, 0
	}
	return children[i], steps
}

func (m *moduleInstance) outputs() eval.Value {
	outputs := make(map[string]eval.Value, len(m.Outputs))
	for _, output := range m.Outputs {
		outputs[output.Name] = m.output(output)
	}
	if !m.IsWhole() || m.mayGainFiles {
		return eval.OpenObject(outputs, m.unreadOutputs()).Identified(eval.IdentityOf(tfconfig.Address{Module: m.address}.String()))
	}
	return eval.Object(outputs)
}

// unreadCall stands for the outputs of a module whose code cannot be read.
func (s *scope) unreadCall(call *tfconfig.Call) eval.Value {
	address := tfconfig.Address{Module: append(slices.Clip(s.address), tfconfig.CallInstance{Name: call.Name, Key: s.key})}
	return eval.OpenObject(nil, s.unreadOutputs()).Identified(eval.IdentityOf(address.String()))
}
