package lint

import (
	"path/filepath"
	"slices"

	"tglint/internal/backend"
	"tglint/internal/diff"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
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
	pair := diff.Pair{Before: old, After: u, Unfollowed: change.unfollowedFiles(old, u)}
	pair.IsTouched = review.IsTouched(u) || slices.ContainsFunc(change.index.amongCodeOf(u), isLockFile)
	switch relation := review.StateOf(u); {
	case relation == backend.Same || namesUnit(s.moves.added, review, u.Dir):
	case relation == backend.Different:
		pair.State = diff.OtherState
	default:
		pair.State = diff.UnknownState
	}
	return pair
}

// unfollowedFiles lists the changed files that a unit may use, although none of its values is computed from them.
// Those are the ones that it packs or decrypts, and those among its code that it does not read.
func (c *treeChange) unfollowedFiles(old, u *simulate.Unit) (files []string) {
	for _, p := range c.index.amongCodeOf(u) {
		isRead := func(file string) bool { return source.Within(file, p.path) }
		if !isUnitOrModuleFile(p.path) && !isLockFile(p) && !slices.ContainsFunc(u.Sources, isRead) && !slices.ContainsFunc(old.Sources, isRead) {
			files = append(files, p.path)
		}
	}
	if !c.review.IsTouched(u) {
		return files
	}
	if opaque := append(old.ReadSet.Opaque(), u.ReadSet.Opaque()...); len(opaque) > 0 {
		for _, p := range c.index.bearingOn(u) {
			overlaps := func(path string) bool { return source.Within(path, p.path) || source.Within(p.path, path) }
			if slices.ContainsFunc(opaque, overlaps) && (u.IsTouched(p.Touches) || old.IsTouched(p.Touches)) {
				files = append(files, p.path)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

func isLockFile(p changedPath) bool { return filepath.Base(p.path) == terragrunt.LockFile }
