package lint

import (
	"context"
	"maps"
	"slices"

	"tglint/internal/cache"
	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
)

// previewShare is how many times more units an edit must touch than a preview checks, for that to be worth its time.
const previewShare = 10

// Preview checks an edited file in a few of the units that read it, and takes the rest of the tree to be as the latest
// run left it. It returns nil if Run would not take much longer. The session must have been opened with Watch.
//
// The result has each finding in that file which the latest run had, if it still holds, and each new one that does not
// depend on a unit's inputs. One that only other units' inputs bring about is left to Run.
func (s *Session) Preview(ctx context.Context, path string) *Result {
	if s.latest == nil || s.checksReadAllUnits() {
		return nil
	}
	readers := s.touchedReaders(path)
	sample := s.latest.sampleFor(path, readers)
	if len(sample) == 0 || len(sample)*previewShare > len(readers) {
		return nil
	}
	part := &Session{options: s.options, Settings: s.Settings, baseline: s.baseline, roots: s.roots, dirs: sample, fs: s.fs}
	part.configs = map[string]*project.Configs{}
	for name, configs := range s.configs {
		part.configs[name] = configs.Unsettled()
	}
	// As in a warm run, an index says which other units the sample needs.
	x := &indexing{session: part}
	x.stored = &cache.Index{Units: slices.Collect(x.describe(s.latest, nil))}
	x.plan, part.index = cache.NewPlan(x.stored), x
	x.plan.Select(part.isBelowPaths)
	for range maxRounds {
		if part.leftOut, part.latest = leaveOut(x.plan.LeftOut()), nil; len(part.leftOut.units) < len(readers)/2 {
			return nil
		}
		r, err := part.runOnce(ctx, nil)
		if err != nil {
			return nil
		}
		if x.learn(part.latest); len(x.plan.LeftOut()) == len(part.leftOut.units) {
			return r
		}
	}
	return nil
}

// touchedReaders lists the deployed units that read a file, and that must be evaluated again since the latest run.
func (s *Session) touchedReaders(path string) []string {
	dirs := map[string]bool{}
	for _, v := range s.latest.views {
		change := s.fs.ChangeSince(v.Files)
		isTouched := func(u *simulate.Unit) bool { return u.IsDeployed() && v.covers(u.Dir) && u.IsTouched(change.Touches) }
		for _, u := range v.simulation.Units {
			if u.HasRead(path) && isTouched(u) && s.isBelowPaths(u.Dir) && !s.Settings.Excludes(u.Dir) {
				dirs[u.Dir] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}

// sampleFor picks a reader of a file for each finding that points there, shown or hidden, or else the first reader.
func (a *analysis) sampleFor(path string, readers []string) (sample []string) {
	isElsewhere := func(f diag.Finding) bool {
		return !slices.ContainsFunc(f.Labels(), func(l diag.Label) bool { return l.Span.Filename == path })
	}
	isNoReader := func(dir string) bool { _, found := slices.BinarySearch(readers, dir); return !found }
	for _, f := range mergeByPlace(slices.DeleteFunc(slices.Clone(a.raw), isElsewhere)) {
		units := slices.DeleteFunc(f.Units, isNoReader)
		if len(units) > 0 && !slices.ContainsFunc(sample, func(dir string) bool { return slices.Contains(units, dir) }) {
			sample = append(sample, units[0])
		}
	}
	if len(sample) == 0 {
		return readers[:min(len(readers), 1)]
	}
	return sample
}
