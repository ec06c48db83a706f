package tfeval

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// CalledModule is the code of the root module or behind one module block, however many instances that has.
type CalledModule struct {
	// Path holds the names of the calls that lead to it, with no keys.
	Path []tfconfig.CallInstance
	*tfconfig.Module
}

// Modules lists the code that could be read, each module before those that it calls.
func (p *Plan) Modules() (modules []CalledModule) {
	var visit func(m *moduleInstance, path []tfconfig.CallInstance)
	visit = func(m *moduleInstance, path []tfconfig.CallInstance) {
		modules = append(modules, CalledModule{path, m.Module})
		for _, call := range m.Calls {
			if child := m.anyChild(call); child != nil && len(modules) < limit.ModuleInstances {
				visit(child, append(slices.Clip(path), tfconfig.CallInstance{Name: call.Name}))
			}
		}
	}
	if p.root != nil {
		visit(p.root, nil)
	}
	return modules
}

// anyChild returns one instance of a called module, or a stand-in if it has none. It is nil if the code cannot be read.
func (m *moduleInstance) anyChild(call *tfconfig.Call) *moduleInstance {
	if children := m.children.peek(call).value; len(children) > 0 {
		return children[0]
	}
	called := m.calledCode(call)
	if called == nil {
		return nil
	}
	absent := *m.scope()
	absent.mayNotExist = true
	return absent.instantiate(call, called)
}

// instanceAt returns the instance of a module that has exactly these keys, or nil.
func (p *Plan) instanceAt(path []tfconfig.CallInstance) *moduleInstance {
	m := p.root
	for _, step := range path {
		if m == nil {
			return nil
		}
		children := m.children.peek(m.Module.Call(step.Name)).value
		i := slices.IndexFunc(children, func(child *moduleInstance) bool { return child.caller.key == step.Key })
		if i < 0 {
			return nil
		}
		m = children[i]
	}
	return m
}

// blockAt returns the resource or module block that an address ends at, and the instance of the module that holds it.
func (p *Plan) blockAt(address tfconfig.Address) (*moduleInstance, *parser.Block) {
	if !address.IsModule() {
		if m := p.instanceAt(address.Module); m != nil && m.Resource(address.Resource) != nil {
			return m, m.Resource(address.Resource).Block
		}
	} else if last := len(address.Module) - 1; last >= 0 {
		if m := p.instanceAt(address.Module[:last]); m != nil && m.Call(address.Module[last].Name) != nil {
			return m, m.Call(address.Module[last].Name).Block
		}
	}
	return nil, nil
}

// Repetition returns the value of count, for_each or enabled in the block that an address ends at, if it has one.
func (p *Plan) Repetition(address tfconfig.Address) (eval.Value, bool) {
	m, block := p.blockAt(address)
	if block == nil || tfconfig.Repetition(block) == nil {
		return eval.Value{}, false
	}
	return m.expansion(block).value, true
}

// Definition returns all that decides the instances of an Unexpanded block, as an object, so that two plans can be compared
// on it. That is its arguments, its repetition and, for a module whose code is read, the same for each block there.
func (p *Plan) Definition(address tfconfig.Address) eval.Value {
	m, block := p.blockAt(address)
	switch {
	case block == nil:
		return unknown
	case address.IsModule():
		return m.callDefinition(m.Call(block.Label()))
	}
	return m.resourceDefinition(m.Resource(address.Resource))
}

func (m *moduleInstance) resourceDefinition(resource *tfconfig.Resource) eval.Value {
	var instances []eval.Value
	for _, instance := range m.resourceInstances(resource) {
		instances = append(instances, instance.Arguments)
	}
	return m.expansion(resource.Block).definition(instances)
}

func (m *moduleInstance) callDefinition(call *tfconfig.Call) eval.Value {
	all, children := m.expansion(call.Block), m.childInstances(call)
	instances := make([]eval.Value, len(all.scopes))
	for i, s := range all.scopes {
		parts := map[string]eval.Value{}
		for _, a := range call.Attributes {
			if a.Name == "source" || a.Name == "version" || !slices.Contains(callMetaArguments, a.Name) {
				parts[a.Name] = s.attribute(a)
			}
		}
		if children != nil {
			children[i].addDefinitions(parts)
		}
		instances[i] = eval.Object(parts)
	}
	return all.definition(instances)
}

func (m *moduleInstance) addDefinitions(parts map[string]eval.Value) {
	for _, resource := range m.Resources {
		parts[resource.Address.String()] = m.resourceDefinition(resource)
	}
	for _, call := range m.Calls {
		parts["module."+call.Name] = m.callDefinition(call)
	}
}

func (all expansion) definition(instances []eval.Value) eval.Value {
	parts := map[string]eval.Value{"instances": eval.Tuple(instances)}
	if len(instances) == 1 && instances[0].IsKnown() && instances[0].Len() > 0 {
		parts = instances[0].Attributes()
	}
	if all.argument != "" {
		parts[all.argument] = all.value
	}
	return eval.Object(parts)
}
