package lint

import (
	"slices"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/diff"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/rules"
)

// analysis is what there is to say about all of one snapshot, before anything is selected.
type analysis struct {
	// views holds one for each environment. Files is the snapshot of the first.
	views    []*view
	Files    *source.Snapshot
	comments comments
	// base is nil without --base. With it, reviews holds the change as each view has it.
	base    *base
	reviews []*simulate.Review
	// raw holds one finding for each unit at fault in each environment. Comments part them into shown and ignored.
	raw, shown, ignored []diag.Finding
	// deleted holds those of shown whose unit only the base has.
	deleted []diag.Finding
	// usedIgnores holds, by unit, the comments that hide its findings.
	usedIgnores map[string][]usedIgnore
	// commitChange is what --changed is about, and beforeCommit the tree without it. Either is nil unless it was needed.
	commitChange *source.Change
	beforeCommit *analysis
}

// analyze runs the rules in each environment, and reuses what still holds of a previous analysis, which may be nil, as may the base.
func (s *Session) analyze(load func(environment) (*project.Configs, error), previous *analysis, applied *base) (*analysis, error) {
	named, err := s.environments()
	if err != nil {
		return nil, err
	}
	a := &analysis{base: applied}
	for _, e := range append(named, environment{}) {
		covers := func(dir string) bool { return s.covers(e, dir) }
		if e.Name == "" && len(named) > 0 && (s.options.Environment != "" || !slices.ContainsFunc(a.dirs(), covers)) {
			break
		}
		configs, err := load(e)
		if err != nil {
			return nil, err
		}
		v := &view{environment: e, Configs: configs, covers: covers}
		v.simulation = s.simulate(configs, simulate.Scenario{}, previous.viewNamed(e.Name).simulation)
		if v.simulation.Refusal != nil {
			return nil, v.simulation.Refusal
		}
		failed, err := s.runChecks(v, previous.viewNamed(e.Name))
		if err != nil {
			return nil, err
		}
		var review *simulate.Review
		if applied != nil {
			review = applied.review(v)
			v.compared = sync.OnceValue(func() *diff.Comparison { return s.compareWithBase(v, review) })
		}
		findings := append(s.runRules(v.simulation, review), failed...)
		if review != nil {
			a.reviews, findings = append(a.reviews, review), append(findings, s.runChangeRules(v, review)...)
		}
		a.views, a.raw = append(a.views, v), append(a.raw, v.own(findings)...)
	}
	a.Files, a.comments = a.views[0].Files, scanComments(a, previous)
	a.shown, a.ignored = s.applyIgnores(a)
	a.shown = s.fingerprinted(a.shown)
	if applied != nil {
		a.deleted = s.aboutDeletedUnits(a)
	}
	return a, nil
}

// own keeps the findings of the units that the environment covers, and marks them as found there.
func (v *view) own(findings []diag.Finding) []diag.Finding {
	findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return !slices.ContainsFunc(f.Units, v.covers) })
	for i := range findings {
		if v.Name != "" {
			findings[i].Environments = []string{v.Name}
		}
	}
	return findings
}

// viewNamed returns an empty view if the analysis, which may be nil, has none of the name.
func (a *analysis) viewNamed(name string) *view {
	if a != nil {
		if i := slices.IndexFunc(a.views, func(v *view) bool { return v.Name == name }); i >= 0 {
			return a.views[i]
		}
	}
	return &view{Configs: &project.Configs{}}
}

// viewOf returns the first environment that covers a directory, or nil.
func (a *analysis) viewOf(dir string) *view {
	if i := slices.IndexFunc(a.views, func(v *view) bool { return v.covers(dir) }); i >= 0 {
		return a.views[i]
	}
	return nil
}

func (s *Session) simulate(configs *project.Configs, scenario simulate.Scenario, earlier *simulate.Result) *simulate.Result {
	return simulate.Simulate(project.New(configs, project.Options{WorkDir: s.options.WorkDir, RoleOf: s.roleInSettings, KeepsRecords: s.index != nil || s.options.Watch}), scenario, earlier)
}

func (s *Session) roleInSettings(dir string) (role project.Role, isSet bool) {
	if s.Settings.Matches(s.Settings.Deployed, dir) {
		return project.Deployed, true
	}
	return project.Catalog, s.Settings.Matches(s.Settings.Templates, dir)
}

func (s *Session) runRules(result *simulate.Result, review *simulate.Review) (findings []diag.Finding) {
	if s.options.SkipsRules {
		return nil
	}
	for _, rule := range rules.All() {
		// A rule that the settings turn off may still report a refused file, which must show.
		if rule.OnByDefault() || s.mayBeOn(rule) {
			findings = append(findings, s.rated(rule, rule.Check(result, rules.Options{MockCommands: s.Settings.MockCommands, Review: review}))...)
		}
	}
	return findings
}
