package lint

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// analysis is what there is to say about all of one snapshot, before anything is selected.
type analysis struct {
	*project.Configs
	tree     *simulate.Tree
	comments comments
	// raw holds one finding for each unit at fault. Comments part them into shown and ignored.
	raw, shown, ignored []diag.Finding
}

func (s *Session) loadOptions() project.LoadOptions {
	options := project.LoadOptions{
		Context:  config.Context{Env: s.env, Version: cmp.Or(s.options.TerragruntVersion, s.Settings.TerragruntVersion), SourceMap: s.sourceMap()},
		Dirs:     slices.Clone(s.roots),
		Excludes: s.Settings.Excludes,
		Progress: s.options.Progress,
	}
	// The search stays out of caches, unless it is told to start in one.
	for _, dir := range s.dirs {
		if slices.ContainsFunc(strings.Split(source.Relative(s.Root(), dir), "/"), source.IsPassedOver) {
			options.Dirs = append(options.Dirs, dir)
		}
	}
	return options
}

func (s *Session) load(ctx context.Context) (err error) {
	s.configs, err = project.Load(ctx, s.fs, s.loadOptions(), s.configs)
	s.fs, s.loader = s.configs.Files, s.configs.Loader
	s.Evaluated += s.configs.Evaluated
	return err
}

// latestStillHolds reports whether the files differ from those of the latest analysis only in what nothing looked at, such as a swap file.
func (s *Session) latestStillHolds() bool {
	old := s.latest
	if old == nil {
		return false
	}
	change := s.fs.ChangeSince(old.Files)
	isTouched := func(u *config.Unit) bool { return change.Touches(u.ReadSet) }
	if slices.ContainsFunc(old.Units, isTouched) || slices.ContainsFunc(old.Stacks, isTouched) || change.Touches(old.Files.DirectReads()) {
		return false
	}
	// Only a search shows whether a unit has come.
	return s.load(context.Background()) == nil &&
		slices.Equal(s.configs.Units, old.Units) && slices.Equal(s.configs.Stacks, old.Stacks) && slices.Equal(s.configs.Unreadable, old.Unreadable)
}

// analyze runs the rules, and reuses what still holds of a previous analysis, which may be nil.
func (s *Session) analyze(configs *project.Configs, previous *analysis) *analysis {
	if previous == nil {
		previous = &analysis{Configs: &project.Configs{}}
	}
	a := &analysis{Configs: configs, tree: s.join(configs, previous.tree), comments: scanComments(configs, previous)}
	a.raw = append(s.runRules(a.tree), s.unreadableDirs(configs)...)
	a.shown, a.ignored = s.applyIgnores(a)
	s.fingerprint(a.shown)
	return a
}

func (s *Session) join(configs *project.Configs, previous *simulate.Tree) *simulate.Tree {
	known := map[*config.Unit]*simulate.Subject{}
	if previous != nil {
		for _, n := range slices.Concat(previous.Nodes, previous.Stacks) {
			known[n.Unit] = n.Subject
		}
	}
	subjectsOf := func(units []*config.Unit) []*simulate.Subject {
		subjects := make([]*simulate.Subject, len(units))
		for i, u := range units {
			if subjects[i] = known[u]; subjects[i] == nil {
				subjects[i] = &simulate.Subject{Unit: u, Name: s.Name(u.Dir)}
			}
		}
		return subjects
	}
	return simulate.Analyze(configs.Files, configs.Loader, subjectsOf(configs.Units), subjectsOf(configs.Stacks), previous)
}
