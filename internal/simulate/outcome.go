package simulate

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// outcome is what comes of a unit on each apply. It names no other unit, so a later result can take it over.
type outcome struct {
	// modules are evaluated for the inputs that the unit is given.
	modules  [2]*tfeval.RootModule
	failures [2][]eval.Problem
	// reached holds the reads that happen once all is applied, and whether each surely does. It is nil if nothing was evaluated.
	reached map[diag.Span]bool
	// onMocks is what fails while the mocks are in use.
	onMocks        []MockFailure
	mockedRequests []MockedRequest
	// earlyApplies holds, by its header, what becomes of the mocks of each block that lets apply use them.
	earlyApplies map[diag.Span]tfeval.MockUse
	lostInMerges []tgconfig.LostRead
	cost         limit.Cost
	// reads holds the read set of each evaluation.
	reads []*source.ReadSet
	// needs is what the evaluations have looked up.
	needs []source.Key
}

func (o *outcome) note(e *tgconfig.Evaluation) {
	o.charge(e.Unit.Cost)
	o.reads = append(o.reads, e.Unit.ReadSet)
}

func newOutcome(u *Unit) *outcome {
	return &outcome{modules: [2]*tfeval.RootModule{u.Module, u.Module}}
}

// wholeModule returns the unit's module as an apply leaves it, or nil if its outputs are not all known.
func (u *Unit) wholeModule(apply Apply) *tfeval.RootModule {
	if m := u.modules[apply]; u.IsDeployed() && m != nil && m.Incomplete == nil {
		return m
	}
	return nil
}

func (r *Result) simulateUnit(u, earlier *Unit) {
	if earlier != nil && r.hasSameSurroundings(u, earlier) {
		u.outcome = earlier.outcome
		u.Need(u.outcome.needs...)
		return
	}
	u.outcome = newOutcome(u)
	if u.IsDeployed() && r.needsEvaluation(u) {
		u.outcome.needs = u.NeedsOf(func() { r.evaluate(u) })
	}
	if u.IsDeployed() {
		r.tryMocks(u)
		u.outcome.earlyApplies = r.applyEarly(u)
		u.outcome.lostInMerges = r.findLostInMerges(u)
	}
}

// hasSameSurroundings reports whether all that a unit's outcome depends on is as it was.
func (r *Result) hasSameSurroundings(u, earlier *Unit) bool {
	isSame := func(now, then Dependency) bool {
		switch {
		case now.Source != then.Source || now.Cause != then.Cause || now.IsUnresolved != then.IsUnresolved || now.Stack != "" || now.NamesFile:
			return false
		case now.Producer == nil || then.Producer == nil:
			return now.Producer == then.Producer
		}
		return now.Producer.level < u.level && then.Producer.level < earlier.level && now.Producer.Role == then.Producer.Role &&
			now.restsOn().Flags == then.restsOn().Flags &&
			now.Producer.modules == then.Producer.modules
	}
	return u.Role == earlier.Role && u.Excluded == earlier.Excluded && len(u.Files)+len(u.ReadConfigDependencies)+len(u.cachedEmpty)+len(earlier.cachedEmpty) == 0 &&
		slices.EqualFunc(u.HiddenReads, withoutLookups(earlier.HiddenReads), isSameCommandRead) && slices.EqualFunc(u.Dependencies, earlier.Dependencies, isSame)
}

// isSameCommandRead reports whether a command is answered as it was.
func isSameCommandRead(now, then *HiddenRead) bool {
	return now.Command != nil && now.Command == then.Command && now.Verdict == then.Verdict && now.Order == then.Order && now.Effect == then.Effect &&
		now.Producer.Unit.Unit == then.Producer.Unit.Unit && now.Producer.Excluded == then.Producer.Excluded && now.Rendered == nil &&
		now.Producer.level < now.Consumer.level && then.Producer.level < then.Consumer.level && now.Producer.modules == then.Producer.modules
}

// needsEvaluation reports whether giving the unit its producers' values can show more than its symbolic evaluation
// does. That is not so where the outputs are unknown until the apply, as most are.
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
		actual := r.Real(read.From, read.Path)
		isKnown := actual.Presence == Present && actual.Value.IsKnown() || len(read.Path) == 0 && read.From.Source == RealOutputs
		// A guard hands an id on to a variable, whose type it may not fit.
		isKnown = isKnown || actual.Value.IsIdentifier() && read.Guard != nil
		if actual.IsMissing() || actual.indexesSet || isKnown && !u.onlyPassesOn(read) {
			return true
		}
	}
	return slices.ContainsFunc(u.Unit.Reads, func(read *tgconfig.OutputRead) bool {
		return read.Route == tgconfig.ThroughExposedInclude && !read.Implicit
	})
}

// onlyPassesOn reports whether a read goes, as it is, through the inputs into resources, where its value decides nothing.
func (u *Unit) onlyPassesOn(read Read) bool {
	return read.isPassedOn() && (u.Module == nil || !slices.Contains(u.Module.ComputesWith, &read.Origin))
}

// differsByState reports whether the unit may be given something else on the first run than on the second.
func (r *Result) differsByState(u *Unit) bool {
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		if d.Source == RealOutputs && r.First.fetchesTooSoon(u, d) {
			return true
		}
		for producer := range r.producersOf(d) {
			if producer.passesOnWrongValue() {
				return true
			}
		}
	}
	return len(withoutLookups(u.HiddenReads)) > 0
}

// passesOnWrongValue reports whether the unit's outputs hold a mock or a fallback that it was given.
func (u *Unit) passesOnWrongValue() bool {
	return slices.ContainsFunc(u.modules[:], func(m *tfeval.RootModule) bool {
		return m != u.Module && slices.ContainsFunc(m.Outputs(), tfeval.Output.IsWrong)
	})
}

// onEachApply evaluates a unit for the first apply and for the second, or once if the two are the same.
func (r *Result) onEachApply(u *Unit, evaluate func(*Run) *tgconfig.Evaluation) [2]*tgconfig.Evaluation {
	first := evaluate(r.First)
	if r.isStuck(u) || !r.differsByState(u) {
		return [2]*tgconfig.Evaluation{first, first}
	}
	return [2]*tgconfig.Evaluation{first, evaluate(r.Second)}
}

func (r *Result) evaluate(u *Unit) {
	evaluations := r.onEachApply(u, func(run *Run) *tgconfig.Evaluation {
		evaluation := r.Loader.EvaluateWithoutPlan(u.Dir, producers{run, u})
		u.outcome.note(evaluation)
		return evaluation
	})
	for apply, evaluation := range evaluations {
		// A failure with neither words nor a read stands for a fault that the config has anyway.
		u.outcome.failures[apply] = slices.DeleteFunc(slices.Clone(evaluation.Failures), func(p eval.Problem) bool {
			return p.Message == "" && len(p.Provenance.Taints()) == 0 && !u.hasBlockAt(p.Span)
		})
		if Apply(apply) == SecondApply {
			u.outcome.reached = map[diag.Span]bool{}
			for _, read := range evaluation.Unit.Reads {
				u.outcome.reached[read.Span] = u.outcome.reached[read.Span] || !read.Maybe
			}
		}
		u.outcome.modules[apply] = moduleAfter(u, evaluation)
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

// Fails reports whether Terragrunt surely stops on a unit. Under `run --all apply`, it then has a finding.
func (r *Result) Fails(u *Unit, apply Apply) bool {
	isRun := u.Excluded == nil || r.Alone
	return u.IsDeployed() && (r.hasFatalFault(u) || r.isStuck(u) || isRun && len(u.outcome.failures[apply]) > 0)
}

func (r *Result) hasFatalFault(u *Unit) bool {
	return slices.ContainsFunc(u.Faults, func(f tgconfig.Fault) bool {
		if f.Kind == tgconfig.AbsentFile {
			return f.Assumption == "" && !r.isWritten(u, f.Paths)
		}
		return f.Kind != tgconfig.Refused && f.Assumption == "" && f.Kind != tgconfig.DuplicateLabel && !f.Guarded
	})
}

// Failures lists the expressions that fail on what other units give in an apply.
func (u *Unit) Failures(apply Apply) []eval.Problem { return u.outcome.failures[apply] }

// ModuleAfter returns the unit's module with the inputs that an apply gives it.
func (u *Unit) ModuleAfter(apply Apply) *tfeval.RootModule { return u.outcome.modules[apply] }

// Reaches reports whether a read happens once the producers are applied, and whether it surely does.
func (u *Unit) Reaches(read Read) (isReached, isSure bool) {
	if !read.Maybe || u.outcome.reached == nil {
		return true, !read.Maybe
	}
	isSure, isReached = u.outcome.reached[read.Span]
	return isReached, isSure
}
