package lint

import (
	"context"
	"slices"

	"tglint/internal/baseline"
	"tglint/internal/diag"
	"tglint/rules"
)

// TurnOnIfOff enables those of some rules that are on nowhere. One that is on for some paths stays as it is.
func (s *Session) TurnOnIfOff(names []string) {
	for _, name := range names {
		if rule := rules.Lookup(name); rule != nil && !s.mayBeOn(rule) {
			s.options.Enable = append(slices.Clip(s.options.Enable), name)
		}
	}
}

// KeepOnly drops the findings of all other rules, if any is named. Those rules have still run, as unused-ignore needs.
func (r *Result) KeepOnly(names []string) {
	if len(names) == 0 {
		return
	}
	isOther := func(f diag.Finding) bool { return !slices.Contains(names, f.Rule) && f.Key != diag.RefusedKey }
	r.Findings, r.shown = slices.DeleteFunc(r.Findings, isOther), slices.DeleteFunc(r.shown, isOther)
	r.Mended = slices.DeleteFunc(r.Mended, func(e baseline.Entry) bool { return !slices.Contains(names, e.Rule) })
}

// FixOnly is FixAll for the findings of some rules, or of all if none is named.
func (s *Session) FixOnly(ctx context.Context, names []string, first *Result, mayWrite func(path string) error) (Fixes, error) {
	if len(names) > 0 {
		disabled := s.options.Disable
		defer func() { s.options.Disable = disabled }()
		others := slices.DeleteFunc(slices.Clone(rules.Names()), func(name string) bool { return slices.Contains(names, name) })
		s.options.Disable = slices.Concat(disabled, others)
	}
	fixes, err := s.FixAll(ctx, first, mayWrite)
	if err == nil {
		fixes.Left.KeepOnly(names)
	}
	return fixes, err
}
