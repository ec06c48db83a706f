package lint

import (
	"context"
	"maps"
	"slices"

	"tglint/internal/project"
	"tglint/internal/simulate"
)

// memory is what a session keeps of its runs.
type memory struct {
	// configs holds the latest load of each environment, by name. One may be from a run that was cancelled.
	configs map[string]*project.Configs
	latest  *analysis
	// latestUnreached holds the modules that the latest run checked without a unit.
	latestUnreached *unreachedModules
	rewrites        rewrites
}

// Refresh notices what has changed on disk, and reports whether that can bear on the findings.
func (s *Session) Refresh() bool {
	before := s.fs
	s.fs = before.Refreshed()
	return s.fs != before && !s.latestStillHolds()
}

// latestStillHolds reports whether the files differ from those of the latest analysis only in what nothing looked at, such as a swap file.
func (s *Session) latestStillHolds() bool {
	return s.latest != nil && s.unreachedStillHold() && !slices.ContainsFunc(s.latest.views, func(old *view) bool {
		change := s.fs.ChangeSince(old.Files)
		isTouched := func(u *simulate.Unit) bool { return u.IsTouched(change.Touches) }
		if slices.ContainsFunc(slices.Concat(old.simulation.Units, old.simulation.Stacks), isTouched) || change.Touches(old.Files.DirectReads(func(string) bool { return false })) {
			return true
		}
		// Only a search shows whether a unit has come.
		now, err := s.load(context.Background(), old.environment)
		return err != nil || !slices.Equal(now.Units, old.Units) || !slices.Equal(now.Stacks, old.Stacks) || !slices.Equal(now.Unreadable, old.Unreadable)
	})
}

// load brings the configs of an environment up to date.
func (s *Session) load(ctx context.Context, e environment) (*project.Configs, error) {
	configs, err := project.Load(ctx, s.fs, s.loadOptions(e), s.configs[e.Name])
	if s.configs == nil {
		s.configs = map[string]*project.Configs{}
	}
	s.configs[e.Name], s.fs = configs, configs.Files
	s.Evaluated += configs.Evaluated
	return configs, err
}

// Run lints the tree, and returns the findings of the selected units. It stops early, with the context's error, if that is cancelled.
func (s *Session) Run(ctx context.Context) (*Result, error) {
	if s.index = s.openIndex(); s.index != nil {
		s.fs = s.fs.KeepingQuestions()
		return s.index.run(ctx, s.readCommit())
	}
	return s.runOnce(ctx, s.readCommit())
}

func (s *Session) runOnce(ctx context.Context, c *commit) (*Result, error) {
	a, err := s.analyzeAll(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.checkChangeIsCheckedOut(a); err != nil {
		return nil, err
	}
	s.latest = a
	r := &Result{Simulation: a.views[0].simulation, Reviews: a.reviews, views: a.views, fs: a.Files, raw: a.raw}
	if r.selected, err = s.selectPaths(a); err == nil && c != nil {
		err = s.selectChanged(ctx, c, a, r)
	}
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(r.selected, func(dir string, _ bool) bool {
		return s.Settings.Excludes(dir) || a.viewOf(dir) == nil && !s.unreached(a).has(dir)
	})
	s.noteAbsentPaths()
	s.checkUnreachedModules(a, r)
	s.report(a, r)
	return r, nil
}
