package lint

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/baseline"
	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/internal/tgconfig"
	"tglint/rules"
)

// unreachedModules are the folders of code that no deployed unit reads, as when units name their own repository by
// its URL. Each is checked only once it is asked for. Its directory stands for the unit in its findings.
type unreachedModules struct {
	*view
	// codeDirs are all folders of code, and dirs those that are unreached. Both are sorted.
	codeDirs, dirs []string
	// addedNames holds what any unit adds to its module, such as var.region from a generate block.
	addedNames map[string]bool
	loaded     map[string]*tgconfig.UnreachedModule
}

// unreached finds the modules on first use, and takes over from the latest run those that no change touches.
func (s *Session) unreached(a *analysis) *unreachedModules {
	if a.views[0].unreached != nil {
		return a.views[0].unreached
	}
	all := &unreachedModules{view: a.views[0], codeDirs: s.codeDirs(a.Files), addedNames: map[string]bool{}, loaded: map[string]*tgconfig.UnreachedModule{}}
	isReached := map[string]bool{}
	for _, v := range a.views {
		for _, u := range v.simulation.Units {
			if u.Module != nil {
				for _, name := range u.Module.AddedNames {
					all.addedNames[name] = true
				}
			}
			if u.IsDeployed() && u.RunsItsModule() {
				addCodeDirs(isReached, u.Sources)
			} else if u.Module != nil {
				addCodeDirs(isReached, codeReadAsText(u))
			}
		}
	}
	all.dirs = slices.DeleteFunc(slices.Clone(all.codeDirs), func(dir string) bool {
		// Code beside a config, or below a placeholder of a project template, is no whole module.
		return isReached[dir] || a.Files.IsUnit(dir) || s.Settings.Excludes(dir) || strings.Contains(dir, "{{")
	})
	if earlier := s.latestUnreached; earlier != nil && len(earlier.loaded) > 0 {
		change := a.Files.ChangeSince(earlier.Files)
		for dir, m := range earlier.loaded {
			if !change.Touches(m.ReadSet) {
				all.loaded[dir] = m
			}
		}
	}
	a.views[0].unreached = all
	return all
}

func (s *Session) codeDirs(files *source.Snapshot) (dirs []string) {
	for _, root := range s.roots {
		dirs = append(dirs, files.DiscoverCode(root, tfconfig.IsCode)...)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// codeReadAsText lists the files that a unit reads outside its modules, as a generate block does with file("provider.tf").
func codeReadAsText(u *simulate.Unit) []string {
	return slices.DeleteFunc(slices.Clone(u.Sources), func(path string) bool {
		return filepath.Dir(path) == u.Module.SourceDir || slices.Contains(u.Module.CalledDirs, filepath.Dir(path))
	})
}

func addCodeDirs(dirs map[string]bool, files []string) {
	for _, path := range files {
		if dir, name := filepath.Split(path); tfconfig.IsCode(name) {
			dirs[dir[:len(dir)-1]] = true
		}
	}
}

func (all *unreachedModules) has(dir string) bool {
	_, found := slices.BinarySearch(all.dirs, dir)
	return found
}

// load has a budget of its own. The modules that come after it is spent are undecided, so that no unit goes unchecked for them.
func (all *unreachedModules) load(dirs []string) []*tgconfig.UnreachedModule {
	modules := make([]*tgconfig.UnreachedModule, len(dirs))
	err := limit.NewBudget(all.Files.Root().Relative, len(all.dirs)).Spend(len(dirs), func(i int) string { return dirs[i] }, func(i int) limit.Cost {
		if modules[i] = all.loaded[dirs[i]]; modules[i] == nil {
			modules[i] = all.Loader.LoadUnreachedModule(dirs[i])
		}
		return modules[i].Cost
	})
	afforded := len(dirs)
	if refusal, isSpent := errors.AsType[*limit.Refusal](err); isSpent {
		afforded = refusal.Afforded
	}
	for _, m := range modules[:afforded] {
		all.loaded[m.Dir] = m
	}
	for i := afforded; i < len(dirs); i++ {
		message := fmt.Sprintf("the modules that no unit reaches take more steps than the limit of %d for a run", limit.StepsOfRun(len(all.dirs)))
		modules[i] = &tgconfig.UnreachedModule{Dir: dirs[i], Limits: []string{message}, ReadSet: &source.ReadSet{}}
	}
	return modules
}

// errorsOf leaves out the references to what some unit adds to its module.
func (all *unreachedModules) errorsOf(m *tgconfig.UnreachedModule) []tfconfig.Error {
	return slices.DeleteFunc(slices.Clone(m.Errors), func(e tfconfig.Error) bool {
		return all.addedNames[e.Undeclared] || e.MissingFile != "" && all.someUnitHolds(e.MissingFile)
	})
}

// someUnitHolds reports whether a file lies beside some unit's config, from where Terragrunt copies it to the module.
func (all *unreachedModules) someUnitHolds(path string) bool {
	return slices.ContainsFunc(all.Units, func(u *tgconfig.Unit) bool { return all.Files.Kind(filepath.Join(u.Dir, path)) != source.Missing })
}

// checkUnreachedModules adds the findings of the selected modules to an analysis, and to its base.
func (s *Session) checkUnreachedModules(a *analysis, r *Result) {
	all := s.unreached(a)
	s.latestUnreached = all
	dirs := slices.DeleteFunc(slices.Clone(all.dirs), func(dir string) bool { return !r.selected[dir] })
	modules := all.load(dirs)
	faulty := s.addModuleFindings(a, modules)
	for _, m := range modules {
		if len(m.Limits) > 0 {
			r.modulesPastLimits = append(r.modulesPastLimits, m)
		}
		if m.Crash != "" {
			r.Crashes = append(r.Crashes, fmt.Sprintf("%s: %s", s.Name(m.Dir), m.Crash))
		}
	}
	if r.raw = a.raw; a.base != nil && len(faulty) > 0 {
		inBase := s.unreached(a.base.analysis)
		s.addModuleFindings(a.base.analysis, inBase.load(slices.DeleteFunc(slices.Clone(faulty), func(dir string) bool { return !inBase.has(dir) })))
	}
	isInBaseline := func(entry baseline.Entry) bool { return slices.Contains(dirs, filepath.Join(s.Root(), entry.Unit)) }
	if len(faulty)+len(r.modulesPastLimits) > 0 || len(dirs) > 0 && slices.ContainsFunc(s.baseline, isInBaseline) {
		s.needAllUnits()
	}
}

// needAllUnits has a warm run start over. A unit that it has left out may reach a module, or generate a name that the module lacks.
func (s *Session) needAllUnits() {
	if s.index != nil {
		s.index.plan.WantAll()
	}
}

// addModuleFindings returns the modules that have any. No deployed unit reads their files, so the findings so far stay as they are.
func (s *Session) addModuleFindings(a *analysis, modules []*tgconfig.UnreachedModule) (faulty []string) {
	all := s.unreached(a)
	var findings []diag.Finding
	for _, m := range modules {
		faults := all.errorsOf(m)
		if len(faults) == 0 {
			continue
		}
		faulty = append(faulty, m.Dir)
		for _, rule := range rules.All() {
			findings = append(findings, s.rated(rule, rule.CheckUnreachedModule(m.Dir, faults))...)
		}
	}
	var shown []diag.Finding
	own, scanned := comments{}, map[string]bool{}
	for _, f := range findings {
		own.scan(a.Files, []string{f.At.Span.Filename}, scanned)
		if own.cover(&f) {
			a.ignored = append(a.ignored, f)
		} else {
			shown = append(shown, f)
		}
	}
	a.raw, a.shown = append(a.raw, findings...), append(a.shown, s.fingerprinted(shown)...)
	return faulty
}

// staleEntries picks, from the entries of the baseline that a run did not find, those whose check really ran.
func (s *Session) staleEntries(r *Result, missing []baseline.Entry) (stale []baseline.Entry) {
	var ofUnits []baseline.Entry
	all := r.views[0].unreached
	for _, entry := range missing {
		dir, rule := filepath.Join(s.Root(), entry.Unit), rules.Lookup(entry.Rule)
		switch {
		case !all.has(dir):
			ofUnits = append(ofUnits, entry)
		case r.selected[dir] && all.loaded[dir] != nil && all.loaded[dir].IsWhole && rule != nil && s.severity(rule, dir, filepath.Join(s.Root(), entry.File)) != diag.Off:
			stale = append(stale, entry)
		}
	}
	return append(s.staleEntriesOfUnits(r, ofUnits), stale...)
}

// unreachedStillHold reports whether a change leaves the modules of the latest run alone.
func (s *Session) unreachedStillHold() bool {
	all := s.latestUnreached
	if all == nil {
		return true
	}
	change := s.fs.ChangeSince(all.Files)
	for _, m := range all.loaded {
		if change.Touches(m.ReadSet) {
			return false
		}
	}
	return slices.Equal(s.codeDirs(s.fs), all.codeDirs)
}
