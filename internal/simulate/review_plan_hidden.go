package simulate

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/project"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

func (r *Review) unappliedHiddenReads(h *HiddenRead) (found []UnappliedRead) {
	a, now := r.BaseState(r.Base.Second)(h.Producer), r.Head.Second.After(h.Producer).Outputs
	if !h.isOnState() || h.Command != nil && (!h.Call.ReadsState || h.Command.Hook || h.Command.Discarded || h.neverFindsState()) {
		return nil
	}
	template := UnappliedRead{Consumer: h.Consumer, Producers: []*Unit{h.Producer}, Span: h.Span, Uses: h.Uses, Hidden: h, StopsApply: h.lags()}
	if h.Kind == project.RemoteStateEdge {
		return r.unappliedStateReads(template, a, now)
	}
	names, _ := r.Head.outputsNamedBy(h, now)
	for _, name := range names {
		if gap, hasGap := r.gapAt(h.Producer, a, now, []string{name}); hasGap {
			template.Gap, template.Path = gap, []string{name}
			if r.judgePlannedCommand(&template) {
				return []UnappliedRead{template}
			}
		}
	}
	return nil
}

func (r *Review) judgePlannedCommand(found *UnappliedRead) bool {
	h, u := found.Hidden, found.Consumer
	if !h.readsStateFile() && !h.printsOutputs() {
		// What a filter makes of a missing output is not known, so only the name is compared.
		found.Outcome = PlanFallsBack
		if h.Effect.Failure != nil {
			found.Outcome = PlanFails
		}
		return found.Gap != Reshaped && !h.IsHarmless()
	}
	harm := func(run *Run) (fails, fallsBack bool) {
		e := run.Evaluate(u)
		fails = slices.ContainsFunc(e.Failures, func(p eval.Problem) bool { return DependsOn(p.Provenance, h.Span) })
		return fails, slices.ContainsFunc(h.Uses, func(use tgconfig.Use) bool { return inputOf(e, use.Input).Provenance().Has(eval.Fallback) })
	}
	failsAnyway, fallsBackAnyway := harm(r.Head.Second)
	fails, fallsBack := harm(r.plan(r.Base.Second))
	isMissing := found.Gap != Reshaped
	if fails {
		return !failsAnyway || isMissing
	}
	found.Outcome = PlanFallsBack
	return fallsBack && !fallsBackAnyway || isMissing && len(h.Uses) > 0 && (h.Guard != nil || passesGuard(eval.TaintedBy(h.Uses[0].Taint))) && !r.picksAppliedToo(h)
}

// picksAppliedToo reports whether a command is also asked for an output that is applied, as by try(new, old).
func (r *Review) picksAppliedToo(h *HiddenRead) bool {
	applied := r.BaseState(r.Base.Second)(h.Producer).Outputs
	names, _ := r.Head.outputsNamedBy(h, applied)
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(applied.Keys(), name) })
}

func (r *Review) unappliedStateReads(template UnappliedRead, a Applied, now eval.Value) (found []UnappliedRead) {
	h := template.Hidden
	if !a.Exists {
		// The data source itself fails where there is no state.
		template.Gap, _ = r.gapAt(h.Producer, a, now, nil)
	}
	reads := r.Head.stateReads(h)
	for _, read := range reads {
		gap, hasGap := r.gapAt(h.Producer, a, now, read.Path)
		if !hasGap || !walk(a.Outputs, read.Path, 0).IsMissing() && !selectsFromText(a.Outputs, read.Path) {
			continue
		}
		unapplied := template
		unapplied.Span, unapplied.Path, unapplied.Gap = read.Span, read.Path, gap
		hasAlternative := slices.ContainsFunc(reads, func(other tfeval.StateRead) bool {
			// The last argument of a try has no guard of its own.
			isInSameTry := read.Guard != nil && (other.Guard != nil && *other.Guard == *read.Guard || other.Maybe && other.Span.Start.Line == read.Span.Start.Line)
			return isInSameTry && walk(a.Outputs, other.Path, 0).Presence == Present
		})
		if read.Guard != nil && a.Exists {
			unapplied.Outcome = PlanFallsBack
		} else if read.Maybe && a.Exists {
			unapplied.Assumption = "a condition in the module keeps the read from happening"
		}
		if !hasAlternative {
			found = append(found, unapplied)
		}
	}
	if len(found) == 0 && !a.Exists {
		return []UnappliedRead{template}
	}
	return found
}

// selectsFromText reports whether a path goes on below an output that is a string, a number or a bool.
func selectsFromText(outputs eval.Value, path []string) bool {
	return len(path) > 1 && walk(outputs, path[:1], 0).Presence == Present && walk(outputs, path[:1], 0).Value.Shape() == eval.Primitive
}
