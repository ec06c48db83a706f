package simulate

import (
	"math"
	"slices"

	"tglint/internal/backend"
	"tglint/internal/config"
	"tglint/internal/eval"
	"tglint/internal/source"
)

// applied is what the base leaves at the state address of a unit of the head.
type applied struct {
	// owner is the base's unit whose state that is. It is nil if there is no state, or that is undecided.
	owner     *Unit
	isDecided bool
	// outputs is an object, or unknown.
	outputs eval.Value
}

// isEmpty reports whether Terragrunt surely finds no outputs there.
func (a applied) isEmpty() bool { return a.outputs.Raw.IsKnown() && len(a.outputs.Keys()) == 0 }

// isTouched reports whether the change reaches anything that a unit of the head reads for itself.
func (r *Review) isTouched(u *Unit) bool { return r.Base.counterpart(u) == nil }

// reached lists the deployed units that the change can bear on: those that it touches, and all that need one.
func (r *Review) reached() []*Unit {
	if r.reach == nil {
		r.reach = map[*Unit]bool{}
		if touched := slices.DeleteFunc(slices.Clone(r.Head.Units), func(u *Unit) bool { return !r.isTouched(u) }); len(touched) > 0 && len(r.Changed) > 0 {
			for _, u := range r.Head.Dependents(touched) {
				r.reach[u] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Head.Units), func(u *Unit) bool { return !r.reach[u] || !u.IsWhole() })
}

func (r *Review) appliedFor(u *Unit) applied {
	a, isKnown := r.applied[u]
	if !isKnown {
		a.outputs = realValue
		if a.owner, a.isDecided = r.stateOwner(u); a.owner != nil {
			a.outputs = r.Base.settledOutputs(a.owner)
		} else if a.isDecided {
			a.outputs = eval.Object(nil)
		}
		r.applied[u] = a
	}
	return a
}

// settledOutputs returns a unit's outputs once all is applied.
func (r *Result) settledOutputs(u *Unit) eval.Value {
	return turn{r, &Unit{level: math.MaxInt}, AllApplied}.outputsOf(u, "")
}

// stateOwner finds the base's unit that has the state which a unit of the head is to use.
func (r *Review) stateOwner(u *Unit) (owner *Unit, isDecided bool) {
	old := r.Before(u)
	switch {
	case !u.IsWhole() || old != nil && (old.IsStack || !old.IsWhole() || !old.hasWholeModule() || old.Module.Doubt != ""):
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
			func(m config.Member) bool { return !m.Expanded && source.Within(dir, m.Dir) }))
	}) || slices.ContainsFunc(r.Unreadable, func(closed string) bool { return source.Within(dir, closed) })
}

// appliedOutputs returns what a block finds in state before the change is applied.
func (r *Review) appliedOutputs(producer *Unit, stack string) applied {
	stacks := r.Head.Loader.Stacks()
	if producer != nil {
		return r.appliedFor(producer)
	} else if !stacks.KnowsAllMembers(stack) {
		return applied{outputs: realValue}
	}
	outputs := map[string]eval.Value{}
	for _, member := range stacks.Members[stack] {
		if a := r.appliedOutputs(r.Head.Unit(member.Dir), member.Dir); !a.isEmpty() {
			outputs[member.Name] = a.outputs
		}
	}
	return applied{isDecided: true, outputs: eval.Object(outputs).Flagged(eval.Real)}
}
