package lint

import (
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tglint/internal/check"
	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/settings"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// checks lists the check blocks of the settings.
func (s *Session) checks() []*check.Check {
	checks := make([]*check.Check, len(s.Settings.Checks))
	for i, c := range s.Settings.Checks {
		checks[i] = c.Check
	}
	return checks
}

// checksReadAllUnits reports whether a check needs the units that a warm run would leave out.
func (s *Session) checksReadAllUnits() bool {
	return slices.ContainsFunc(s.Settings.Checks, func(c *settings.Check) bool { return c.ReadsUnits() && s.mayBeOn(c.Rule) })
}

// runChecks runs the check blocks in one environment, and takes over what still holds of an earlier view.
func (s *Session) runChecks(v, earlier *view) (findings []diag.Finding, err error) {
	if len(s.Settings.Checks) == 0 {
		return nil, nil
	}
	options := s.checkOptions()
	options.Earlier = earlier.checks
	for _, u := range v.simulation.Units {
		if u.IsDeployed() && v.covers(u.Dir) && !s.Settings.Excludes(u.Dir) {
			options.Units = append(options.Units, u)
		}
	}
	if v.checks, err = check.Run(s.checks(), v.simulation, options); err != nil {
		return nil, inSettings(err)
	}
	for _, c := range s.Settings.Checks {
		findings = append(findings, s.rated(c.Rule, v.checks.Findings(c.Check))...)
	}
	return findings, nil
}

// noteAbsentPaths names the folders that the paths of a check start with, and that the tree lacks. A misspelt one would pass in silence.
func (s *Session) noteAbsentPaths() {
	for _, c := range s.Settings.Checks {
		for _, glob := range c.Paths {
			// The units of a stack are in no checkout.
			written, _, _ := strings.Cut(glob, terragrunt.StackDir)
			folder, _ := doublestar.SplitPattern(strings.Trim(written, "/") + "/**")
			if s.fs.Kind(filepath.Join(filepath.Dir(s.Settings.Path), folder)) == source.Missing {
				s.notify("the path %q of %s matches no unit, since there is no folder %s", glob, c.Name, folder)
			}
		}
	}
}

// inSettings makes a mistake in a check the same kind of error as any other in the settings.
func inSettings(err error) error {
	if mistake, ok := errors.AsType[*check.Mistake](err); ok {
		return &settings.Error{Span: mistake.Span, Message: mistake.Message}
	}
	return err
}

func (s *Session) checkOptions() check.Options {
	return check.Options{NameOf: s.pathInChecks, Applies: s.checkApplies}
}

func (s *Session) checkApplies(c *check.Check, u *tgconfig.Unit) bool {
	block := s.Settings.CheckNamed(c.Name)
	return s.Settings.Covers(block, u.Dir) && s.severity(block.Rule, u.Dir, u.Config) != diag.Off
}

// pathInChecks starts where the globs of the settings do, so that a check means the same wherever tglint runs.
func (s *Session) pathInChecks(dir string) string {
	if start := filepath.Dir(s.Settings.Path); source.Within(dir, start) && source.Within(start, s.Root()) {
		return source.Relative(start, dir)
	}
	return source.Relative(s.Root(), dir)
}

// couldTell reports whether a rule or a check would have found an old finding, had it still been there.
func (s *Session) couldTell(v *view, rule string, question simulate.Question) bool {
	return s.Settings.Rule(rule).CouldTell(question) && !v.checks.IsUndecided(rule, v.simulation.Unit(question.Dir))
}

// covering yields the comments that hide a finding. For a check, one may also stand on any line that it leads to.
func (all comments) covering(f *diag.Finding) iter.Seq[ignore.Comment] {
	lines := []diag.Label{f.At}
	if strings.HasPrefix(f.Rule, check.Prefix) {
		lines = f.Labels()
	}
	return func(yield func(ignore.Comment) bool) {
		for _, line := range lines {
			for _, comment := range all[line.Span.Filename] {
				if comment.Covers(&diag.Finding{Rule: f.Rule, At: line}) && !yield(comment) {
					return
				}
			}
		}
	}
}
