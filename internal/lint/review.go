package lint

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/rules"
)

// runChangeRules runs the rules that need a base, less the moves that the settings acknowledge.
func (s *Session) runChangeRules(review *simulate.Review) (findings []diag.Finding) {
	for _, rule := range rules.All() {
		if rule.NeedsBase() && s.mayBeOn(rule) {
			findings = append(findings, s.rated(rule, rule.CheckChange(review))...)
		}
	}
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Rule == "state-moved" && s.acknowledgesMove(review, f.Units[0]) })
}

func (s *Session) acknowledgesMove(review *simulate.Review, dir string) bool {
	old := dir
	if u := review.Head.Unit(dir); u != nil {
		old = review.Before(u).Dir
	}
	return s.Settings.Matches(s.Settings.MovedStates, dir) || s.Settings.Matches(s.Settings.MovedStates, old)
}

// aboutDeletedUnits returns the findings that no unit of the working tree can select, if they lie below the paths asked for.
func (s *Session) aboutDeletedUnits(a *analysis) []diag.Finding {
	return slices.DeleteFunc(slices.Clone(a.shown), func(f diag.Finding) bool {
		dir := f.Units[0]
		isThere := func(v *view) bool { return v.simulation.UnitOrStack(dir) != nil }
		return slices.ContainsFunc(a.views, isThere) || s.options.Changed == nil && !s.isBelowPaths(dir) || s.Settings.Excludes(dir)
	})
}
