package lint

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/rules"
)

// runChangeRules runs the rules that need a base, less the moves that the change acknowledges.
func (s *Session) runChangeRules(review *simulate.Review) (findings []diag.Finding) {
	for _, rule := range rules.All() {
		if rule.NeedsBase() && s.mayBeOn(rule) {
			findings = append(findings, s.rated(rule, rule.CheckChange(review))...)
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
