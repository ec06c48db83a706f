package simulate

import "tglint/internal/tgconfig"

// TracedRun is a run on demand in which every value has its trace and its causes, the outputs of producers too.
type TracedRun struct{ *Run }

// TraceFrom is RunFrom with traces.
func (r *Result) TraceFrom(from State, scenario Scenario) TracedRun {
	run := TracedRun{r.RunFrom(from, scenario)}
	run.After = run.apply
	return run
}

// TraceSettled is Settle with traces.
func (r *Result) TraceSettled() TracedRun {
	run := r.TraceFrom(nil, r.Scenario)
	run.From = run.After
	return run
}

// Evaluate is Run.Evaluate with traces.
func (run TracedRun) Evaluate(u *Unit) *tgconfig.Evaluation {
	_, isApplied := run.applied[u]
	if !isApplied {
		run.applied[u] = appliedBy(u, u.Module) // What a cycle sees.
	}
	e := run.Loader.Traced().Evaluate(u.Dir, producers{run.Run, u})
	if !isApplied {
		run.applied[u] = ownedBy(u, appliedBy(u, moduleAfter(u, e)))
	}
	return e
}

// apply evaluates even a producer that reads no other unit, since the module that is kept of it has no traces.
func (run TracedRun) apply(u *Unit) Applied {
	if _, isApplied := run.applied[u]; !isApplied && u.IsDeployed() {
		run.Evaluate(u)
	}
	return run.Run.apply(u)
}
