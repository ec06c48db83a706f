package simulate

import (
	"slices"

	"tglint/internal/backend"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// stateOwner is the unit of the base that has the state which a unit of the head is to use.
type stateOwner struct {
	// unit is nil if there is no such state, or that is undecided.
	unit      *Unit
	isDecided bool
}

// isTouched reports whether the change reaches anything that a unit of the head reads for itself.
func (r *Review) isTouched(u *Unit) bool { return r.Base.counterpart(u) == nil }

// BaseState returns the state that the change starts from: what a run of the base leaves at each unit's address.
func (r *Review) BaseState(base *Run) State {
	return func(u *Unit) Applied {
		switch owner := r.ownerOf(u); {
		case owner.unit != nil:
			return base.After(owner.unit)
		case owner.isDecided:
			return nothingApplied
		}
		return unknownApplied
	}
}

// storedInBase returns the outputs that a block finds before the change is applied.
func (r *Review) storedInBase(d *Dependency) Applied {
	return r.Head.storedFor(d, r.BaseState(r.Base.Second))
}

func (r *Review) ownerOf(u *Unit) stateOwner {
	owner, isKnown := r.owners[u]
	if !isKnown {
		owner.unit, owner.isDecided = r.findOwner(u)
		r.owners[u] = owner
	}
	return owner
}

func (r *Review) findOwner(u *Unit) (owner *Unit, isDecided bool) {
	old := r.Before(u)
	switch {
	case !u.IsWhole() || old != nil && (old.IsStack || !old.IsWhole() || !old.HasWholeModule() || old.Module.Assumption != ""):
		return nil, false
	case old != nil && r.keepsState(old, u):
		return old, true
	}
	if owner := r.baseOwnerOfState(u); owner != nil {
		return owner, true
	}
	if old != nil {
		return nil, r.compareStates(old, u) == backend.Different
	}
	mayHaveMoved := slices.ContainsFunc(r.Removed, func(gone *Unit) bool { return r.compareStates(gone, u) != backend.Different })
	return nil, !mayHaveMoved && !r.Base.mayHide(u.Dir)
}

// mayHide reports whether a stack that could not be followed may place a unit in a directory.
func (r *Result) mayHide(dir string) bool {
	return slices.ContainsFunc(r.Stacks, func(stack *Unit) bool {
		return source.Within(dir, stack.Dir) && (stack.Partial || r.Loader.Stacks().Open[stack.Dir] || slices.ContainsFunc(r.Loader.Stacks().Members[stack.Dir],
			func(m tgconfig.Member) bool { return !m.Expanded && source.Within(dir, m.Dir) }))
	}) || slices.ContainsFunc(r.Unreadable, func(closed string) bool { return source.Within(dir, closed) })
}

// findReach marks the units that the change touches, and all that need one.
func (r *Review) findReach() {
	r.reach = map[*Unit]bool{}
	touched := slices.DeleteFunc(slices.Clone(r.Head.Units), func(u *Unit) bool { return !r.isTouched(u) })
	if len(touched) > 0 && len(r.Changed) > 0 {
		for _, u := range r.Head.Dependents(touched) {
			r.reach[u] = true
		}
	}
}

// Reaches reports whether the change can affect a unit of the head that is deployed and read whole.
func (r *Review) Reaches(u *Unit) bool { return r.reach[u] && u.IsWhole() }

// Units lists the units of the head that the change can affect, and then those of the base that it deletes.
func (r *Review) Units() []*Unit {
	isMoved := map[*Unit]bool{}
	for _, old := range r.movedFrom {
		isMoved[old] = true
	}
	affected := slices.DeleteFunc(slices.Clone(r.Head.Units), func(u *Unit) bool { return !r.reach[u] })
	deleted := slices.DeleteFunc(slices.Clone(r.Removed), func(old *Unit) bool {
		return isMoved[old] || r.Head.Unit(old.Dir) != nil || len(r.Changed) == 0
	})
	return append(affected, deleted...)
}
