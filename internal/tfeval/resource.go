package tfeval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// resourceScope is one instance of a resource, with the scope of its arguments.
type resourceScope struct {
	*scope
	*ResourceInstance
	// remoteState is set for a terraform_remote_state.
	remoteState *RemoteState
	// scripts are the commands that it runs.
	scripts []Script
}

// resourceInstances evaluates the arguments of each instance. As in Terraform, a reference to a resource waits for all of them.
func (m *moduleInstance) resourceInstances(resource *tfconfig.Resource) []*resourceScope {
	return onceWithReads(m.evaluation, &m.resources, resource, nil, func() []*resourceScope {
		scopes, start := m.expansion(resource.Block).scopes, m.ev.Spent()
		instances := make([]*resourceScope, len(scopes))
		for i, s := range scopes {
			instance := &ResourceInstance{Address: m.addressOf(resource.Address, s.key), Block: resource.Block, Arguments: unknown, HasSecretKey: s.hasSecretKey}
			instances[i] = &resourceScope{scope: s, ResourceInstance: instance}
			if m.hasStepsLeft(resource.Block, start) {
				instance.Arguments = s.body(resource.Block, resourceMetaArguments)
			}
			if resource.Address.Mode == tfconfig.Data {
				m.noteComputed(instance.Arguments)
			}
			if resource.Address.Mode == tfconfig.Data && resource.Address.Type == remoteStateType {
				instances[i].remoteState = instances[i].describeRemoteState()
			}
		}
		return instances
	})
}

// addResource adds the instances of a resource to the plan, and notes what they read and write.
func (m *moduleInstance) addResource(resource *tfconfig.Resource) {
	all := m.expansion(resource.Block)
	if resource.Address.Mode == tfconfig.Managed && all.mayHaveInstances() {
		m.result.HasNoResources = false
	}
	if !all.isKnown && !m.scope().mayNotExist {
		m.plan.Unexpanded = append(m.plan.Unexpanded, m.addressOf(resource.Address, tfconfig.InstanceKey{}))
	}
	for _, instance := range m.resourceInstances(resource) {
		if !instance.mayNotExist {
			m.plan.Resources = append(m.plan.Resources, instance.ResourceInstance)
			m.instances = append(m.instances, instance)
		}
		if m.planTime != nil {
			continue // Provisioners and postconditions wait for the apply.
		}
		instance.checkLifecycle()
		instance.addEffects()
	}
}

func (r *resourceScope) checkLifecycle() {
	lifecycle := r.Block.Block("lifecycle")
	r.checkConditions(lifecycle, "precondition")
	if lifecycle.Block("postcondition") != nil {
		r.with("self", r.value()).checkConditions(lifecycle, "postcondition")
	}
}

func (r *resourceScope) value() eval.Value {
	if r.planTime != nil {
		return r.plannedValue()
	}
	return r.appliedValue()
}

// appliedValue returns the instance as a reference sees it after the apply. No schema says what other attributes it has.
func (r *resourceScope) appliedValue() eval.Value {
	if r.remoteState != nil {
		return r.remoteStateValue()
	}
	arguments, isBuiltIn := r.Arguments, r.Address.Resource.Type == "terraform_data"
	r.collect(func() { arguments = r.ev.Bounded(r.Arguments, r.Block.Header) })
	object := r.objectIdentity(arguments)
	attributes := eval.NewObjectBuilder(usualAttributes)
	for _, name := range append([]string{"id", "arn"}, resourceTypes[r.Address.Resource.Type].identifiers.list()...) {
		attributes.Set(name, eval.Identifier.Identified(object.Join(eval.IdentityOf(name))))
	}
	for name, argument := range arguments.EachAttribute {
		switch {
		case isBuiltIn && name == "input":
			attributes.Set("input", argument)
			attributes.Set("output", argument)
		case isBuiltIn || isKeptAsWritten(argument):
			attributes.Set(name, argument)
		case argument.Shape().IsCollection():
			attributes.Set(name, eval.Unknown(argument.Provenance()).Identified(object.Join(argument.Identity())))
		}
	}
	for _, name := range resourceTypes[r.Address.Resource.Type].sensitive.list() {
		attribute, isSet := attributes.Get(name)
		if !isSet {
			attribute = unknown
		}
		attributes.Set(name, attribute.Flagged(eval.Secret|eval.Sensitive))
	}
	return attributes.Object().Opened(eval.Provenance{}).Identified(object)
}

// usualAttributes is room for the identifiers and for the one argument that most references take.
const usualAttributes = 4

// isKeptAsWritten reports whether a provider gives an argument back as it is. It may compute one that is null or empty,
// turn a list into a set, and add attributes to a nested object.
func isKeptAsWritten(v eval.Value) bool {
	switch {
	case !v.IsKnown():
		return v.Shape() != eval.Sequence
	case v.Shape() == eval.Mapping:
		isNested := func(key string) bool {
			part, _ := v.Attribute(key)
			return part.Shape().IsCollection() || part.IsNull()
		}
		return v.Len() > 0 && !slices.ContainsFunc(v.Keys(), isNested)
	}
	return v.Shape() == eval.Primitive && !v.Raw().RawEquals(cty.StringVal(""))
}

// replacingArguments are those whose only purpose is to make a new object.
var replacingArguments = []string{"keepers", "triggers", "triggers_replace"}

// objectIdentity stands for the real object, and so for what the provider computes. That is taken to last as long as
// the resource, since only a schema could say which arguments replace it. A data source is read anew for any argument.
// An id carries no provenance, so the arguments that go into it are noted as computed with.
func (r *resourceScope) objectIdentity(arguments eval.Value) eval.Identity {
	address, resource := r.Address.String(), r.Address.Resource
	id := eval.IdentityOf(cmp.Or(r.MovedFrom[address], address))
	if resource.Mode != tfconfig.Managed || strings.HasPrefix(resource.Type, "random_") {
		r.noteComputed(arguments)
		return id.Join(arguments.Identity())
	}
	for _, name := range replacingArguments {
		if argument, isSet := arguments.Attribute(name); isSet {
			r.noteComputed(argument)
			id = id.Join(argument.Identity())
		}
	}
	return id
}
