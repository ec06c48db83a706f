package lint

import (
	"slices"

	"tglint/internal/backend"
	"tglint/internal/diff"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// compareWithBase compares the units that an environment covers, and those that they need.
func (s *Session) compareWithBase(v *view, review *simulate.Review) *diff.Comparison {
	change := s.newTreeChange(v, review, nil)
	var pairs []diff.Pair
	hasSuccessor := map[*simulate.Unit]bool{}
	for _, u := range review.Head.Units {
		hasSuccessor[review.Before(u)] = hasSuccessor[review.Before(u)] || u.IsDeployed()
	}
	for _, u := range v.coveredWithProducers() {
		pairs = append(pairs, s.pairOf(change, u))
	}
	for _, old := range review.Removed {
		if !hasSuccessor[old] && !review.MayStillPlace(old) {
			pairs = append(pairs, diff.Pair{Before: old, IsTouched: true})
		}
	}
	for _, stack := range review.Head.Stacks {
		if stack.IsDeployed() && review.Head.MayHideUnits(stack) && len(change.changedFilesOf(stack)) > 0 {
			pairs = append(pairs, diff.Pair{Before: stack, After: stack, IsTouched: true})
		}
	}
	return diff.OfChange(review.Base, review.Head, pairs, review.Changed)
}

func (v *view) coveredWithProducers() []*simulate.Unit {
	all := v.simulation.Units
	pending := slices.DeleteFunc(slices.Clone(all), func(u *simulate.Unit) bool { return !v.covers(u.Dir) })
	isNeeded := make(map[*simulate.Unit]bool, len(pending))
	for i := 0; i < len(pending); i++ {
		if u := pending[i]; !isNeeded[u] {
			isNeeded[u], pending = true, append(pending, v.simulation.ProducersOf(u)...)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(u *simulate.Unit) bool { return !isNeeded[u] || !u.IsDeployed() })
}

func (s *Session) pairOf(change *treeChange, u *simulate.Unit) diff.Pair {
	review := change.review
	old := review.Before(u)
	if old == nil || old.IsStack || !old.IsDeployed() {
		return diff.Pair{After: u, IsTouched: true}
	}
	pair := diff.Pair{Before: old, After: u, IsTouched: review.IsTouched(u), Unfollowed: change.unfollowedFiles(old, u)}
	switch relation := review.StateOf(u); {
	case relation == backend.Same || namesUnit(s.moves.added, review, u.Dir):
	case relation == backend.Different:
		pair.State = diff.OtherState
	default:
		pair.State = diff.UnknownState
	}
	return pair
}

// unfollowedFiles lists the changed files among a unit's code that neither side reads.
func (c *treeChange) unfollowedFiles(old, u *simulate.Unit) (files []string) {
	for _, p := range c.index.amongCodeOf(u) {
		isRead := func(file string) bool { return source.Within(file, p.path) }
		if !isUnitOrModuleFile(p.path) && !slices.ContainsFunc(u.Sources, isRead) && !slices.ContainsFunc(old.Sources, isRead) {
			files = append(files, p.path)
		}
	}
	return files
}
