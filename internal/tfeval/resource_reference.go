package tfeval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// blockPart is a block, or only one attribute of each of its instances.
type blockPart struct {
	block     *parser.Block
	attribute string
}

// resourceReference resolves a reference whose first steps name a resource. Most take one attribute, as
// aws_vpc.this[0].id does. That does not depend on the other arguments, so units with other tags can share it.
func (s *scope) resourceReference(resource *tfconfig.Resource, reference hcl.Traversal, steps int) eval.Value {
	m, part := s.moduleInstance, blockPart{block: resource.Block}
	if hasSeparateAttributes(resource) {
		part.attribute = s.takenAttribute(resource.Block, reference, steps)
	}
	return onceWithReads(m.evaluation, &m.references, part, unknown, func() eval.Value {
		all := m.expansion(resource.Block)
		if part.attribute != "" {
			start := m.ev.Spent()
			return all.join(func(i int) eval.Value { return all.scopes[i].withOnly(resource, part.attribute, start).value() })
		}
		instances := m.resourceInstances(resource)
		if len(instances) != len(all.scopes) {
			return unknown // The resource refers to itself.
		}
		return all.join(func(i int) eval.Value { return instances[i].value() })
	})
}

// hasSeparateAttributes is false where an argument decides other attributes too, as in a data source.
func hasSeparateAttributes(resource *tfconfig.Resource) bool {
	isSet := func(name string) bool { return resource.Attribute(name) != nil }
	return resource.Address.Mode == tfconfig.Managed && resource.Address.Type != "terraform_data" &&
		!strings.HasPrefix(resource.Address.Type, "random_") && !slices.ContainsFunc(replacingArguments, isSet)
}

// takenAttribute returns the one attribute that a reference takes from a block's instances, or "".
func (s *scope) takenAttribute(block *parser.Block, reference hcl.Traversal, steps int) string {
	if hasCount := block.Attribute("count") != nil; hasCount || block.Attribute("for_each") != nil {
		if len(reference) == steps {
			return s.ev.WantedAttribute(reference, hasCount)
		}
		steps++ // The key of the instance.
	}
	name, _ := eval.StepName(reference, steps)
	return name
}

// withOnly returns an instance of a resource as if its block set only one argument. start is the step at which the first began.
func (s *scope) withOnly(resource *tfconfig.Resource, name string, start int) *resourceScope {
	instance := &ResourceInstance{Address: s.addressOf(resource.Address, s.key), Block: resource.Block, Arguments: unknown}
	if s.hasStepsLeft(resource.Block, start) {
		isWanted := func(argument string) bool { return argument == name && !slices.Contains(resourceMetaArguments, name) }
		arguments := eval.NewObjectBuilder(1)
		s.addArguments(&arguments, resource.Block, isWanted)
		instance.Arguments = arguments.Object()
	}
	return &resourceScope{scope: s, ResourceInstance: instance}
}
