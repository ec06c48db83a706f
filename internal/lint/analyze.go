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
	"tglint/rules"
)

// analysis is what there is to say about all of one snapshot, before anything is selected.
type analysis struct {
	*project.Configs
	simulation *simulate.Result
	comments   comments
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
	a := &analysis{Configs: configs, simulation: s.simulate(configs, simulate.Scenario{}, previous.simulation), comments: scanComments(configs, previous)}
	a.raw = s.runRules(a.simulation)
	a.shown, a.ignored = s.applyIgnores(a)
	a.shown = s.fingerprinted(a.shown)
	return a
}

func (s *Session) simulate(configs *project.Configs, scenario simulate.Scenario, earlier *simulate.Result) *simulate.Result {
	return simulate.Run(project.New(configs, project.Options{WorkDir: s.options.WorkDir, RoleOf: s.roleInSettings}), scenario, earlier)
}

func (s *Session) roleInSettings(dir string) (role project.Role, isSet bool) {
	if s.Settings.Matches(s.Settings.Deployed, dir) {
		return project.Deployed, true
	}
	return project.Catalog, s.Settings.Matches(s.Settings.Templates, dir)
}

func (s *Session) runRules(result *simulate.Result) (findings []diag.Finding) {
	for _, rule := range rules.All() {
		// A rule that the settings turn off may still report a refused file, which must show.
		if rule.OnByDefault() || s.mayBeOn(rule) {
			findings = append(findings, s.rated(rule, rule.Check(result, rules.Options{MockCommands: s.Settings.MockCommands}))...)
		}
	}
	return findings
}
