package simulate

import (
	"slices"

	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
)

// TooEarly lists what the unit's module needs before the same apply creates it, on a tree with no state.
func (u *Unit) TooEarly() []tfeval.TooEarly {
	if m := u.modules[FirstApply]; m != nil && u.IsDeployed() && !u.Partial {
		return m.TooEarly
	}
	return nil
}

// TooEarly is Unit.TooEarly on the state that the base leaves, where only a resource that the change adds is unknown.
func (r *Review) TooEarly(u *Unit) []tfeval.TooEarly {
	if len(u.TooEarly()) == 0 {
		return nil
	}
	switch owner := r.ownerOf(u); {
	case owner.unit == nil && owner.isDecided:
		return u.TooEarly()
	case owner.unit != nil:
		if applied, planned := r.before.Evaluate(owner.unit).Plan, r.after.Evaluate(u).Plan; applied != nil && planned != nil {
			return planned.TooEarlyAfter(applied)
		}
	}
	return nil
}

// stopsInModule reports whether the module's plan surely fails on what only its apply would create.
func (p *Prediction) stopsInModule() bool {
	isPlanned := (p.Command == terragrunt.Apply || p.Command == terragrunt.Plan) && (p.Unit.Excluded == nil || p.Alone)
	return isPlanned && slices.ContainsFunc(p.TooEarly, func(t tfeval.TooEarly) bool { return t.StopsPlan }) && p.Unit.Module.Assumption == ""
}
