package lint

import (
	"cmp"
	"slices"

	"tglint/internal/tgconfig"
)

// Branches lists, in order, the refs that can move among the sources of the selected units and their producers.
func (r *Result) Branches() (branches []tgconfig.Branch) {
	for _, v := range r.views {
		for _, u := range slices.Concat(v.simulation.Stacks, v.simulation.Units) {
			if !r.selected[u.Dir] || !v.covers(u.Dir) {
				continue
			}
			branches = append(branches, u.Branches...)
			for _, d := range u.Resolved {
				if d.Producer != nil {
					branches = append(branches, d.Producer.Branches...)
				}
			}
		}
	}
	slices.SortFunc(branches, func(a, b tgconfig.Branch) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ReadAt, b.ReadAt))
	})
	return slices.Compact(branches)
}
