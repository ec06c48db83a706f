package tfeval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// moduleInstance is a module with values for its variables. Each of its values is worked out once, on demand.
type moduleInstance struct {
	*evaluation
	*code
	address []tfconfig.CallInstance
	// call is the module block, and caller the scope of its arguments. Both are nil in the root module.
	call   *tfconfig.Call
	caller *scope

	plain      *scope
	variables  memo[*tfconfig.Variable, withReads[eval.Value]]
	attributes memo[*parser.Attribute, withReads[eval.Value]]
	expansions memo[*parser.Block, withReads[expansion]]
	resources  memo[*tfconfig.Resource, withReads[[]*resourceScope]]
	children   memo[*tfconfig.Call, withReads[[]*moduleInstance]]
	// references holds the value of a reference to a resource or a call.
	references memo[blockPart, withReads[eval.Value]]
}

// scope returns the scope of the expressions that stand in no repeated block.
func (m *moduleInstance) scope() *scope {
	if m.plain == nil {
		m.plain = &scope{moduleInstance: m}
		if m.caller != nil {
			m.plain.instanceID = m.caller.instanceID.Join(eval.IdentityOf(m.call.Name))
			m.plain.mayNotExist, m.plain.hasSecretKey = m.caller.mayNotExist, m.caller.hasSecretKey
		}
	}
	return m.plain
}

func (m *moduleInstance) addressOf(resource tfconfig.ResourceAddress, key tfconfig.InstanceKey) tfconfig.Address {
	return tfconfig.Address{Module: m.address, Resource: resource, Key: key}
}

// evaluateAll evaluates what a plan does.
func (m *moduleInstance) evaluateAll() { m.evaluateBlocks(m.allBlocks()) }

// evaluateBlocks is evaluateAll with only some of the blocks. The outputs come first, since other units need them if the steps run out.
func (m *moduleInstance) evaluateBlocks(some blocks) {
	m.addValidationFailures()
	if m.call == nil {
		m.result.outputs = slices.Grow(m.result.outputs, len(some.outputs))
	}
	for _, output := range some.outputs {
		m.addOutput(output)
	}
	m.checkVariables()
	if m.call == nil {
		m.result.Backend = m.backend()
	}
	for _, local := range some.locals {
		m.local(local)
	}
	for _, provider := range m.Providers {
		m.addProvider(provider)
	}
	for _, resource := range some.resources {
		m.addResource(resource)
	}
	for _, call := range m.Calls {
		m.addCall(call)
	}
	m.addStateChanges()
}

func (m *moduleInstance) variable(declared *tfconfig.Variable) eval.Value {
	return onceWithReads(m.evaluation, &m.variables, declared, unknown, func() eval.Value {
		return m.scope().shared(&declared.Span, func() (v eval.Value, problems []eval.Problem) {
			problems = m.collect(func() { v = m.evaluateVariable(declared) })
			return v, problems
		})
	})
}

func (m *moduleInstance) evaluateVariable(declared *tfconfig.Variable) eval.Value {
	given, isGiven := m.argument(declared)
	v := declared.Value(m.ev, given, isGiven)
	if m.HasSecretDefault(declared) {
		v = v.Flagged(eval.Secret)
	}
	if m.call != nil {
		return v
	}
	m.reads.add(readOfVariable(declared.Index))
	return m.blame.marked(declared.Name, v, isGiven)
}

// argument returns what a variable is given. If that is nothing, the value still says why not.
func (m *moduleInstance) argument(declared *tfconfig.Variable) (eval.Value, bool) {
	if m.isValidating {
		return unknown, true
	}
	if m.call == nil {
		return m.given.valueOf(m.ev, declared)
	}
	if a := m.call.Attribute(declared.Name); a != nil && !slices.Contains(callMetaArguments, a.Name) {
		return m.callArgument(a), true
	}
	return eval.Null, false
}

func (m *moduleInstance) callArgument(a *parser.Attribute) eval.Value {
	return onceWithReads(m.evaluation, &m.attributes, a, unknown, func() eval.Value { return m.caller.attribute(a) })
}

func (m *moduleInstance) local(a *parser.Attribute) eval.Value {
	return onceWithReads(m.evaluation, &m.attributes, a, unknown, func() eval.Value { return m.scope().attribute(a) })
}

func (m *moduleInstance) output(declared *tfconfig.Output) eval.Value {
	value := m.local(declared.Attribute("value"))
	if declared.Sensitive {
		return value.Flagged(eval.Secret | eval.Sensitive)
	}
	return value
}

func (m *moduleInstance) addOutput(declared *tfconfig.Output) {
	if value := m.output(declared); m.call == nil {
		m.storeOutput(declared, value)
	}
	m.scope().checkConditions(declared.Block, "precondition")
}

func (m *moduleInstance) storeOutput(declared *tfconfig.Output, value eval.Value) {
	output := Output{Name: declared.Name, Span: m.Locate(declared.Header)}
	m.noteWholeStates(value, output.Span)
	m.noteComputed(value)
	m.checkSensitivity(declared, value)
	m.collect(func() { output.Value = m.ev.Bounded(value, output.Span).Detached() })
	if a := declared.Attribute("value"); a != nil {
		_, output.Literal = a.Expr.(*hclsyntax.ObjectConsExpr)
	}
	m.result.outputs = append(m.result.outputs, output)
}

func (m *moduleInstance) addProvider(block *parser.Block) {
	all := m.expansion(block)
	for _, s := range all.scopes {
		arguments := s.body(block, providerMetaArguments)
		m.noteComputed(arguments)
		alias, _ := s.attribute(block.Attribute("alias")).AsString()
		m.plan.Providers = append(m.plan.Providers, Provider{Name: block.Label(), Alias: alias, Arguments: arguments})
	}
}

// unusedInputs lists the inputs from other units for whose variables nothing has asked.
func (m *moduleInstance) unusedInputs() (names []string) {
	if len(m.Inputs.Provenance().Taints()) == 0 || len(m.plan.Limits) > 0 {
		return nil
	}
	for name, input := range m.Inputs.EachAttribute {
		declared := m.Variables.Find(name)
		if _, isUsed := m.variables[declared]; declared != nil && !isUsed && len(input.Provenance().Taints()) > 0 {
			names = append(names, name)
		}
	}
	return names
}
