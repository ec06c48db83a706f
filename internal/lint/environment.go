package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tglint/internal/check"
	"tglint/internal/diag"
	"tglint/internal/diff"
	"tglint/internal/project"
	"tglint/internal/settings"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// environment is one of those that the settings name, or the zero value for the units that none of them covers.
type environment struct{ settings.Environment }

// view is the tree as one environment has it.
type view struct {
	environment
	*project.Configs
	simulation *simulate.Result
	// compared returns how the units differ from the base. It is nil without one.
	compared func() *diff.Comparison
	checks   *check.Results
	// covers reports whether the environment applies to the unit in a directory.
	covers func(dir string) bool
	// unreached is set in the first view of an analysis, once it has been asked for.
	unreached *unreachedModules
}

// environments lists the named ones that are to be checked.
func (s *Session) environments() ([]environment, error) {
	var chosen []environment
	var names []string
	for _, e := range s.Settings.Environments {
		if names = append(names, e.Name); s.options.Environment == "" || s.options.Environment == e.Name {
			chosen = append(chosen, environment{e})
		}
	}
	switch name := s.options.Environment; {
	case name == "" || len(chosen) > 0:
		return chosen, nil
	case len(names) == 0:
		return nil, fmt.Errorf("there is no environment %q: %s names none", name, settings.FileName)
	default:
		return nil, fmt.Errorf("there is no environment %q; the settings name %s", name, diag.List(names, 10))
	}
}

func (s *Session) covers(e environment, dir string) bool {
	if e.Name == "" {
		return !slices.ContainsFunc(s.Settings.Environments, func(named settings.Environment) bool { return s.covers(environment{named}, dir) })
	}
	return e.Paths == nil || s.Settings.Matches(e.Paths, dir)
}

// variable looks a name up. What the user declares for the run wins over the real environment, and that over the settings' defaults.
func (s *Session) variable(e environment, name string) (string, bool) {
	s.index.noteVariable(name)
	if value, isSet := s.declaredVariable(e, name); isSet {
		return value, true
	}
	if value, isSet := s.options.Env(name); isSet {
		return value, true
	}
	value, isSet := s.Settings.Env[name]
	return value, isSet
}

func (s *Session) declaredVariable(e environment, name string) (string, bool) {
	if value, isSet := s.options.Variables[name]; isSet {
		return value, true
	}
	value, isSet := e.Env[name]
	return value, isSet
}

// features joins the settings, Terragrunt's own variable, the environment and the flags; the later wins.
func (s *Session) features(e environment) map[string]string {
	all := map[string]string{}
	maps.Copy(all, s.Settings.Features)
	current, _ := s.variable(e, "TG_FEATURE")
	old, _ := s.variable(e, "TERRAGRUNT_FEATURE")
	for entry := range strings.SplitSeq(cmp.Or(current, old), ",") {
		if name, value, ok := strings.Cut(entry, "="); ok {
			all[strings.TrimSpace(name)] = value
		}
	}
	maps.Copy(all, e.Features)
	maps.Copy(all, s.options.Features)
	return all
}

func (s *Session) loadOptions(e environment) project.LoadOptions {
	options := project.LoadOptions{
		Context: tgconfig.Context{
			Env:      func(name string) (string, bool) { return s.variable(e, name) },
			Declares: func(name string) bool { _, isSet := s.declaredVariable(e, name); return isSet },
			Features: s.features(e), Commands: slices.Concat(e.Commands, s.Settings.Commands),
			Version: cmp.Or(s.options.TerragruntVersion, s.Settings.TerragruntVersion), SourceMap: s.sourceMap(),
			Keep: check.Keep(s.checks(), s.checkOptions()), Touched: s.touched,
		},
		Dirs:     slices.Clone(s.roots),
		Excludes: s.Settings.Excludes,
		LeftOut:  s.leftOut.outlines[e.Name],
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
