package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/settings"
	"tglint/internal/simulate"
)

// weakenedSince names each way in which the settings ask less than those of the base did.
func (s *Session) weakenedSince(setup *baseSetup, a *analysis) (changes []string) {
	before, after := setup.settings, s.Settings
	if setup.err != nil {
		return []string{"the base's settings cannot be read, so what the change does to them is not known"}
	}
	var units []*simulate.Unit
	for _, v := range a.views {
		units = append(units, slices.DeleteFunc(slices.Clone(v.simulation.Units), func(u *simulate.Unit) bool { return !u.IsDeployed() || !v.covers(u.Dir) })...)
	}
	for _, name := range before.RuleNames() {
		old, now := before.CheckNamed(name), after.CheckNamed(name)
		switch {
		case old != nil && now == nil:
			changes = append(changes, name+" is deleted")
			continue
		case old != nil && slices.ContainsFunc(old.Requirements, func(text string) bool { return !slices.Contains(now.Requirements, text) }):
			changes = append(changes, name+" has another condition, which may let more through")
		}
		changes = append(changes, s.lowered(name, before, units)...)
	}
	for _, glob := range after.Exclude {
		if !slices.Contains(before.Exclude, glob) {
			changes = append(changes, fmt.Sprintf("%s is now excluded from every rule", settings.Quote(glob)))
		}
	}
	from, to := cmp.Or(before.FailOn, "error"), cmp.Or(after.FailOn, "error")
	if strictness := []string{"none", "error", "warning", "info"}; slices.Index(strictness, to) < slices.Index(strictness, from) {
		changes = append(changes, fmt.Sprintf("fail_on goes from %s to %s", from, to))
	}
	return changes
}

// lowered compares a rule's severity for the whole tree, and then for each unit and each file that it reads.
func (s *Session) lowered(name string, before *settings.Settings, units []*simulate.Unit) (changes []string) {
	type drop struct{ from, to diag.Severity }
	describe := func(d drop) string { return fmt.Sprintf("%s is lowered from %s to %s", name, d.from, d.to) }
	after := s.Settings
	whole := drop{configuredSeverity(before, name, "", ""), configuredSeverity(after, name, "", "")}
	if whole.to < whole.from {
		changes = append(changes, describe(whole))
	}
	if !dependsOnPath(before, name) && !dependsOnPath(after, name) {
		return changes
	}
	affected := map[drop][]string{}
	for _, u := range units {
		for _, file := range append([]string{u.Config}, u.Sources...) {
			d := drop{configuredSeverity(before, name, u.Dir, file), configuredSeverity(after, name, u.Dir, file)}
			if d.to < d.from && d != whole {
				affected[d] = append(affected[d], s.Name(u.Dir))
				break
			}
		}
	}
	worstFirst := func(a, b drop) int { return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(b.from, a.from)) }
	for _, d := range slices.SortedFunc(maps.Keys(affected), worstFirst) {
		names := slices.Compact(slices.Sorted(slices.Values(affected[d])))
		changes = append(changes, describe(d)+" for "+diag.List(names, 3))
	}
	return changes
}

func dependsOnPath(file *settings.Settings, rule string) bool {
	c := file.CheckNamed(rule)
	return c != nil && c.Paths != nil || slices.ContainsFunc(file.Overrides, func(o settings.Override) bool {
		_, sets := o.Rules[rule]
		return sets
	})
}

// configuredSeverity leaves out the flags and exclude. A directory of "" stands for the whole tree.
func configuredSeverity(file *settings.Settings, rule, dir, path string) diag.Severity {
	if c := file.CheckNamed(rule); c != nil && dir != "" && !file.Covers(c, dir) {
		return diag.Off
	}
	own := &settings.Settings{Path: file.Path, Rules: file.Rules}
	if dir != "" {
		own.Overrides = file.Overrides
	}
	return (&Session{Settings: own}).severity(file.Rule(rule), dir, path)
}
