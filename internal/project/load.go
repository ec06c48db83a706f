package project

import (
	"context"
	"maps"
	"slices"
	"strings"

	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// Configs are the units and stack files of a tree, each evaluated by itself. They never change once returned.
type Configs struct {
	// Files also shows the directories that the stacks generate.
	Files  *source.Snapshot
	Loader *tgconfig.Loader
	// Units and Stacks are sorted by Dir. One that no change touches keeps its pointer from one load to the next.
	Units, Stacks []*tgconfig.Unit
	// Unreadable lists the directories that could not be searched.
	Unreadable []string
	// Evaluated counts the units that were not taken over from the previous load.
	Evaluated int

	// LeftOut stands for the units that are not loaded.
	LeftOut []*Outline

	// found holds the units that the search came to, unlike those that are only pointed at.
	found map[string]bool
	// isSettled is set if it is known which units there are: the load was not cut short.
	isSettled bool
	pipeline  pipelinePin
}

// Unsettled returns the configs as the previous of a load that leaves out more units, and so must search for them again.
func (c *Configs) Unsettled() *Configs {
	unsettled := *c
	unsettled.isSettled = false
	return &unsettled
}

// LoadOptions say what to load. But for LeftOut, they must be the same in each load that builds on another.
type LoadOptions struct {
	Context tgconfig.Context
	// Dirs are searched for units and stacks. Paths name single ones. Whatever those point at is loaded too.
	Dirs, Paths []string
	// Excludes keeps directories out of the search. It may be nil.
	Excludes func(dir string) bool
	// LeftOut holds, by directory, the units that need no loading unless another points at them.
	LeftOut map[string]*Outline
	// Progress, if set, is told of each unit loaded, from any goroutine.
	Progress func(done, total int)
}

// Load evaluates a tree, and takes over what still holds of a previous load, which may be nil.
// If the context is cancelled or the budget spent it returns that error, with a result that is good only as the next previous.
func Load(ctx context.Context, files *source.Snapshot, options LoadOptions, previous *Configs) (*Configs, error) {
	l := &loading{ctx: ctx, LoadOptions: options, previous: previous}
	if previous != nil {
		l.change = files.ChangeSince(previous.Files)
	}
	pipeline := l.readPipeline(files)
	if previous == nil || pipeline.release != previous.pipeline.release {
		options.Context.Pipeline = pipeline.release
		l.previous, l.change = &Configs{Files: files, Loader: tgconfig.NewLoader(files, options.Context)}, files.ChangeSince(files)
	}
	configs, done := l.reloadEdited(files)
	if !done {
		configs = l.loadAll(files)
	}
	configs.pipeline = pipeline
	l.settleMixedMaps(configs)
	return configs, context.Cause(l.ctx)
}

// pipelinePin is the release that the pipelines install. It is kept out of the units' read sets, since an edit to a pipeline affects no unit.
type pipelinePin struct {
	release terragrunt.Release
	reads   *source.ReadSet
}

// PipelineReads is what the release of the pipelines was read from.
func (c *Configs) PipelineReads() *source.ReadSet { return c.pipeline.reads }

func (l *loading) readPipeline(files *source.Snapshot) pipelinePin {
	if l.previous != nil && !l.change.Touches(l.previous.pipeline.reads) {
		return l.previous.pipeline
	}
	reader := files.NewReader()
	release := tgconfig.PipelineRelease(reader)
	return pipelinePin{release, reader.Finish()}
}

// loading is one call of Load.
type loading struct {
	ctx context.Context
	LoadOptions
	previous *Configs
	// change is how the loader's snapshot differs from the previous one.
	change *source.Change
	loader *tgconfig.Loader
	// units holds every unit that has been found; a nil entry is yet to be evaluated.
	units     map[string]*tgconfig.Unit
	found     map[string]bool
	evaluated int
}

// reloadEdited is the short way after a keystroke, for when no unit can have come or gone.
func (l *loading) reloadEdited(files *source.Snapshot) (configs *Configs, done bool) {
	isWantedNow := func(o *Outline) bool { return l.LeftOut[o.Dir] == nil }
	if !l.previous.isSettled || l.change.Reshapes() || slices.ContainsFunc(l.previous.Stacks, l.isTouched) || slices.ContainsFunc(l.previous.LeftOut, isWantedNow) {
		return nil, false
	}
	l.loader = l.previous.Loader.For(files)
	costly := len(l.loader.CostlyFiles())
	var dirs []string
	for _, u := range l.previous.Units {
		if l.isTouched(u) {
			dirs = append(dirs, u.Dir)
		}
	}
	next := *l.previous
	next.Files, next.Loader, next.Units = files, l.loader, slices.Clone(next.Units)
	for n, u := range l.evaluate(dirs, len(next.Units)) {
		i, _ := search(l.previous.Units, dirs[n])
		if u == nil || !slices.Equal(u.Neighbours(), next.Units[i].Neighbours()) {
			next.isSettled = false
		}
		next.Units[i] = u
	}
	next.Units, next.Evaluated = slices.DeleteFunc(next.Units, func(u *tgconfig.Unit) bool { return u == nil }), l.evaluated
	if next.isSettled && len(l.loader.CostlyFiles()) == costly {
		return &next, true
	}
	l.previous, l.change = &next, files.ChangeSince(files)
	return nil, false
}

func search(units []*tgconfig.Unit, dir string) (int, bool) {
	return slices.BinarySearchFunc(units, dir, func(u *tgconfig.Unit, dir string) int { return strings.Compare(u.Dir, dir) })
}

func (l *loading) isTouched(u *tgconfig.Unit) bool { return l.change.Touches(u.ReadSet) }

// untouched returns what a directory held in the previous load, if that still holds.
func (l *loading) untouched(earlier []*tgconfig.Unit, dir string) *tgconfig.Unit {
	if i, found := search(earlier, dir); found && !l.isTouched(earlier[i]) {
		return earlier[i]
	}
	return nil
}

func (l *loading) loadAll(files *source.Snapshot) *Configs {
	l.loader, l.units, l.found = l.previous.Loader.WithoutStacks(files), map[string]*tgconfig.Unit{}, map[string]bool{}
	found := l.discover()
	for _, path := range l.Paths {
		l.follow(path)
	}
	l.loadPending()
	// Of the readers of a shared file that proved too costly, some may have got through first.
	if costly := l.loader.CostlyFiles(); len(costly) > 0 {
		l.previous = &Configs{Files: l.previous.Files, Loader: l.previous.Loader, Stacks: l.previous.Stacks}
		l.unload(func(u *tgconfig.Unit) bool { return slices.ContainsFunc(costly, u.HasRead) })
		l.loadPending()
	}
	c := &Configs{Files: l.loader.Snapshot(), Loader: l.loader, Stacks: l.stackFiles(), Evaluated: l.evaluated}
	for _, dir := range slices.Sorted(maps.Keys(l.units)) {
		if u := l.units[dir]; u != nil {
			c.Units = append(c.Units, u)
		}
	}
	for dir, outline := range l.LeftOut {
		if l.units[dir] == nil {
			c.LeftOut = append(c.LeftOut, outline)
		}
	}
	c.Unreadable, c.found, c.isSettled = found.Unreadable, l.found, l.ctx.Err() == nil
	return c
}

func (l *loading) unload(isStale func(*tgconfig.Unit) bool) {
	for dir, u := range l.units {
		if u != nil && isStale(u) {
			l.units[dir] = nil
		}
	}
}

// loadPending loads the units that have been found, then those that they point at, until none is left.
func (l *loading) loadPending() {
	for {
		var pending, stale []string
		for dir, u := range l.units {
			if u == nil {
				pending = append(pending, dir)
			}
		}
		if len(pending) == 0 {
			return
		}
		// In path order, neighbours share their caches, and the order of work is the same on each run.
		slices.Sort(pending)
		l.change = l.loader.Snapshot().ChangeSince(l.previous.Files)
		for _, dir := range pending {
			if l.units[dir] = l.untouched(l.previous.Units, dir); l.units[dir] == nil {
				stale = append(stale, dir)
			}
		}
		for i, u := range l.evaluate(stale, len(l.units)) {
			l.units[stale[i]] = u
		}
		if l.ctx.Err() != nil {
			return
		}
		var neighbours []string
		for _, dir := range pending {
			neighbours = append(neighbours, l.units[dir].Neighbours()...)
		}
		for _, path := range neighbours {
			l.follow(path)
		}
	}
}

// stackFiles lists the stacks. All are evaluated whenever the layout may have changed, but an untouched one keeps its pointer.
func (l *loading) stackFiles() []*tgconfig.Unit {
	stacks := l.loader.Stacks()
	l.change = l.loader.Snapshot().ChangeSince(l.previous.Files)
	var files []*tgconfig.Unit
	for _, dir := range slices.Sorted(maps.Keys(stacks.Files)) {
		if old := l.untouched(l.previous.Stacks, dir); old != nil && slices.Equal(stacks.Members[dir], l.previous.Loader.Stacks().Members[dir]) {
			stacks.Files[dir] = old
		}
		files = append(files, stacks.Files[dir])
	}
	return files
}
