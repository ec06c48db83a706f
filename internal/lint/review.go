package lint

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/diff"
	"tglint/internal/simulate"
	"tglint/rules"
)

// runChangeRules runs the rules that need a base, less the moves that the change acknowledges.
func (s *Session) runChangeRules(v *view, review *simulate.Review) (findings []diag.Finding) {
	options := rules.Options{Harms: func(u *simulate.Unit) *diff.Unit { return v.compared().Harms(u) }}
	for _, rule := range rules.All() {
		if rule.NeedsBase() && s.mayBeOn(rule) && !s.options.SkipsRules {
			findings = append(findings, s.rated(rule, rule.CheckChange(review, options))...)
		}
	}
	return s.moves.filter(review, findings)
}

// aboutDeletedUnits returns the findings that no unit of the working tree can select, if they lie below the paths asked for.
func (s *Session) aboutDeletedUnits(a *analysis) []diag.Finding {
	return slices.DeleteFunc(slices.Clone(a.shown), func(f diag.Finding) bool {
		dir := f.Units[0]
		isThere := func(v *view) bool { return v.simulation.UnitOrStack(dir) != nil }
		return slices.ContainsFunc(a.views, isThere) || s.options.Changed == nil && !s.isBelowPaths(dir) || s.Settings.Excludes(dir)
	})
}
