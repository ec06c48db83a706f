package rules

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
)

// runFailure is an expression that fails on what another unit gives.
type runFailure struct {
	eval.Problem
	// FirstOnly is set if it passes once everything is applied.
	FirstOnly bool
}

// Reads lists the first few reads of other units that the failure depends on.
func (f runFailure) Reads() (reads []diag.Label) {
	const most = 3
	for _, taint := range f.Provenance.Taints() {
		if !taint.Origin.Undecided && len(reads) < most {
			reads = append(reads, diag.Label{Span: taint.Origin.Span, Message: taint.Origin.Text})
		}
	}
	return reads
}

// otherFailures lists each predicted failure that no other finding accounts for, so that none goes unreported.
func otherFailures(p *pass, u *unit) (found []runFailure) {
	first, second := u.Failures(simulate.FirstApply), u.Failures(simulate.SecondApply)
	if len(first)+len(second) == 0 || u.Excluded != nil {
		return nil
	}
	explained := explainedPlaces(p, u)
	for i, p := range slices.Concat(second, first) {
		isExplained := explained[p.Span] || slices.ContainsFunc(p.Provenance.Taints(), func(t eval.Taint) bool { return explained[t.Origin.Span] })
		if !isExplained {
			explained[p.Span] = true
			found = append(found, runFailure{p, i >= len(second)})
		}
	}
	return found
}

// explainedPlaces returns the blocks and reads whose failure has a finding of its own.
func explainedPlaces(p *pass, u *unit) map[diag.Span]bool {
	places := map[diag.Span]bool{}
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		isAtFault := d.IsUnresolved || p.IsUnordered(d) || d.HasRefusedMerge()
		places[d.Header] = places[d.Header] || isAtFault || u.GetsEmptyOutputsOf(d.Producer)
	}
	for _, unavailable := range unavailableBlocks(p, u) {
		places[unavailable.Header] = true
	}
	for _, h := range u.HiddenReads {
		if places[h.Span] = places[h.Span] || h.Verdict.IsFault(); h.Verdict.IsFault() && h.Dependency != nil {
			places[h.Dependency.Header] = true
		} else if h.Verdict == simulate.GatesEdge {
			places[h.GatedDependency().Header] = true
		}
	}
	for _, missing := range slices.Concat(missingOutputs(p, u), nullOutputs(p, u)) {
		if missing.Guard == nil {
			places[missing.Span], places[missing.From.Header] = true, places[missing.From.Header] || missing.From.Source == simulate.FetchFails
		}
	}
	for _, missing := range missingPicks(u) {
		places[missing.Command.Span] = true
	}
	for _, read := range u.Unit.Reads {
		places[read.Span] = places[read.Span] || places[read.Dependency.Header] || readsThroughExposedInclude(u, read)
	}
	return places
}
