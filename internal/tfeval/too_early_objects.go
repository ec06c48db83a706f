package tfeval

import (
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// placeArguments say where an object is, on the resources and data sources that have them.
var placeArguments = []string{"region", "project", "location", "resource_group_name", "registry_id"}

// findUncreatedObjects finds the data sources that the plan reads, and that ask by name or by tags for what the apply creates.
func (s *earlySearch) findUncreatedObjects() {
	for i, reader := range s.lookups {
		lookup := &s.result.Lookups[i]
		// One object that is asked for by its tags may be an older one, whose tags the new one shares.
		if lookup.ByTags && !lookup.MayBeEmpty || reader.Arguments.Provenance().Has(unsure) {
			continue
		}
		for j, r := range s.created {
			object := &s.result.Created[j]
			if lookup.Matches(object) && r.isInParentOf(reader) && s.isCreated(r) && r.isInPlaceOf(reader) && reader.isReadAtPlan(s.planned) {
				s.add(reader.moduleInstance, TooEarly{
					Kind: UncreatedObject, Span: reader.Block.Header, Reader: reader.Address.Resource.String(),
					Awaited: []eval.Awaited{r.awaited()}, WorksOnSecondApply: lookup.MayBeEmpty,
				})
			}
		}
	}
}

func (r *resourceScope) isInParentOf(lookup *resourceScope) bool {
	within := resourceTypes[r.Address.Resource.Type].within
	asked, isAsked := lookup.parentID(within)
	return !isAsked || eval.Compare(asked, r.argument(within)) == eval.Same
}

// isInPlaceOf reports whether a resource lies in the account and the region that a data source asks.
func (r *resourceScope) isInPlaceOf(lookup *resourceScope) bool {
	return r.providerConfig() == lookup.providerConfig() && !slices.ContainsFunc(placeArguments, func(name string) bool {
		here, isSetHere := r.Arguments.Attribute(name)
		there, isSetThere := lookup.Arguments.Attribute(name)
		isSetHere, isSetThere = isSetHere && !here.IsNull(), isSetThere && !there.IsNull()
		if isSetHere && isSetThere {
			return eval.Compare(here, there) != eval.Same
		}
		// A resource of Azure has a location, which its data source does not ask for.
		return isSetThere || isSetHere && name != "location"
	})
}

// findUnorderedNamespaces finds the Kubernetes objects that name a new namespace, and may be created before it.
func (s *earlySearch) findUnorderedNamespaces() {
	namespaces := map[string]*resourceScope{}
	for _, r := range s.instances {
		if isNamespace := strings.TrimSuffix(r.Address.Resource.Type, "_v1") == "kubernetes_namespace"; isNamespace && s.isCreated(r) {
			if name, isKnown := r.metadata("name"); isKnown {
				namespaces[name] = r
			}
		}
	}
	if len(namespaces) == 0 {
		return
	}
	checked := map[[2]blockIn]bool{}
	for _, r := range s.instances {
		name, _ := r.metadata("namespace")
		namespace := namespaces[name]
		if namespace == nil || !s.isCreated(r) || r.providerConfig() != namespace.providerConfig() {
			continue
		}
		pair := [2]blockIn{{r.moduleInstance, r.Block}, {namespace.moduleInstance, namespace.Block}}
		if !checked[pair] && r.waitsForNoResource() {
			at := r.Block.Block("metadata").Attribute("namespace").Range
			s.add(r.moduleInstance, TooEarly{Kind: UnorderedNamespace, Span: at, Reader: "namespace", Awaited: []eval.Awaited{namespace.awaited()}, WorksOnSecondApply: true})
		}
		checked[pair] = true
	}
}

// waitsForNoResource reports whether a resource starts as early as any other of its provider. One that waits for
// anything at all seldom overtakes a namespace, which takes no time to create.
func (r *resourceScope) waitsForNoResource() bool {
	d := &dependencies{isTransitive: true}
	d.addBlock(r.moduleInstance, r.Block)
	return !d.isIncomplete && !slices.ContainsFunc(d.resources, func(other resourceIn) bool { return other.resource.Address.Mode == tfconfig.Managed })
}

// metadata returns an argument in the metadata block of a Kubernetes object.
func (r *resourceScope) metadata(name string) (string, bool) {
	if providerName(r.Address.Resource.Type) != "kubernetes" || r.Block.Block("metadata").Attribute(name) == nil {
		return "", false
	}
	blocks, _ := r.argument("metadata").Elements()
	if len(blocks) != 1 {
		return "", false
	}
	value, isSet := blocks[0].Attribute(name)
	if !isSet || value.Provenance().Has(unsure) {
		return "", false
	}
	return value.AsString()
}
