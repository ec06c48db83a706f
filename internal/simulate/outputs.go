package simulate

import (
	"cmp"
	"slices"

	"tglint/internal/eval"
	"tglint/internal/tgconfig"
)

// MissingOutput is a read of something that the applied producer does not give.
type MissingOutput struct {
	Read
	Actual Lookup
	// HasRealFallback is set if a try also names an output that the producer has, as after a renaming.
	HasRealFallback bool
	// Assumption names the possibility that would make the read right, or is "".
	Assumption string
	// Collection is the read of the whole, if it is an element of that which lacks the key.
	Collection *tgconfig.OutputRead
}

// MissingPick is an output that a command or a terraform_remote_state is asked for, and that its producer does not declare.
type MissingPick struct {
	tgconfig.Pick
	Command *HiddenRead
	// Assumption names the possibility that would make the read right, or is "".
	Assumption string
}

// Unavailable is a block that fails its unit, since it never has the outputs that are needed.
type Unavailable struct {
	*Dependency
	// Read is one that needs them, or nil if fetching them is enough to fail.
	Read *tgconfig.OutputRead
}

func (r *Result) checkOutput(u *Unit, read Read, actual Lookup) {
	d := read.From
	if actual.Presence == Present {
		u.checkElements(read, actual)
	}
	if !read.stopsAt(actual) {
		return
	}
	isReached, isSure := u.reaches(read)
	merged := r.mergedMock(read, actual)
	if !isReached || merged == Present {
		return
	}
	if actual.Presence == NullOutput {
		if isSure && merged == Absent {
			u.checkNullOutput(read, actual)
		}
		return
	}
	missing := MissingOutput{Read: read, Actual: actual, HasRealFallback: r.hasRealFallback(u, read)}
	// A guarded look into what the producer computes may be a question, not a claim.
	mayBeQuestion := read.Guard != nil && actual.Nested && (!actual.Output.Literal || actual.Depth > 1)
	switch {
	case mayBeQuestion && (!isSure || merged != Absent || !deploysFallback(read, actual)):
		return
	case mayBeQuestion:
		missing.Assumption = cmp.Or(d.Assumption(actual.Value), "the fallback is what is meant for this producer")
	case d.Source != RealOutputs && d.HasMocks() && d.Mock(read.Path).Presence == Present && d.Source != UnknownSource:
		return // The mock is all that the read was ever meant to get.
	case d.Source != RealOutputs:
		missing.Assumption = "the block's outputs are never fetched"
	case !isSure:
		missing.Assumption = "a condition that cannot be decided here keeps the read from happening"
	case merged == Undecided:
		missing.Assumption = "a merged mock stands in"
	default:
		missing.Assumption = d.Assumption(actual.Value)
	}
	u.MissingOutputs = append(u.MissingOutputs, missing)
}

func (u *Unit) checkNullOutput(read Read, actual Lookup) {
	d := read.From
	allAreNull := d.Source == FetchFails && d.Cause == NoOutputsDeclared
	if (d.Source == RealOutputs || allAreNull) && read.Guard == nil && !read.Implicit && d.IsCertain() && u.Excluded == nil {
		u.NullOutputs = append(u.NullOutputs, MissingOutput{Read: read, Actual: actual, Assumption: d.Assumption(actual.Output.Value)})
	}
}

// deploysFallback reports whether a guarded read passes over all that a collection holds, in favour of its fallback.
// An empty collection is a feature that is switched off, and can only asks.
func deploysFallback(read Read, actual Lookup) bool {
	isEmpty := !actual.Value.Shape().IsCollection() || actual.Value.Raw.LengthInt() == 0
	onlyAsks := slices.ContainsFunc(guardsOf(read.OutputRead), func(guard eval.Step) bool { return guard.Name == "can" })
	return read.From.Source == RealOutputs && !isEmpty && !onlyAsks && len(read.Uses) > 0
}

// reaches reports whether a read happens once the producers are applied, and whether it surely does.
func (u *Unit) reaches(read Read) (isReached, isSure bool) {
	if !read.Maybe || u.outcome.reached == nil {
		return true, !read.Maybe
	}
	isSure, isReached = u.outcome.reached[read.Span]
	return isReached, isSure
}

// dropRepeats leaves out the missing outputs that another hazard of the unit already stands for.
func (u *Unit) dropRepeats() {
	all := slices.Clone(u.MissingOutputs)
	u.MissingOutputs = slices.DeleteFunc(u.MissingOutputs, func(missing MissingOutput) bool {
		isUnavailable := slices.ContainsFunc(u.Unavailable, func(other Unavailable) bool { return other.Dependency == missing.From })
		return isUnavailable || missing.Maybe && slices.ContainsFunc(all, func(other MissingOutput) bool { return !other.Maybe && other.Name() == missing.Name() })
	})
}

func (r *Result) hasRealFallback(u *Unit, read Read) bool {
	guards := guardsOf(read.OutputRead)
	return len(guards) > 0 && slices.ContainsFunc(u.Unit.Reads, func(other *tgconfig.OutputRead) bool {
		if other == read.OutputRead || other.Dependency != read.Dependency || len(other.Uses) == 0 || r.Real(read.From, other.Path).Presence != Present {
			return false
		}
		return slices.ContainsFunc(guards, func(guard eval.Step) bool {
			isAlternative := guard.Name == "try" && slices.Contains(guardsOf(other), guard) && (other.Maybe || read.Maybe)
			return isAlternative || guard.Name == "can" && other.Maybe && other.Uses[0].Span == read.Uses[0].Span
		})
	})
}

// guardsOf lists the calls of try, can and lookup on a read's way to its first setting.
func guardsOf(read *tgconfig.OutputRead) []eval.Step {
	if len(read.Uses) == 0 {
		return nil
	}
	return slices.DeleteFunc(read.Uses[0].Taint.Steps(), func(step eval.Step) bool { return step.Kind != eval.ThroughGuard })
}

func (r *Result) checkAvailability(u *Unit) {
	failingReads := map[*Dependency]*tgconfig.OutputRead{}
	for read := range u.Reads {
		switch d := read.From; {
		case !d.Source.IsNeverReal():
		case read.Guard != nil:
			// A guard behind a computed skip_outputs, or behind enabled, is the usual way to make a dependency optional.
			if d.Source == NoOutputs && !d.isOptional() && !read.Maybe && len(read.Uses) > 0 {
				u.EndlessFallbacks = append(u.EndlessFallbacks, read)
			}
		case read.MustSucceed() && failingReads[d] == nil && (d.Source != OnlyMocks || read.stopsAt(d.Mock(read.Path))):
			failingReads[d] = read.OutputRead
		}
	}
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		mayBeCaught := d.InReadConfig() && (d.Reach.Guard != nil || d.Reach.Maybe)
		fails := failingReads[d] != nil || d.Source == FetchFails && !mayBeCaught
		// A read of a null output is a hazard of its own, which says more.
		readsNull := slices.ContainsFunc(u.NullOutputs, func(null MissingOutput) bool { return null.From == d })
		if fails && d.IsCertain() && !readsNull && u.Excluded == nil {
			u.Unavailable = append(u.Unavailable, Unavailable{d, failingReads[d]})
		}
	}
}

func (u *Unit) checkPicks() {
	for _, h := range u.HiddenReads {
		if h.Command == nil || h.Command.Provenance.Has(eval.Assumed) {
			continue
		}
		for _, pick := range h.Command.Picks {
			// In a shared file, a guarded read may be there for another producer.
			if h.producerLacks(pick.Name) && (!pick.Guarded || pick.Span.Filename == u.Config) {
				u.MissingPicks = append(u.MissingPicks, MissingPick{Pick: pick, Command: h})
			}
		}
	}
}

func (u *Unit) checkExposedReads() {
	for _, read := range u.Unit.Reads {
		if read.Route == tgconfig.ThroughExposedInclude && len(read.Path) > 0 && !read.Maybe && (read.Guard == nil || len(read.Uses) > 0) {
			u.ExposedReads = append(u.ExposedReads, read)
		}
	}
}
