package project

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"tglint/internal/limit"
	"tglint/internal/tgconfig"
)

// evaluate takes sorted directories. It returns nil for each unit that a cancelled context kept it from.
// If the tree is past its budget, it cancels the load, with a *limit.Refusal as the cause.
func (l *loading) evaluate(dirs []string, total int) []*tgconfig.Unit {
	units := make([]*tgconfig.Unit, len(dirs))
	if l.ctx.Err() != nil {
		return units
	}
	var done atomic.Int64
	// Those that are loaded already count too, in their place, so that a refusal is the same after any edits.
	all := l.knownUnits(dirs)
	err := limit.NewBudget(l.loader.Snapshot().Root().Relative, len(all)+l.countLeftOut()).Spend(len(all), func(i int) string { return all[i].dir }, func(i int) limit.Cost {
		u := all[i].unit
		if n, isStale := slices.BinarySearch(dirs, all[i].dir); u == nil && isStale && l.ctx.Err() == nil {
			u = l.loader.Load(dirs[n])
			units[n] = u
			if n := int(done.Add(1)); l.Progress != nil {
				l.Progress(total-len(dirs)+n, total)
			}
		}
		if u == nil {
			return limit.Cost{}
		}
		return u.Cost
	})
	if l.evaluated += int(done.Load()); err != nil {
		ctx, cancel := context.WithCancelCause(l.ctx)
		cancel(err)
		l.ctx = ctx
	}
	return units
}

// countLeftOut gives a part of the tree the budget of the whole.
func (l *loading) countLeftOut() (n int) {
	if l.units == nil {
		return len(l.previous.LeftOut)
	}
	for dir := range l.LeftOut {
		if _, isLoaded := l.units[dir]; !isLoaded {
			n++
		}
	}
	return n
}

type knownUnit struct {
	dir string
	// unit is nil if it is yet to be evaluated.
	unit *tgconfig.Unit
}

// knownUnits lists the stacks, and then the units that have been found so far, each in order.
func (l *loading) knownUnits(stale []string) []knownUnit {
	stacks := l.loader.Stacks().Files
	all := make([]knownUnit, 0, len(stacks)+max(len(l.units), len(l.previous.Units)))
	for _, dir := range slices.Sorted(maps.Keys(stacks)) {
		all = append(all, knownUnit{dir, stacks[dir]})
	}
	add := func(dir string, u *tgconfig.Unit) {
		if _, isStale := slices.BinarySearch(stale, dir); isStale {
			u = nil
		}
		all = append(all, knownUnit{dir, u})
	}
	for _, dir := range slices.Sorted(maps.Keys(l.units)) {
		add(dir, l.units[dir])
	}
	if l.units == nil {
		for _, u := range l.previous.Units {
			add(u.Dir, u)
		}
	}
	return all
}

// CountUnits counts those that are left out too.
func (p *Project) CountUnits() int { return len(p.everyUnit) }
