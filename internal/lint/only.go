package lint

import (
	"context"
	"slices"

	"tglint/internal/baseline"
	"tglint/internal/diag"
)

// TurnOnIfOff enables those of some rules that are on nowhere. One that is on for some paths stays as it is.
func (s *Session) TurnOnIfOff(names []string) error {
	for _, name := range names {
		if err := s.Settings.CheckRule(name); err != nil {
			return err
		}
		if !s.mayBeOn(s.Settings.Rule(name)) {
			s.options.Enable = append(slices.Clip(s.options.Enable), name)
		}
	}
	return nil
}

// KeepOnly makes the latest result that of some rules, if any is named. The others have still run, as unused-ignore needs.
func (s *Session) KeepOnly(names []string, r *Result) {
	if len(names) == 0 {
		return
	}
	isOther := func(f diag.Finding) bool { return !slices.Contains(names, f.Rule) && f.Key != diag.RefusedKey }
	own := func(findings []diag.Finding) []diag.Finding {
		return slices.DeleteFunc(slices.Clone(findings), isOther)
	}
	a := *s.latest
	a.shown, a.ignored, a.deleted = own(a.shown), own(a.ignored), own(a.deleted)
	// Reporting anew also recounts what comments, the baseline and the base hide.
	r.Units, r.Crashes, r.entries = nil, nil, nil
	s.report(&a, r)
	r.StaleEntries = slices.DeleteFunc(r.StaleEntries, func(e baseline.Entry) bool { return !slices.Contains(names, e.Rule) })
}

// FixOnly is FixAll for the findings of some rules, or of all if none is named.
func (s *Session) FixOnly(ctx context.Context, names []string, first *Result, mayWrite func(path string) error) (Fixes, error) {
	if len(names) > 0 {
		disabled := s.options.Disable
		defer func() { s.options.Disable = disabled }()
		others := slices.DeleteFunc(s.Settings.RuleNames(), func(name string) bool { return slices.Contains(names, name) })
		s.options.Disable = slices.Concat(disabled, others)
	}
	fixes, err := s.FixAll(ctx, first, mayWrite)
	if err == nil && fixes.Left != first {
		s.KeepOnly(names, fixes.Left)
	}
	return fixes, err
}
