package simulate

import (
	"slices"

	"tglint/internal/config"
	"tglint/internal/eval"
)

// MissingOutput is a read of something that the applied producer does not give.
type MissingOutput struct {
	Read
	Actual Lookup
	// HasRealFallback is set if the read falls back to another output of the producer, as after a renaming.
	HasRealFallback bool
}

// MissingPick is an output that a command is asked for, and that its producer does not declare.
type MissingPick struct {
	config.Pick
	Command *HiddenRead
}

// Unavailable is a block that fails its unit, since it never has the outputs that are needed.
type Unavailable struct {
	*Dependency
	// Read is one that needs them, or nil if fetching them is enough to fail.
	Read *config.OutputRead
}

func (r *Result) checkOutput(u *Unit, read Read, actual Lookup) {
	d := read.From
	if !read.stopsAt(actual) || read.Maybe || !d.IsCertain() || d.mergedMock(actual, read.Path) != Absent {
		return
	}
	if actual.Presence == NullOutput {
		allAreNull := d.Source == FetchFails && d.Cause == NoOutputsDeclared
		if (d.Source == RealOutputs || allAreNull) && read.mustSucceed() && u.Excluded == nil {
			u.NullOutputs = append(u.NullOutputs, MissingOutput{Read: read, Actual: actual})
		}
		return
	}
	// A guarded look into a map that the producer computes is a question, not a claim.
	isQuestion := read.Guard != nil && actual.Nested && (!actual.Output.Literal || actual.Depth > 1)
	if d.Source == RealOutputs && !isQuestion {
		u.MissingOutputs = append(u.MissingOutputs, MissingOutput{read, actual, r.hasRealFallback(u, read)})
	}
}

func (r *Result) hasRealFallback(u *Unit, read Read) bool {
	if read.Guard == nil || len(read.Uses) == 0 {
		return false
	}
	guardOf := func(other *config.OutputRead) string {
		for _, step := range other.Uses[0].Taint.Steps() {
			if step.Span == *read.Guard {
				return step.Name
			}
		}
		return ""
	}
	return slices.ContainsFunc(u.Unit.Reads, func(other *config.OutputRead) bool {
		if !other.Maybe || other.Dependency != read.Dependency || len(other.Uses) == 0 || r.Real(u, read.From, other.Path).Presence != Present {
			return false
		}
		return guardOf(other) == "try" || guardOf(read.OutputRead) == "can" && other.Uses[0].Span == read.Uses[0].Span
	})
}

func (r *Result) checkAvailability(u *Unit) {
	failingReads := map[*Dependency]*config.OutputRead{}
	for read := range u.Reads {
		switch d := read.From; {
		case !d.Source.IsNeverReal():
		case read.Guard != nil:
			// A guard behind a computed skip_outputs, or behind enabled, is the usual way to make a dependency optional.
			if d.Source == NoOutputs && !d.isOptional() && !read.Maybe && len(read.Uses) > 0 {
				u.EndlessFallbacks = append(u.EndlessFallbacks, read)
			}
		case read.mustSucceed() && failingReads[d] == nil && (d.Source != OnlyMocks || read.stopsAt(d.Mock(read.Path))):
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
				u.MissingPicks = append(u.MissingPicks, MissingPick{pick, h})
			}
		}
	}
}

func (u *Unit) checkExposedReads() {
	for _, read := range u.Unit.Reads {
		if read.Route == config.ThroughExposedInclude && len(read.Path) > 0 && !read.Maybe && (read.Guard == nil || len(read.Uses) > 0) {
			u.ExposedReads = append(u.ExposedReads, read)
		}
	}
}
