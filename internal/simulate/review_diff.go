package simulate

import "tglint/internal/backend"

// IsTouched reports whether the change reaches anything that a unit of the head reads for itself.
func (r *Review) IsTouched(u *Unit) bool { return r.isTouched(u) }

// StateOf compares the state of a unit of the head with the one that it had. A part that is unknown on both sides counts as the same.
func (r *Review) StateOf(u *Unit) backend.Relation {
	old := r.Before(u)
	if r.keepsState(old, u) || old.Dir == u.Dir && stateAddress(old) == stateAddress(u) {
		return backend.Same
	}
	return r.compareStates(old, u)
}

// MayHideUnits reports whether a stack may place units that tglint has not evaluated.
func (r *Result) MayHideUnits(stack *Unit) bool {
	for _, member := range r.Loader.Stacks().Members[stack.Dir] {
		if !member.Expanded {
			return true
		}
	}
	return stack.Partial || r.Loader.Stacks().Open[stack.Dir]
}

// MayStillPlace reports whether a unit that the head seems to lack may be among those of a stack that could not be followed.
func (r *Review) MayStillPlace(old *Unit) bool { return r.Head.mayHide(old.Dir) }
