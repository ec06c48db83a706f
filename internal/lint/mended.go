package lint

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"tglint/internal/baseline"
	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/rules"
)

// mended picks, from entries that a run did not find, those whose check really ran. In doubt, an entry stays.
func (s *Session) mended(r *Result, missing []baseline.Entry) []baseline.Entry {
	due := slices.DeleteFunc(slices.Clone(missing), func(entry baseline.Entry) bool {
		dir, rule := filepath.Join(s.Root(), entry.Unit), rules.Lookup(entry.Rule)
		isOn := rule != nil && s.severity(rule, dir, filepath.Join(s.Root(), entry.File)) != diag.Off
		return !isOn || !r.selected[dir] && !s.isGone(r, dir)
	})
	if len(due) == 0 {
		return nil
	}
	open, lacksVariables := s.loadWithoutDefaults(due)
	return slices.DeleteFunc(due, func(entry baseline.Entry) bool {
		dir := filepath.Join(s.Root(), entry.Unit)
		question := simulate.Question{
			Dir: dir, File: filepath.Join(s.Root(), entry.File), Key: entry.Key, Actual: r.Simulation, Open: open, LacksVariables: lacksVariables,
		}
		return r.selected[dir] && !rules.Lookup(entry.Rule).CouldTell(question)
	})
}

// isGone reports whether a unit has been removed, and is not merely out of sight.
func (s *Session) isGone(r *Result, dir string) bool {
	mayPlace := func(stack *simulate.Unit) bool {
		return source.Within(dir, stack.Dir) && (!stack.IsWhole() || len(stack.Undecided) > 0 || s.loader.Stacks().Open[stack.Dir] || stack.CallsGetEnv(s.fs))
	}
	if !s.isBelowPaths(dir) || s.Settings.Excludes(dir) || s.fs.IsUnit(dir) || s.fs.IsStack(dir) || slices.ContainsFunc(r.Simulation.Stacks, mayPlace) {
		return false
	}
	for s.fs.Kind(dir) == source.Missing && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	entries, err := s.fs.List(dir)
	submodules, _ := s.fs.Read(filepath.Join(s.Root(), ".gitmodules"))
	isNotCheckedOut := len(entries) == 0 && slices.Contains(strings.Fields(string(submodules)), source.Relative(s.Root(), dir))
	return s.fs.Kind(dir) != source.Dir || err == nil && !isNotCheckedOut
}

// loadWithoutDefaults evaluates the entries' units with each unset variable unknown, so that what a default decides shows as undecided.
func (s *Session) loadWithoutDefaults(entries []baseline.Entry) (simulation *simulate.Result, lacksVariables bool) {
	var lacks atomic.Bool
	env := func(name string) (string, bool) {
		if value, set := s.env(name); set {
			return value, true
		}
		lacks.Store(true)
		return partial.Unknown, true
	}
	options := project.LoadOptions{Context: s.loadOptions().Context}
	options.Context.Env = env
	for _, entry := range entries {
		options.Paths = append(options.Paths, filepath.Join(s.Root(), entry.Unit))
	}
	configs, _ := project.Load(context.Background(), s.fs, options, nil) // Only a cancelled context fails.
	return s.simulate(configs, simulate.Scenario{}, nil), lacks.Load()
}
