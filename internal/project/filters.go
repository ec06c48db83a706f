package project

import (
	"path/filepath"
	"slices"

	"tglint/internal/source"
)

// applyFilters sets aside the units that .terragrunt-filters or .terragrunt-excludes keep out of the run.
// One that a unit outside the file's directory depends on stays, since that run starts elsewhere.
func (p *Project) applyFilters(isSettled map[*Unit]bool) {
	var running []*Unit
	for _, u := range p.everyUnit {
		switch {
		case u.Role != Deployed:
		case u.FilteredBy == nil || isSettled[u]:
			running = append(running, u)
		default:
			u.Role, u.ExcludedByDefault = FilteredOut, u.FilteredBy
			u.WhyNotDeployed = p.Relative(u.FilteredBy.Filename) + " leaves it out of the run"
		}
	}
	if !slices.ContainsFunc(p.everyUnit, func(u *Unit) bool { return u.Role == FilteredOut }) {
		return
	}
	// A unit that stays brings its own producers along.
	isBrought := map[*Unit]bool{}
	for ; len(running) > 0; running = running[1:] {
		consumer := running[0]
		for _, u := range p.producers(consumer) {
			if u.Role == FilteredOut && (isBrought[consumer] || !source.Within(consumer.Dir, filepath.Dir(u.FilteredBy.Filename))) {
				u.Role, u.ExcludedByDefault, u.WhyNotDeployed = Deployed, u.Unit.ExcludedByDefault, ""
				isBrought[u], running = true, append(running, u)
			}
		}
	}
}

// IsFilteredOut reports whether a filter file keeps the unit out of the run.
func (u *Unit) IsFilteredOut() bool { return u.Role == FilteredOut }
