package tfeval

import (
	"slices"
	"strconv"
	"strings"
	"unique"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// Parent is the object that holds another, as a VPC holds a subnet. The code names it by an id, which is seldom known.
// So it is told by where that id comes from.
type Parent struct {
	// Names are those of the resource or the data source that gives the id, or else the id itself.
	Names []unique.Handle[string]
	// ReadAt is the read of another unit's output that gives the id.
	ReadAt diag.Span
}

// HasNamesOf reports whether the parent of an object is the one that a lookup names.
func (p *Parent) HasNamesOf(asked *Parent) bool {
	return p != nil && len(asked.Names) > 0 && containsAll(p.Names, asked.Names)
}

func containsAll(names, asked []unique.Handle[string]) bool {
	return !slices.ContainsFunc(asked, func(name unique.Handle[string]) bool { return !slices.Contains(names, name) })
}

// parentBy takes the argument that names the parent. The parent is nil if it is not named, or cannot be told.
func (r *resourceScope) parentBy(argument string) (parent *Parent, isNamed bool) {
	id, isNamed := r.parentID(argument)
	if !isNamed {
		return nil, false
	}
	return r.parentWithID(id), true
}

// parentID returns the argument, or the one value of a filter, that names the parent.
func (r *resourceScope) parentID(argument string) (eval.Value, bool) {
	if argument == "" {
		return unknown, false
	}
	if r.sets(argument) {
		return r.argument(argument), true
	}
	filters, _ := r.argument("filter").Elements()
	for _, filter := range filters {
		if name, value, isPlain := plainFilter(filter); isPlain && isFilterOn(name, argument) {
			return value, true
		}
	}
	return unknown, false
}

// isFilterOn takes the name of a filter, such as vpc-id, and that of an argument, such as vpc_id.
func isFilterOn(filter, argument string) bool {
	return argument != "" && strings.ReplaceAll(filter, "-", "_") == argument
}

func (e *evaluation) parentWithID(id eval.Value) *Parent {
	provenance := id.Provenance()
	if text, isKnown := reliableText(id); isKnown {
		return &Parent{Names: []unique.Handle[string]{unique.Make("id " + strconv.Quote(text))}}
	}
	switch owner := e.ownerOfID(id); {
	case provenance.Has(unreliable) || id.IsKnown():
	case owner != nil:
		return &Parent{Names: owner.ownNames()}
	case len(provenance.Taints()) == 1 && !provenance.Taints()[0].Origin.Undecided:
		return &Parent{ReadAt: provenance.Taints()[0].Origin.Span}
	}
	return nil
}

// ownerOfID returns the instance whose id a value is, or nil.
func (e *evaluation) ownerOfID(id eval.Value) *resourceScope {
	if e.parentsByID == nil {
		e.parentsByID = map[eval.Identity]*resourceScope{}
		for _, r := range e.instances {
			if resourceTypes[r.Address.Resource.Type].isParent {
				e.parentsByID[r.objectIdentity(r.Arguments.Bounded()).Join(eval.IdentityOf("id"))] = r
			}
		}
	}
	if identity := id.Identity(); identity.IsComparable() {
		return e.parentsByID[identity]
	}
	return nil
}

// ownNames returns what a data source asks for, or what a resource can be found by.
func (r *resourceScope) ownNames() []unique.Handle[string] {
	resourceType := r.Address.Resource.Type
	if r.Address.Resource.Mode != tfconfig.Data {
		return namesOf(resourceType, r.offeredCriteria())
	}
	criteria, _ := r.askedCriteria(resourceTypes[resourceType])
	return namesOf(resourceType, criteria)
}
