package diff

import (
	"cmp"
	"slices"
	"sync"

	"tglint/internal/limit"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// Comparison is how some pairs of units differ. It keeps no plan.
type Comparison struct {
	// Units holds those that are not the same, in the order of their directories.
	Units []*Unit
	// Pairs holds all, whether or not they had to be evaluated.
	Pairs []Pair

	before, after *tree
	// edits is nil if the sides are two environments, so that no apply leads from one to the other.
	edits   *edits
	harms   func() map[*simulate.Unit]*Unit
	created func() map[string][]createdInstance
}

// OfChange compares the units of a base with those of the head. changed lists the paths that differ.
// A pair that is not touched is evaluated only if one of its producers gives something else.
func OfChange(base, head *simulate.Result, pairs []Pair, changed []string) *Comparison {
	c := newComparison(newTree(base, ""), newTree(head, ""))
	c.edits = newEdits(base.Files, head.Files, changed)
	untouched := map[*simulate.Unit]*simulate.Unit{}
	for _, pair := range pairs {
		switch {
		case pair.After == nil:
		case pair.Before == nil || pair.State == OtherState:
			c.after.owners[pair.After] = "new " + pair.After.Dir
		case pair.IsTouched:
			c.after.owners[pair.After] = pair.Before.Dir
		default:
			untouched[pair.Before] = pair.After
		}
	}
	touched := slices.DeleteFunc(slices.Clone(base.Units), func(u *simulate.Unit) bool { return untouched[u] != nil || !u.IsDeployed() })
	for _, reached := range base.Dependents(touched) {
		delete(untouched, reached)
	}
	c.before.sameAs, c.before.other = untouched, c.after
	c.compareAll(pairs)
	return c
}

// Directory is the units at or below a directory.
type Directory struct {
	*simulate.Result
	Dir string
}

// OfEnvironments compares the units of two directories that have the same path below each.
func OfEnvironments(first, second Directory, isWanted func(dir string) bool) *Comparison {
	c := newComparison(newTree(first.Result, first.Dir), newTree(second.Result, second.Dir))
	var pairs []Pair
	position := map[string]int{}
	for _, t := range []*tree{c.before, c.after} {
		for _, u := range t.Units {
			if !u.IsDeployed() || !source.Within(u.Dir, t.root) || !isWanted(u.Dir) {
				continue
			}
			path := source.Relative(t.root, u.Dir)
			if _, isPaired := position[path]; !isPaired {
				position[path], pairs = len(pairs), append(pairs, Pair{IsTouched: true})
			}
			if t.owners[u] = path; t == c.before {
				pairs[position[path]].Before = u
			} else {
				pairs[position[path]].After = u
			}
		}
	}
	c.compareAll(pairs)
	return c
}

func newComparison(before, after *tree) *Comparison {
	c := &Comparison{before: before, after: after}
	c.created, c.harms = sync.OnceValue(c.createdByType), sync.OnceValue(c.traceHarms)
	return c
}

// compareAll takes the pairs level by level, so that each finds the outputs of its producers.
func (c *Comparison) compareAll(pairs []Pair) {
	c.Pairs = pairs
	var levels [][]Pair
	for _, pair := range pairs {
		level := 0
		if pair.After != nil {
			level = pair.After.Level() + 1
		}
		for len(levels) <= level {
			levels = append(levels, nil)
		}
		levels[level] = append(levels[level], pair)
	}
	for _, level := range levels {
		level = slices.DeleteFunc(level, func(pair Pair) bool {
			return !pair.IsTouched && len(pair.Unfollowed) == 0 && !c.mayBeGivenOtherValues(pair)
		})
		units := make([]*Unit, len(level))
		limit.Parallel(len(level), func(i int) { units[i] = c.compare(level[i], onlyValues) })
		for _, u := range units {
			c.before.results[u.Before], c.after.results[u.After] = u, u
			if !u.IsSame() {
				c.Units = append(c.Units, u)
			}
		}
	}
	slices.SortFunc(c.Units, func(a, b *Unit) int { return cmp.Compare(a.Dir(), b.Dir()) })
}

func (c *Comparison) mayBeGivenOtherValues(pair Pair) bool {
	return c.before.mayGiveOtherValuesTo(pair.Before) || c.after.mayGiveOtherValuesTo(pair.After)
}

// Trace compares some units again, in parallel, and records where each value comes from. That takes longer, and it
// shows more secrets for what they are. So whatever prints a value takes it from here.
func Trace(units []*Unit) []*Unit { return compareAgain(units, withCauses) }

func compareAgain(units []*Unit, wanted depth) []*Unit {
	traced := make([]*Unit, len(units))
	limit.Parallel(len(units), func(i int) {
		traced[i] = units[i].comparison.compare(units[i].Pair, wanted)
		traced[i].Environment = units[i].Environment
	})
	return traced
}

// Harms returns the Losses, DroppedInputs and Failures of a unit of the head, or nil if it has none.
func (c *Comparison) Harms(u *simulate.Unit) *Unit { return c.harms()[u] }

func (c *Comparison) traceHarms() map[*simulate.Unit]*Unit {
	harms := map[*simulate.Unit]*Unit{}
	suspects := slices.DeleteFunc(slices.Clone(c.Units), func(u *Unit) bool { return !u.mayHarm })
	for units := range slices.Chunk(suspects, TracedAtOnce) {
		for _, u := range compareAgain(units, withHarms) {
			harms[u.After] = &Unit{Pair: u.Pair, Losses: u.Losses, DroppedInputs: u.DroppedInputs, Failures: u.Failures}
		}
	}
	return harms
}

// TracedAtOnce is how many traced units a caller should keep in memory together.
const TracedAtOnce = 64
