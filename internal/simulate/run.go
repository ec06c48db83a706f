package simulate

import (
	"tglint/internal/eval"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// State says what the state of each unit holds at one moment. The first apply, the second and a pull request
// differ only in the State that they start from.
type State func(*Unit) Applied

// Applied is what the state of one unit holds.
type Applied struct {
	// Exists is false if the unit has surely never been applied.
	Exists bool
	// Outputs is an object, or unknown. Terraform leaves a null output out.
	Outputs eval.Value
}

var (
	// realValue is something that another unit has applied, and that is not known here.
	realValue      = eval.Unknown(eval.Provenance{Flags: eval.Real})
	unknownApplied = Applied{Exists: true, Outputs: realValue}
	nothingApplied = Applied{Outputs: eval.Object(nil)}
)

// NoState is a tree that has never been applied.
func NoState(*Unit) Applied { return nothingApplied }

// IsEmpty reports whether Terragrunt surely finds no outputs there.
func (a Applied) IsEmpty() bool { return a.Outputs.IsKnown() && a.Outputs.Len() == 0 }

// appliedBy returns what applying a unit with a module, which may be nil, leaves in its state.
func appliedBy(u *Unit, m *tfeval.RootModule) Applied {
	if !u.IsDeployed() || m == nil || m.Incomplete != nil {
		return unknownApplied
	}
	return Applied{Exists: true, Outputs: m.StoredOutputs().Flagged(eval.Real)}
}

// Run is one run of Terragrunt over the tree.
type Run struct {
	*Result
	Scenario
	// From is the state that the run starts from, and After the one that it leaves.
	From, After State
	// applied holds what a run on demand has worked out so far. Such a run serves one goroutine.
	applied map[*Unit]Applied
}

// RunFrom returns a run that starts from a state. It evaluates a unit only when that, or a reader of it, is asked for.
func (r *Result) RunFrom(from State, scenario Scenario) *Run {
	run := &Run{Result: r, Scenario: scenario, From: from, applied: map[*Unit]Applied{}}
	run.After = run.apply
	return run
}

// Settle returns the run that changes nothing, since all has been applied until nothing moves.
func (r *Result) Settle() *Run {
	run := r.RunFrom(nil, r.Scenario)
	run.From = run.After
	return run
}

// Evaluate evaluates a unit with what the others give it when its turn comes.
func (run *Run) Evaluate(u *Unit) *tgconfig.Evaluation {
	_, isApplied := run.applied[u]
	isFirst := run.applied != nil && !isApplied
	if isFirst {
		run.applied[u] = appliedBy(u, u.Module) // What a cycle sees.
	}
	e := run.Loader.Evaluate(u.Dir, producers{run, u})
	if isFirst {
		run.applied[u] = ownedBy(u, appliedBy(u, moduleAfter(u, e)))
	}
	return e
}

func (run *Run) apply(u *Unit) Applied {
	switch _, isApplied := run.applied[u]; {
	case isApplied:
	case u.IsDeployed() && len(u.Unit.Reads)+len(withoutLookups(u.HiddenReads)) > 0 && !run.OnlyPassesOutputsOn(u):
		run.Evaluate(u)
	default:
		run.applied[u] = ownedBy(u, appliedBy(u, u.Module))
	}
	return run.applied[u]
}

// moduleAfter returns the module of an evaluation. If that fails, the unit's readers still get all that the code tells.
func moduleAfter(u *Unit, e *tgconfig.Evaluation) *tfeval.RootModule {
	if e.Unit.Module == nil || len(e.Failures) > 0 {
		return u.Module
	}
	return e.Unit.Module
}

// ownedBy tells the unknown outputs of one state from those that the same code leaves in another.
func ownedBy(u *Unit, a Applied) Applied {
	state := eval.IdentityOf(u.Dir)
	if u.State != nil && u.State.CanBeShared() && u.State.Location.IsKnown() {
		state = eval.IdentityOf(u.State.Location.String())
	}
	if a.Outputs = a.Outputs.OwnedBy(state); !a.Outputs.IsKnown() {
		a.Outputs = a.Outputs.Identified(state)
	}
	return a
}
