package lint

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"tglint/internal/baseline"
	"tglint/internal/diag"
	"tglint/internal/git"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// staleEntriesOfUnits picks, from entries that a run did not find, those whose check really ran. In doubt, an entry stays.
func (s *Session) staleEntriesOfUnits(r *Result, missing []baseline.Entry) []baseline.Entry {
	due := slices.DeleteFunc(slices.Clone(missing), func(entry baseline.Entry) bool {
		dir, rule := filepath.Join(s.Root(), entry.Unit), s.Settings.Rule(entry.Rule)
		isOn := rule != nil && !rule.NeedsBase() && s.severity(rule, dir, filepath.Join(s.Root(), entry.File)) != diag.Off
		return !isOn || !r.selected[dir] && !s.isGone(r, dir)
	})
	// An environment that is not checked may still have any of them.
	if len(due) == 0 || s.options.Environment != "" {
		return nil
	}
	isOpen := map[baseline.Entry]bool{}
	for _, v := range r.views {
		open, lacksVariables := s.loadWithoutDefaults(v.environment, due)
		if open == nil || open.Refusal != nil {
			return nil
		}
		for _, entry := range due {
			question := simulate.Question{
				Dir: filepath.Join(s.Root(), entry.Unit), File: filepath.Join(s.Root(), entry.File), Key: entry.Key,
				Actual: v.simulation, Open: open, LacksVariables: lacksVariables,
			}
			if r.selected[question.Dir] && v.covers(question.Dir) && !s.couldTell(v, entry.Rule, question) {
				isOpen[entry] = true
			}
		}
	}
	return slices.DeleteFunc(due, func(entry baseline.Entry) bool { return isOpen[entry] })
}

// isGone reports whether a unit has been removed, and is not merely out of sight.
func (s *Session) isGone(r *Result, dir string) bool {
	mayPlace := func(stack *simulate.Unit) bool {
		return source.Within(dir, stack.Dir) && (!stack.IsWhole() || len(stack.Undecided) > 0 || r.Simulation.Loader.Stacks().Open[stack.Dir] || stack.CallsGetEnv(s.fs))
	}
	if !s.isBelowPaths(dir) || s.Settings.Excludes(dir) || s.fs.IsUnit(dir) || s.fs.IsStack(dir) || slices.ContainsFunc(r.Simulation.Stacks, mayPlace) {
		return false
	}
	if s.isLeftOutOfCheckout(dir) {
		return false
	}
	for s.fs.Kind(dir) == source.Missing && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	_, err := s.fs.List(dir)
	return s.fs.Kind(dir) != source.Dir || err == nil
}

// isLeftOutOfCheckout reports whether the checkout leaves out the config of a unit, or the stack file that generates it.
func (s *Session) isLeftOutOfCheckout(dir string) bool {
	if stack, _, isGenerated := strings.Cut(dir, terragrunt.StackDir); isGenerated {
		return git.IsLeftOut(s.fs, filepath.Join(stack, terragrunt.StackFile))
	}
	return git.IsLeftOut(s.fs, filepath.Join(dir, terragrunt.UnitFile))
}

// loadWithoutDefaults evaluates the entries' units with each unset variable unknown, so that what a default decides shows as undecided.
func (s *Session) loadWithoutDefaults(e environment, entries []baseline.Entry) (simulation *simulate.Result, lacksVariables bool) {
	var lacks atomic.Bool
	env := func(name string) (string, bool) {
		if value, set := s.variable(e, name); set {
			return value, true
		}
		lacks.Store(true)
		return partial.Unknown, true
	}
	options := project.LoadOptions{Context: s.loadOptions(e).Context}
	options.Context.Env = env
	for _, entry := range entries {
		options.Paths = append(options.Paths, filepath.Join(s.Root(), entry.Unit))
	}
	configs, err := project.Load(context.Background(), s.fs, options, nil)
	if err != nil {
		return nil, false // It is past the budget.
	}
	return s.simulate(configs, simulate.Scenario{}, nil), lacks.Load()
}
