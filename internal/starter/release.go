package starter

import (
	"cmp"
	"maps"
	"slices"

	"tglint/internal/lint"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// Release is the release of Terragrunt that most units follow.
type Release struct {
	Version string
	// Origin is what names it, or "" if nothing does.
	Origin string
	// Others are those that other units follow.
	Others []string
	// IsCertain is set if the tree allows no other, so that no setting is needed.
	IsCertain bool
}

func releaseOf(r *lint.Result) Release {
	units := map[terragrunt.Release]int{}
	hasUnreadPin := false
	for _, u := range deployed(slices.Concat(r.Simulation.Units, r.Simulation.Stacks)) {
		if r.Selects(u.Dir) {
			units[u.Version]++
			hasUnreadPin = hasUnreadPin || slices.ContainsFunc(u.Faults, func(f tgconfig.Fault) bool { return f.Kind == tgconfig.UnreadPin })
		}
	}
	if len(units) == 0 {
		return Release{Version: terragrunt.Latest.String()}
	}
	followed := slices.SortedFunc(maps.Keys(units), func(a, b terragrunt.Release) int {
		return cmp.Or(rank(a)-rank(b), units[b]-units[a], cmp.Compare(a.String(), b.String()), cmp.Compare(a.Origin(), b.Origin()))
	})
	release := Release{Version: followed[0].String(), Origin: followed[0].Origin()}
	written, err := terragrunt.ParseRelease(release.Version)
	release.IsCertain = err == nil && !hasUnreadPin
	for _, v := range followed {
		release.IsCertain = release.IsCertain && v.From("") == written
		if v.String() != release.Version && !slices.Contains(release.Others, v.String()) {
			release.Others = append(release.Others, v.String())
		}
	}
	return release
}

// rank puts a release that the tree names before the default.
func rank(release terragrunt.Release) int {
	if release.Origin() == "" {
		return 1
	}
	return 0
}
