package simulate

import (
	"slices"

	"tglint/internal/budget"
	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/module"
	"tglint/internal/source"
)

// outcome is what comes of a unit's turn in each State. It names no other unit, so a later result can take it over.
type outcome struct {
	// modules are evaluated for the inputs that the unit is given.
	modules  [2]*module.Module
	failures [2][]eval.Problem
	// reached holds the reads that happen once all is applied, and whether each surely does. It is nil if nothing was evaluated.
	reached map[diag.Span]bool
	// onMocks is what fails while the mocks are in use.
	onMocks []mockFailure
	// evaluated holds those of modules that were given the producers' values.
	evaluated []*module.Module
	// undecided names the limits that outputs passed when the unit read them.
	undecided []diag.Undecided
	cost      budget.Cost
	// reads holds the read set of each evaluation.
	reads []*source.ReadSet
	// isQuiet is set if the unit has no hazard, not even one that another unit excuses.
	isQuiet bool
}

func (o *outcome) note(e *config.Evaluation) {
	o.charge(e.Unit.Cost)
	o.reads = append(o.reads, e.Unit.ReadSet)
}

func newOutcome(u *Unit) *outcome { return &outcome{modules: [2]*module.Module{u.Module, u.Module}} }

// moduleOf returns a producer's module as this unit finds it, or nil if its outputs are not all known.
func (u *Unit) moduleOf(producer *Unit, state State) *module.Module {
	if producer == nil || !producer.IsDeployed() {
		return nil
	}
	m := producer.Module
	if producer.level < u.level {
		m = producer.outcome.modules[state]
	}
	if m == nil || m.Incomplete != nil {
		return nil
	}
	return m
}

func (r *Result) simulateUnit(u, earlier *Unit) {
	if earlier != nil && r.hasSameSurroundings(u, earlier) {
		u.outcome = earlier.outcome
		if u.UndecidedReads = append(u.UndecidedReads, u.outcome.undecided...); !u.outcome.isQuiet {
			r.findHazards(u)
		}
		return
	}
	if u.outcome = newOutcome(u); u.IsDeployed() {
		r.noteCostlyOutputs(u)
		r.chargeWrongValues(u)
		u.UndecidedReads = append(u.UndecidedReads, u.outcome.undecided...)
	}
	if u.IsDeployed() && r.needsEvaluation(u) {
		r.evaluate(u)
	}
	if u.IsDeployed() && u.computesWithMocks() {
		u.outcome.onMocks = r.evaluateOnMocks(u)
	}
	r.findHazards(u)
	u.outcome.isQuiet = u.isEmpty()
}

// hasSameSurroundings reports whether all that a unit's outcome hangs on is as it was.
func (r *Result) hasSameSurroundings(u, earlier *Unit) bool {
	isSame := func(now, then Dependency) bool {
		switch {
		case now.Source != then.Source || now.Cause != then.Cause || now.IsUnresolved != then.IsUnresolved || now.Stack != "" || now.NamesFile:
			return false
		case now.Producer == nil || then.Producer == nil:
			return now.Producer == then.Producer
		}
		return now.Producer.level < u.level && then.Producer.level < earlier.level && now.Producer.Role == then.Producer.Role &&
			!now.Producer.cachePoisoned && !then.Producer.cachePoisoned && now.restsOn().Flags == then.restsOn().Flags &&
			now.Producer.outcome.modules == then.Producer.outcome.modules
	}
	return u.Role == earlier.Role && u.Excluded == earlier.Excluded && len(u.Files)+len(u.ReadConfigDependencies) == 0 &&
		slices.EqualFunc(u.HiddenReads, earlier.HiddenReads, isSameCommandRead) && slices.EqualFunc(u.Dependencies, earlier.Dependencies, isSame)
}

// isSameCommandRead reports whether a command is answered as it was.
func isSameCommandRead(now, then *HiddenRead) bool {
	return now.Command != nil && now.Command == then.Command && now.Verdict == then.Verdict && now.Order == then.Order && now.Effect == then.Effect &&
		now.Producer.Unit.Unit == then.Producer.Unit.Unit && now.Producer.Excluded == then.Producer.Excluded && now.Rendered == nil
}

// needsEvaluation reports whether giving the unit its producers' values can show more than its symbolic evaluation
// does. That is not so where real outputs only pass into inputs, or are unknown until the apply, as most are.
func (r *Result) needsEvaluation(u *Unit) bool {
	if r.differsByState(u) {
		return true
	}
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		if d.Source.IsNeverReal() && (d.Referenced || d.Source == FetchFails) || d.IsUnresolved || d.Merge != "" && !d.refusesMocks() {
			return true
		}
	}
	for read := range u.Reads {
		actual := r.Real(u, read.From, read.Path)
		isKnown := actual.Presence == Present && actual.Value.Raw.IsKnown() || len(read.Path) == 0 && read.From.Source == RealOutputs
		// A guard hands an id on to a variable, whose type it may not fit.
		isKnown = isKnown || actual.Value.IsIdentifier() && read.Guard != nil
		if actual.isMissing() || actual.indexesSet || isKnown && !read.isPassedOn() {
			return true
		}
	}
	return slices.ContainsFunc(u.Unit.Reads, func(read *config.OutputRead) bool {
		return read.Route == config.ThroughExposedInclude && !read.Implicit
	})
}

// differsByState reports whether the unit may be given something else on the first run than on the second.
func (r *Result) differsByState(u *Unit) bool {
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		if d.Source == RealOutputs && (turn{r, u, NoState}).fetchesTooSoon(d) {
			return true
		}
		for producer := range r.producersOf(d) {
			if producer.level < u.level && u.mayTakeWrongValue(d, producer) {
				return true
			}
		}
	}
	return len(u.HiddenReads) > 0
}

// evaluations gives a unit its producers' values in each state.
func (r *Result) evaluations(u *Unit) [2]*config.Evaluation {
	return r.inEachState(u, func(t turn) *config.Evaluation { return r.Loader.Evaluate(u.Dir, t) })
}

func (r *Result) inEachState(u *Unit, evaluate func(turn) *config.Evaluation) [2]*config.Evaluation {
	first := evaluate(turn{r, u, NoState})
	if r.isStuck(u) || !r.differsByState(u) {
		return [2]*config.Evaluation{first, first}
	}
	return [2]*config.Evaluation{first, evaluate(turn{r, u, AllApplied})}
}

func (r *Result) evaluate(u *Unit) {
	evaluations := r.inEachState(u, func(t turn) *config.Evaluation {
		evaluation := r.evaluateAgain(u, picking{t})
		u.outcome.note(evaluation)
		return evaluation
	})
	for state, evaluation := range evaluations {
		// A failure with neither words nor a read stands for a fault that the config has anyway.
		u.outcome.failures[state] = slices.DeleteFunc(slices.Clone(evaluation.Failures), func(p eval.Problem) bool {
			return p.Message == "" && len(p.Provenance.Taints) == 0 && !u.hasBlockAt(p.Span)
		})
		if State(state) == AllApplied {
			u.outcome.reached = map[diag.Span]bool{}
			for _, read := range evaluation.Unit.Reads {
				u.outcome.reached[read.Span] = u.outcome.reached[read.Span] || !read.Maybe
			}
		}
		if m := evaluation.Unit.Module; m != nil && len(evaluation.Failures) == 0 {
			u.outcome.modules[state] = m
			u.outcome.evaluated = append(u.outcome.evaluated, m)
		}
	}
}

func (u *Unit) hasBlockAt(header diag.Span) bool {
	return slices.ContainsFunc(u.Dependencies, func(d Dependency) bool { return d.Header == header })
}

// isStuck reports whether the unit keeps `run --all apply` from starting, so that no run gets further than the first.
func (r *Result) isStuck(u *Unit) bool {
	return slices.ContainsFunc(u.HiddenReads, func(h *HiddenRead) bool {
		return h.Verdict == Recursive || r.appliesProducers() && h.Verdict == TooEarly && h.Effect.StopsDiscovery()
	})
}

// Fails reports whether Terragrunt surely stops on a unit. Under `run --all apply`, it then has a hazard or a fault.
func (r *Result) Fails(u *Unit, state State) bool {
	hasFatalFault := slices.ContainsFunc(u.Faults, func(f config.Fault) bool {
		if f.Kind == config.AbsentFile {
			return f.Unless == "" && !r.isWritten(f)
		}
		return f.Kind != config.Refused && f.Unless == "" && f.Kind != config.DuplicateLabel && !f.Guarded
	})
	isRun := u.Excluded == nil || r.Alone
	return u.IsDeployed() && (hasFatalFault || r.isStuck(u) || isRun && len(u.outcome.failures[state]) > 0)
}
