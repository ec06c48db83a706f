package lint

import (
	"context"
	"maps"
	"slices"

	"tglint/internal/cache"
	"tglint/internal/project"
	"tglint/internal/source"
)

// leftOut is what a warm run takes from the index in place of the units that it does not load.
type leftOut struct {
	units []*cache.Unit
	// outlines are by environment, then by directory.
	outlines    map[string]map[string]*project.Outline
	causes      []cache.Cause
	usedIgnores map[cache.UsedIgnore]bool
}

func leaveOut(units []*cache.Unit) leftOut {
	out := leftOut{units: units, outlines: map[string]map[string]*project.Outline{}, usedIgnores: map[cache.UsedIgnore]bool{}}
	for _, u := range units {
		for _, outline := range u.Outlines {
			if out.outlines[outline.Environment] == nil {
				out.outlines[outline.Environment] = make(map[string]*project.Outline, len(units))
			}
			out.outlines[outline.Environment][u.Dir] = outline.Outline
		}
		out.causes = append(out.causes, u.Causes...)
		for _, use := range u.UsedIgnores {
			out.usedIgnores[use] = true
		}
	}
	return out
}

func (out leftOut) uses(use usedIgnore) bool {
	return len(out.usedIgnores) > 0 && out.usedIgnores[use.stored()]
}

// maxRounds bounds how often a warm run starts over with more units. Most need one round.
const maxRounds = 4

// run loads the units that the index says are needed, and more for as long as their results show a need.
func (x *indexing) run(ctx context.Context, c *commit) (*Result, error) {
	s := x.session
	isBehind := x.makePlan(c)
	for round := 1; ; round++ {
		if round == maxRounds {
			x.plan.WantAll()
		}
		s.leftOut, s.latest = leaveOut(x.plan.LeftOut()), nil
		r, err := s.runOnce(ctx, c)
		if len(s.leftOut.units) > 0 && !x.isEnough(c, r) {
			continue
		}
		if err == nil && (len(s.leftOut.units) == 0 || isBehind || x.hasNewUnits) {
			x.save(s.latest)
		}
		return r, err
	}
}

// makePlan reports whether the index has fallen so far behind the tree that to write it anew is worth the time.
func (x *indexing) makePlan(c *commit) (isBehind bool) {
	s := x.session
	// A run on all of the tree has no use for an index.
	if !s.isBelowPaths(s.Root()) {
		x.read()
	}
	if x.plan = cache.NewPlan(x.stored); len(x.stored.Units) == 0 {
		return true
	}
	x.plan.Select(s.isBelowPaths)
	x.plan.Touch(s.fs.KeysOf(s.fs.ChangeAt(x.named(c, s.fs)...)))
	ifCurrent := len(x.plan.LeftOut())
	change := s.fs.KeysChangedSince(x.stored.Inventory)
	x.plan.TouchTree(change)
	x.plan.Touch(change)
	return (ifCurrent-len(x.plan.LeftOut()))*writeCost > len(x.stored.Units)
}

// writeCost says that to load one unit takes about as long as to write this many to the index.
const writeCost = 50

// named lists the files that select units.
func (x *indexing) named(c *commit, files *source.Snapshot) []string {
	if c == nil {
		return x.session.files
	}
	return slices.Concat(x.session.files, c.paths(files))
}

// isEnough widens the plan by what a round has shown, and reports whether the round had all of it. The result is nil after an error.
func (x *indexing) isEnough(c *commit, r *Result) bool {
	s, now := x.session, x.session.latest
	if r == nil || len(r.Crashes) > 0 {
		x.plan.WantAll()
		return false
	}
	x.plan.Select(r.Selects)
	x.learn(now)
	for _, v := range now.views {
		paths := x.named(c, v.Files)
		x.plan.Touch(v.Files.KeysOf(v.Files.ChangeAt(slices.Concat(paths, goneUnitDirs(v, paths))...)))
	}
	if now.commitChange != nil {
		change := now.Files.KeysOf(now.commitChange)
		x.plan.Touch(change)
		x.plan.TouchTree(change)
	}
	if now.beforeCommit != nil {
		x.learn(now.beforeCommit)
	}
	return len(x.plan.LeftOut()) == len(s.leftOut.units)
}

// learn holds an analysis against the index.
func (x *indexing) learn(a *analysis) {
	fresh := slices.Collect(x.describe(a, nil))
	whole := slices.Concat(fresh, x.session.leftOut.units)
	for _, v := range a.views {
		// Only a run on all units can tell which of them a limit stops at.
		if x.plan.Fill(v.simulation.Gaps()); len(v.Loader.CostlyFiles()) > 0 || !cache.FitsBudget(whole, v.Name) {
			x.plan.WantAll()
		}
	}
	isLoaded := map[*cache.Unit]bool{}
	for _, u := range fresh {
		old := x.plan.Indexed(u.Dir, u.IsStack)
		isLoaded[old] = true
		x.plan.Need(project.UnitKey(u.Dir))
		x.plan.Need(u.Needs...)
		x.compare(old, u)
	}
	isLeftOut := map[*cache.Unit]bool{}
	for _, u := range x.session.leftOut.units {
		isLeftOut[u] = true
	}
	for _, old := range x.stored.Units {
		if !isLoaded[old] && !isLeftOut[old] {
			x.compare(old, nil)
		}
	}
	x.compareIgnores(fresh, isLeftOut)
}

// compare takes nil for a unit that has come or gone.
func (x *indexing) compare(old, now *cache.Unit) {
	hasSameRole := func(a, b cache.Outline) bool { return a.Environment == b.Environment && a.Role == b.Role }
	either := now
	if now == nil {
		either = old
	}
	switch {
	case old != nil && now != nil && len(old.Outlines) == len(now.Outlines):
		if !slices.EqualFunc(old.Outlines, now.Outlines, hasSameRole) {
			x.plan.Affect(old.Dir)
		}
	case either.IsStack:
		x.plan.WantAll()
	default:
		x.hasNewUnits = true
		x.plan.Affect(either.Dir)
		x.plan.Change(project.UnitListKey)
	}
	if now != nil && x.plan.IsAffected(old) {
		x.plan.Change(now.Offers...)
	}
}

// compareIgnores finds the comments that have come into use or fallen out of it, which all their readers would report.
func (x *indexing) compareIgnores(fresh []*cache.Unit, isLeftOut map[*cache.Unit]bool) {
	was, is := maps.Clone(x.session.leftOut.usedIgnores), maps.Clone(x.session.leftOut.usedIgnores)
	add := func(into map[cache.UsedIgnore]bool, u *cache.Unit) {
		for _, use := range u.UsedIgnores {
			into[use] = true
		}
	}
	for _, u := range x.stored.Units {
		if !isLeftOut[u] {
			add(was, u)
		}
	}
	for _, u := range fresh {
		add(is, u)
	}
	for _, uses := range []map[cache.UsedIgnore]bool{was, is} {
		for use := range uses {
			if was[use] != is[use] {
				x.plan.AffectOffering(use.Readers)
			}
		}
	}
}
