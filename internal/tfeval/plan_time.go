package tfeval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// An evaluation gives each value as it is after the apply. This file adds a second one, which gives it as a plan sees it.
// That one is lazy, and is asked only about what the first has shown to be in question.

// planTime is what sets an evaluation at plan time apart.
type planTime struct {
	// exists reports whether the state holds an instance already. It is nil if there is no state.
	exists    func(tfconfig.Address) bool
	origins   memo[blockIn, *eval.Origin]
	readTimes memo[*resourceScope, withReads[readTime]]
	// imported holds the resources that an import block brings in, by their address without keys.
	imported map[string]bool
}

// blockIn is a block of one module instance.
type blockIn struct {
	module *moduleInstance
	block  *parser.Block
}

// atPlanTime returns the root module of a new evaluation at plan time. It shares the code that has been loaded.
func (e *evaluation) atPlanTime(exists func(tfconfig.Address) bool) *moduleInstance {
	root := e.plan.root
	planned := &evaluation{
		Request: e.Request, copy: e.copy, given: e.given, called: e.called, ev: eval.New(e.Shared),
		result: &RootModule{OptionalFields: &OptionalFields{}}, plan: &Plan{Copy: e.copy},
		planTime: &planTime{exists: exists, imported: importedResources(root.Module)},
	}
	if exists == nil {
		planned.sharing = e.sharing.atPlanTime()
	}
	planned.ev.IsTerraform, planned.ev.IsPlanning = true, true
	planned.plan.root = &moduleInstance{evaluation: planned, code: root.code}
	return planned.plan.root
}

func importedResources(root *tfconfig.Module) map[string]bool {
	imported := map[string]bool{}
	for _, block := range root.Imports {
		if to := block.Attribute("to"); to != nil {
			address, _ := tfconfig.ParseAddress(to.Expr, func(hclsyntax.Expression) cty.Value { return cty.Zero })
			imported[withoutKeys(address).String()] = true
		}
	}
	return imported
}

func withoutKeys(address tfconfig.Address) tfconfig.Address {
	address.Module, address.Key = slices.Clone(address.Module), tfconfig.InstanceKey{}
	for i := range address.Module {
		address.Module[i].Key = tfconfig.InstanceKey{}
	}
	return address
}

// in returns the same module instance in another evaluation, or nil if it does not surely exist there.
func (m *moduleInstance) in(root *moduleInstance) *moduleInstance {
	if m.call == nil {
		return root
	}
	parent := m.caller.in(root)
	if parent == nil {
		return nil
	}
	for _, child := range parent.childInstances(m.call) {
		if child.caller.key == m.caller.key && !child.caller.mayNotExist {
			return child
		}
	}
	return nil
}

// instanceIn is moduleInstance.in for an instance of a resource.
func (r *resourceScope) instanceIn(root *moduleInstance) *resourceScope {
	m := r.in(root)
	if m == nil {
		return nil
	}
	for _, instance := range m.resourceInstances(m.Resource(r.Address.Resource)) {
		if instance.key == r.key && !instance.mayNotExist {
			return instance
		}
	}
	return nil
}

// isNew reports whether the apply surely creates an instance of a managed resource.
func (p *planTime) isNew(address tfconfig.Address) bool {
	isThere := p.exists != nil && p.exists(address) || len(p.imported) > 0 && p.imported[withoutKeys(address).String()]
	return address.Resource.Mode == tfconfig.Managed && !isThere
}

// nameOf returns the address of a resource's block, with no key that may hold a secret.
func (m *moduleInstance) nameOf(resource tfconfig.ResourceAddress) string {
	address := m.addressOf(resource, tfconfig.InstanceKey{})
	if m.scope().hasSecretKey {
		address = withoutKeys(address)
	}
	return address.String()
}

func (m *moduleInstance) asAwaited(resource *tfconfig.Resource) eval.Awaited {
	return eval.Awaited{Name: m.nameOf(resource.Address), Span: m.Locate(resource.Header), IsResource: resource.Address.Mode == tfconfig.Managed}
}

func (r *resourceScope) awaited() eval.Awaited { return r.asAwaited(r.Resource(r.Address.Resource)) }

// origin returns the one origin of all that the instances of a block leave unknown.
func (r *resourceScope) origin(waitsFor []eval.Awaited) *eval.Origin {
	return once(&r.planTime.origins, blockIn{r.moduleInstance, r.Block}, nil, func() *eval.Origin {
		awaited := r.awaited()
		awaited.WaitsFor = waitsFor
		return originOf(awaited)
	})
}

func originOf(awaited eval.Awaited) *eval.Origin {
	return &eval.Origin{Span: awaited.Span, Text: awaited.Name, Undecided: true, Awaited: &awaited}
}

func awaitedIn(origins []*eval.Origin) (awaited []eval.Awaited) {
	for _, origin := range origins {
		awaited = appendAwaited(awaited, *origin.Awaited)
	}
	return awaited
}

func appendAwaited(list []eval.Awaited, more ...eval.Awaited) []eval.Awaited {
	for _, awaited := range more {
		if !slices.ContainsFunc(list, func(other eval.Awaited) bool { return other.Name == awaited.Name }) {
			list = append(list, awaited)
		}
	}
	return list
}

var (
	unknownText  = cty.UnknownVal(cty.String)
	presentText  = unknownText.RefineNotNull()
	mayBeUnknown = eval.Provenance{Flags: eval.FromApply}
)

// plannedValue returns the instance as a reference sees it in the plan.
func (r *resourceScope) plannedValue() eval.Value {
	var arguments eval.Value
	r.collect(func() { arguments = r.ev.Bounded(r.Arguments, r.Block.Header) })
	switch isNew := r.planTime.isNew(r.Address); {
	case r.mayNotExist || !arguments.IsKnown() || r.Address.Resource.Mode == tfconfig.Ephemeral:
		return eval.OpenObject(nil, mayBeUnknown)
	case isNew && r.Address.Resource.Type == "terraform_data":
		return r.newTerraformData(arguments)
	case isNew:
		return r.newResource(arguments)
	case r.Address.Resource.Mode == tfconfig.Managed:
		return r.appliedValue()
	}
	switch when := r.readTime(); {
	case when.isAtPlan:
		return r.appliedValue()
	case when.isDeferred():
		return eval.OpenObject(configured(arguments), mayBeUnknown).OthersAfterApply(r.origin(when.waitsFor))
	}
	return eval.OpenObject(configured(arguments), mayBeUnknown)
}

// configured returns the attributes that a block sets. Each is as known as its expression, unless the provider may change it.
func configured(arguments eval.Value) map[string]eval.Value {
	attributes := arguments.Attributes()
	for name, argument := range attributes {
		if !isKeptAsWritten(argument) {
			attributes[name] = eval.Unknown(argument.Provenance().Join(mayBeUnknown))
		}
	}
	return attributes
}

func (r *resourceScope) newResource(arguments eval.Value) eval.Value {
	attributes, resourceType := configured(arguments), r.Address.Resource.Type
	addUnlessSet := func(computed names, raw cty.Value) {
		for _, name := range computed.list() {
			if _, isSet := attributes[name]; !isSet {
				attributes[name] = eval.AfterApply(raw, r.origin(nil))
			}
		}
	}
	addUnlessSet(providers[providerName(resourceType)].computed, unknownText)
	addUnlessSet(resourceTypes[resourceType].computed, cty.DynamicVal)
	return eval.OpenObject(attributes, mayBeUnknown)
}

// newTerraformData needs no table, since its schema is part of the language.
func (r *resourceScope) newTerraformData(arguments eval.Value) eval.Value {
	attributes := arguments.Attributes()
	for _, name := range []string{"input", "triggers_replace"} {
		if _, isSet := attributes[name]; !isSet {
			attributes[name] = eval.Null
		}
	}
	attributes["id"] = eval.AfterApply(presentText, r.origin(nil))
	switch input := attributes["input"]; {
	case input.IsNull():
		attributes["output"] = input
	case input.IsKnown() || input.IsAfterApply() || input.Is(cty.String) && input.IsNeverNull():
		attributes["output"] = eval.AfterApply(cty.UnknownVal(input.Type()), r.origin(nil))
	default:
		attributes["output"] = eval.Unknown(mayBeUnknown)
	}
	return eval.Object(attributes)
}

// applyTimeFunctions have no result until the apply.
var applyTimeFunctions = []string{"bcrypt", "timestamp", "uuid"}

func (s *scope) applyTimeFunction(call eval.Call) eval.Value {
	s.reads.add(readOfObject)
	if s.planTime == nil {
		return eval.Unknown(call.Provenance())
	}
	return eval.AfterApply(presentText, originOf(eval.Awaited{Name: call.Name + "()", Span: s.Locate(call.NameSpan)}))
}

// unreadOutputs is the provenance of the outputs of code that cannot be read.
func (e *evaluation) unreadOutputs() eval.Provenance {
	if e.planTime != nil {
		return mayBeUnknown
	}
	return eval.Provenance{}
}
