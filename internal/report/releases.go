package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/lint"
)

// releases says which release of Terragrunt the units follow, and what named it.
func (p *Printer) releases(r *lint.Result) {
	units := map[string]int{}
	for _, u := range r.Units {
		origin := "the default, since nothing names one"
		if u.Version.Origin() != "" {
			origin = "from " + u.Version.Origin()
		}
		units[fmt.Sprintf("Terragrunt %s, %s", u.Version, origin)]++
	}
	mostFirst := func(a, b string) int { return cmp.Or(units[b]-units[a], cmp.Compare(a, b)) }
	for _, release := range slices.SortedFunc(maps.Keys(units), mostFirst) {
		p.printf("Release: %s (%s).\n", Plain(release), diag.Count(units[release], "unit"))
	}
}
