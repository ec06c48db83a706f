package rules

import (
	"slices"

	"tglint/internal/project"
	"tglint/internal/tgconfig"
)

// faults lists the mistakes of some kinds within a unit or a stack file.
func faults(u *unit, kinds ...tgconfig.FaultKind) (found []tgconfig.Fault) {
	for _, fault := range u.Faults {
		if slices.Contains(kinds, fault.Kind) && answersFor(u, fault.Kind) {
			found = append(found, fault)
		}
	}
	return found
}

// answersFor holds a config that is not applied where it lies only to what would be wrong anywhere.
func answersFor(u *unit, kind tgconfig.FaultKind) bool {
	switch kind {
	case tgconfig.Refused:
		return true
	case tgconfig.Unparsable:
		return u.Role != project.Scaffolding
	case tgconfig.Malformed, tgconfig.Retired, tgconfig.DuplicateLabel, tgconfig.OutOfScope:
		return u.Role == project.Deployed || u.Role == project.Catalog
	}
	return u.IsDeployed()
}
