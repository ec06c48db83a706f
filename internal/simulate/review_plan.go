package simulate

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// UnappliedRead is a read that the change answers, and the applied state does not.
type UnappliedRead struct {
	Consumer *Unit
	// Producers are to be applied first. There are several only behind a stack.
	Producers []*Unit
	Span      diag.Span
	// Path is empty if the block fails whatever is read.
	Path []string
	Uses []tgconfig.Use
	// From is nil for a command or a data source. Hidden is nil for a block of the unit's own.
	From    *Dependency
	Hidden  *HiddenRead
	Gap     Gap
	Outcome PlanOutcome
	// StopsApply is set if `run --all apply` makes the read before it applies the producer.
	StopsApply bool
	// Assumption names the possibility that the plan is right, or is "".
	Assumption string
}

// Gap is what the applied state lacks.
type Gap uint8

// The gaps.
const (
	NewOutput Gap = iota
	NewKey
	WasNull
	Reshaped
	NewProducer
	// EmptyState is that of a producer which has had no outputs, and MovedAway that of one whose address changes.
	EmptyState
	MovedAway
)

// PlanOutcome is what a plan makes of an UnappliedRead.
type PlanOutcome uint8

// The outcomes.
const (
	PlanFails PlanOutcome = iota
	PlanFallsBack
)

// UnappliedReads lists the reads of a unit that fail the change's plan, or give it a fallback.
func (r *Review) UnappliedReads(u *Unit) []UnappliedRead {
	reads, isDone := r.unapplied[u]
	if !isDone {
		reads = r.unappliedBlockReads(u)
		for _, h := range withoutLookups(u.HiddenReads) {
			if h.Dependency == nil && h.Producer != u && r.reach[h.Producer] && h.Producer.Excluded == nil {
				reads = append(reads, r.unappliedHiddenReads(h)...)
			}
		}
		reads = slices.DeleteFunc(reads, r.keepsFallback)
		r.unapplied[u] = reads
	}
	return reads
}

// plan returns `run --all plan` of the head, on the state that a run of the base leaves.
func (r *Review) plan(base *Run) *Run {
	return r.Head.RunFrom(r.BaseState(base), Scenario{Command: terragrunt.Plan})
}

func (d Dependency) forPlan() *Dependency {
	d.command = terragrunt.Plan
	return &d
}

// gapAt says what the applied state lacks for a read that the change answers.
func (r *Review) gapAt(producer *Unit, a Applied, now eval.Value, path []string) (Gap, bool) {
	was, is := walk(a.Outputs, path, 0), walk(now, path, 0)
	var owner *Unit
	if producer != nil {
		owner = r.ownerOf(producer).unit
	}
	switch {
	case is.Presence == Absent:
		return 0, false
	case a.IsEmpty() && owner != nil:
		return EmptyState, true
	case a.IsEmpty() && producer != nil && r.Before(producer) != nil:
		return MovedAway, true
	case a.IsEmpty():
		return NewProducer, true
	case was.Presence == Absent && was.Depth == 0 && owner != nil && slices.Contains(owner.Module.OutputNames(), path[0]):
		return WasNull, true
	case was.Presence == Absent && was.Depth == 0:
		return NewOutput, true
	case was.Presence == Absent && was.Value.Shape().IsCollection():
		return NewKey, true
	case was.Presence == Absent:
		return Reshaped, true
	case len(path) == 0:
		return NewOutput, a.Outputs.IsKnown() && !a.Outputs.Type().Equals(now.Type())
	}
	was, is = walk(a.Outputs, path[:1], 0), walk(now, path[:1], 0)
	return Reshaped, was.Presence == Present && is.Presence == Present && !was.Value.Type().Equals(is.Value.Type())
}

func (r *Review) unappliedBlockReads(u *Unit) (found []UnappliedRead) {
	type suspect struct {
		Read
		gap Gap
	}
	var suspects []suspect
	for read := range u.Reads {
		if d := read.From; r.mayLack(d) {
			now := r.Head.storedFor(d, r.Head.Second.After).Outputs
			if gap, hasGap := r.gapAt(d.Producer, r.storedInBase(d), now, read.Path); hasGap {
				suspects = append(suspects, suspect{read, gap})
			}
		}
	}
	var plan *tgconfig.Evaluation
	isFatal := func(d *Dependency) bool {
		return r.storedInBase(d).IsEmpty() && d.forPlan().refusesMocks()
	}
	for _, s := range suspects {
		// Whether a mock fits its use is another rule's matter.
		if s.gap > Reshaped && s.From.forPlan().usesMocks() && s.From.Mock(s.Path).Presence == Present {
			continue
		}
		if plan == nil {
			plan = r.plan(r.Base.Second).Evaluate(u)
		}
		read := r.newBlockRead(u, s.From, s.gap)
		read.Span, read.Path, read.Uses = s.Span, s.Path, s.Uses
		if isFatal(s.From) || r.judgePlannedRead(&read, s.Read, plan) {
			found = append(found, read)
		}
	}
	// Terragrunt fetches the outputs of a block that nothing reads, too.
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		if r.mayLack(d) && isFatal(d) && !slices.ContainsFunc(found, func(read UnappliedRead) bool { return read.From == d }) {
			gap, _ := r.gapAt(d.Producer, r.storedInBase(d), realValue, nil)
			found = append(found, r.newBlockRead(u, d, gap))
		}
	}
	all := slices.Clone(found)
	return slices.DeleteFunc(found, func(read UnappliedRead) bool {
		isCaught := read.From.InReadConfig() && read.From.Reach.Guard != nil && read.Outcome == PlanFails
		return isCaught || slices.ContainsFunc(all, read.leadsTo)
	})
}

// leadsTo reports whether another read goes on from this one, and so says more.
func (read UnappliedRead) leadsTo(other UnappliedRead) bool {
	return other.From == read.From && other.Outcome <= read.Outcome && len(other.Path) > len(read.Path) && slices.Equal(other.Path[:len(read.Path)], read.Path)
}

// mayLack reports whether a block fetches outputs that the change can alter.
func (r *Review) mayLack(d *Dependency) bool {
	if d.Source != RealOutputs || d.IsUnresolved {
		return false
	}
	for producer := range r.Head.producersOf(d) {
		if r.reach[producer] {
			return true
		}
	}
	return false
}

func (r *Review) newBlockRead(u *Unit, d *Dependency, gap Gap) UnappliedRead {
	read := UnappliedRead{Consumer: u, Span: d.Header, From: d, Hidden: u.hiddenReadOf(d), Gap: gap, Assumption: d.Assumption(), StopsApply: r.Head.blockLags(u, d)}
	read.Producers = slices.DeleteFunc(slices.Collect(r.Head.producersOf(d)), func(producer *Unit) bool { return !r.reach[producer] })
	return read
}

// judgePlannedRead fills in the outcome of a read with a gap, and reports whether the plan suffers from it.
func (r *Review) judgePlannedRead(found *UnappliedRead, read Read, plan *tgconfig.Evaluation) bool {
	u, d := found.Consumer, read.From
	given := func(path []string) Lookup {
		answer, _ := d.forPlan().Give(r.storedInBase(d))
		return walk(answer.Value, path, 0)
	}
	isReached, isSure := read.isReachedIn(plan)
	if !isReached {
		return false
	}
	failsAnyway := func(p eval.Problem) bool {
		return slices.ContainsFunc(u.outcome.failures[SecondApply], func(other eval.Problem) bool { return other.Span == p.Span })
	}
	planned := given(read.Path)
	if planned.IsMissing() && !read.StopsAt(planned) {
		return false
	}
	switch {
	case slices.ContainsFunc(plan.Failures, func(p eval.Problem) bool { return DependsOn(p.Provenance, read.Span) && !failsAnyway(p) }):
		return true
	case planned.Presence == Present && read.Guard == nil && !read.Maybe && r.mismatches(u, read, planned.Value):
		return true
	case planned.IsMissing() && read.Guard == nil && !read.Implicit:
		if !isSure {
			found.Assumption = "a condition that cannot be decided here keeps the read from happening"
		}
		return true
	case !planned.IsMissing() || read.Guard == nil || len(read.Uses) == 0:
		return false
	}
	found.Outcome = PlanFallsBack
	// After a renaming, a try may name both outputs.
	return !slices.ContainsFunc(u.Unit.Reads, func(other *tgconfig.OutputRead) bool {
		isAlternative := other != read.OutputRead && other.Dependency == read.Dependency && other.Span.Filename == read.Guard.Filename &&
			(other.Guard != nil && *other.Guard == *read.Guard || other.Span.Start.Line == read.Span.Start.Line && other.Maybe)
		return isAlternative && len(other.Path) > 0 && given(other.Path).Presence == Present
	})
}

// isReachedIn reports whether an evaluation with known outputs makes the read, and whether it surely does.
// Of a read that goes on from an earlier one, such an evaluation records only the start.
func (read Read) isReachedIn(e *tgconfig.Evaluation) (isReached, isSure bool) {
	for _, other := range e.Unit.Reads {
		isStart := other.Dependency.Header == read.Dependency.Header && len(other.Path) <= read.Inherited &&
			len(other.Path) < len(read.Path) && slices.Equal(other.Path, read.Path[:len(other.Path)]) && (!other.Implicit || read.Route != tgconfig.Directly)
		if other.Span == read.Span {
			return true, !other.Maybe
		} else if isStart {
			isReached, isSure = true, isSure || !other.Maybe && !read.Maybe
		}
	}
	return isReached, isSure
}

// refusesApplied reports whether a variable refuses the applied value, though it takes that of the change.
func (r *Review) mismatches(u *Unit, read Read, planned eval.Value) bool {
	mismatch := u.FindTypeMismatch(read, planned)
	if mismatch == nil || !mismatch.Variable.Typed || planned.Provenance().Has(eval.Mock) {
		return false
	}
	// A string variable takes any value, as JSON text.
	takesText := len(mismatch.Use.Path) == 0 && eval.ShapeOf(mismatch.Variable.Type) == eval.Primitive && mismatch.Variable.Type.FriendlyName() == "string"
	anyway, _ := u.RealMismatch(read, r.Head.Real(read.From, read.Path))
	return !takesText && anyway == nil
}

// ApplyFirst lists the units to apply, in order, before a read finds what it needs: its producers, after the changed units that they read.
func (r *Review) ApplyFirst(read UnappliedRead) (units []*Unit) {
	seen := map[*Unit]bool{read.Consumer: true}
	var visit func(u *Unit)
	visit = func(u *Unit) {
		if seen[u] || !r.reach[u] {
			return
		}
		seen[u] = true
		if u.IsWhole() {
			for _, earlier := range r.UnappliedReads(u) {
				for _, producer := range earlier.Producers {
					visit(producer)
				}
			}
		}
		// An untouched unit has new outputs only through those that it reads.
		for i := range u.Dependencies {
			if d := &u.Dependencies[i]; !r.isTouched(u) && d.Producer != nil && d.Referenced {
				visit(d.Producer)
			}
		}
		units = append(units, u)
	}
	for _, producer := range read.Producers {
		visit(producer)
	}
	return units
}
