package refs

import (
	"maps"
	"slices"

	"tglint/internal/source"
)

// submoduleMayUse reports whether a submodule that is not checked out may use a name. Only the paths that lead into it
// say what it is. A library of Terraform modules sees no local and no dependency block, and reads outputs only from a state.
func (x *Index) submoduleMayUse(submodule string, from *Site, family []symbol) bool {
	leadsInto := func(paths map[string]bool) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(paths)), func(path string) bool { return source.Within(path, submodule) })
	}
	isModuleLibrary := leadsInto(x.moduleSources) && !leadsInto(x.missingConfigs) && !x.hasUnreadStackMembers
	if !isModuleLibrary {
		return true
	}
	isInState := func(s symbol) bool { return s.kind == Output && (x.isRoot[s.scope] || !x.isCalled[s.scope]) }
	return from.Kind() == Output && slices.ContainsFunc(family, isInState)
}
