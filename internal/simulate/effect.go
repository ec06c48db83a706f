package simulate

import (
	"maps"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// Effect is what a unit makes of one read that comes back empty.
type Effect struct {
	// Failure is set if the unit stops.
	Failure *eval.Problem
	// FailsOnFallback is set if the read itself is guarded, and it is the fallback that fails.
	FailsOnFallback bool
	// Input is the first input that changes, and Value the part of it that does, fit for a message.
	// Value is "" if it is not known.
	Input, Value string

	cost  limit.Cost
	reads *source.ReadSet
}

// StopsDiscovery reports whether the unit stops during discovery, and so stops the whole run.
func (e *Effect) StopsDiscovery() bool { return e.Failure != nil && e.Failure.StopsDiscovery }

// alwaysFails reports whether the empty read itself stops the unit, whatever the variables and feature flags.
func (e *Effect) alwaysFails() bool {
	return e.Failure != nil && !e.FailsOnFallback && !e.Failure.Provenance.Has(eval.RunDependent)
}

// unapplied implements tgconfig.Producers for one read that finds its producer without state, while all else stays symbolic.
type unapplied struct {
	tgconfig.Symbolic
	at diag.Span
}

func emptyAnswer(c *tgconfig.Command) tgconfig.Answer {
	return tgconfig.Answer{Value: eval.String(c.Prints).Flagged(eval.Fallback), Fails: c.Fails}
}

func (read unapplied) Command(c *tgconfig.Command) (tgconfig.Answer, bool) {
	return emptyAnswer(c), c.Span == read.at
}

func (read unapplied) File(f *tgconfig.FileRead) (tgconfig.Answer, bool) {
	return tgconfig.Answer{Fails: true}, f.Span == read.at
}

// maxEffects keeps a unit with very many reads from being evaluated as many times.
const maxEffects = 64

// findEffects evaluates a unit again for each of its commands and files, unless an earlier result has.
func (r *Result) findEffects(u, earlier *Unit) {
	if u.effects = map[diag.Span]*Effect{}; earlier != nil {
		maps.Copy(u.effects, earlier.effects)
	}
	for _, h := range u.HiddenReads {
		isEvaluated := h.Kind == project.FileEdge || h.Kind == project.RunCmdEdge && !h.Command.Hook
		if isEvaluated && u.effects[h.Span] == nil && len(u.effects) < maxEffects {
			e := r.Loader.EvaluateWithoutPlan(u.Dir, unapplied{at: h.Span})
			u.effects[h.Span] = r.effectOf(e, h.Span)
			u.effects[h.Span].cost, u.effects[h.Span].reads = e.Unit.Cost, e.Unit.ReadSet
		}
		if h.Effect = u.effects[h.Span]; h.Effect == nil || !isEvaluated {
			h.Effect = &Effect{}
		}
	}
}

// passesGuard reports whether a value has been through a try, can or lookup.
func passesGuard(provenance eval.Provenance) bool {
	return slices.ContainsFunc(provenance.Taints(), func(taint eval.Taint) bool {
		return slices.ContainsFunc(taint.Steps(), func(step eval.Step) bool { return step.Kind == eval.ThroughGuard })
	})
}

// DependsOn reports whether a value comes from the read at a place.
func DependsOn(provenance eval.Provenance, at diag.Span) bool {
	for _, taint := range provenance.Taints() {
		if taint.Origin.Span == at {
			return true
		}
	}
	return false
}

func (r *Result) effectOf(e *tgconfig.Evaluation, at diag.Span) *Effect {
	effect := &Effect{}
	for _, problem := range e.Problems {
		if problem.Fails() && DependsOn(problem.Provenance, at) && (effect.Failure == nil || problem.StopsDiscovery && !effect.Failure.StopsDiscovery) {
			effect.FailsOnFallback = passesGuard(problem.Provenance)
			problem.Provenance = eval.Provenance{Flags: problem.Provenance.Flags}
			effect.Failure = &problem
		}
	}
	for _, name := range e.Inputs.Keys() {
		if input, _ := e.Inputs.Attribute(name); DependsOn(input.Provenance(), at) {
			effect.Input = e.InputName(r.Files, name)
			if part := changedPart(input, at); part.IsWhollyKnown() {
				effect.Value = Masked(e.Unit.Module, name, part).Brief(60)
			}
			break
		}
	}
	return effect
}

// changedPart descends to the first part that depends on a read as a whole.
func changedPart(v eval.Value, at diag.Span) eval.Value {
	if DependsOn(v.OwnProvenance(), at) {
		return v
	}
	parts, _ := v.Elements()
	for _, key := range v.Keys() {
		part, _ := v.Attribute(key)
		parts = append(parts, part)
	}
	for _, part := range parts {
		if DependsOn(part.Provenance(), at) {
			return changedPart(part, at)
		}
	}
	return v
}
