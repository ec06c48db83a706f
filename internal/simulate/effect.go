package simulate

import (
	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
)

// Effect is what a unit makes of one read that comes back empty.
type Effect struct {
	// Failure is set if the unit stops.
	Failure *eval.Problem
	// Input is the first input that changes, and Value the part of it that does, fit for a message.
	// Value is "" if it is not known.
	Input, Value string
}

// FailsEarly reports whether the unit stops during discovery, and so stops the whole run.
func (e *Effect) FailsEarly() bool { return e.Failure != nil && e.Failure.StopsDiscovery }

// blind is the scenario in which one read finds its producer unapplied, and all else stays symbolic.
type blind struct{ at diag.Span }

func emptyAnswer(c *config.Command) config.Answer {
	return config.Answer{Value: eval.String(c.Prints).Flagged(eval.Fallback), Fails: c.Fails}
}

func (b blind) Command(c *config.Command) (config.Answer, bool) {
	return emptyAnswer(c), c.Span == b.at
}

func (b blind) File(f *config.FileRead) (config.Answer, bool) {
	return config.Answer{Fails: true}, f.Span == b.at
}

func (blind) Outputs(*config.Dependency) (config.Answer, bool) { return config.Answer{}, false }

// maxRehearsals keeps a unit with very many reads from being evaluated as many times.
const maxRehearsals = 64

// rehearse evaluates a unit again for each of its commands and files.
func (t *Tree) rehearse(n *Node) {
	if n.effects == nil {
		n.effects = map[diag.Span]*Effect{}
	}
	for _, h := range n.Hidden {
		if h.Effect = n.effects[h.Span]; h.Effect != nil {
			continue
		}
		h.Effect = &Effect{}
		if (h.Kind == FileEdge || h.Kind == RunCmdEdge && !h.Command.Hook) && len(n.effects) < maxRehearsals {
			h.Effect = t.effectOf(t.loader.Evaluate(n.Dir, blind{h.Span}), h.Span)
			n.effects[h.Span] = h.Effect
		}
	}
}

func hangsOn(provenance eval.Provenance, at diag.Span) bool {
	for _, taint := range provenance.Taints {
		if taint.Origin.Span == at {
			return true
		}
	}
	return false
}

func (t *Tree) effectOf(e *config.Evaluation, at diag.Span) *Effect {
	effect := &Effect{}
	for _, issue := range e.Problems {
		if issue.Fails() && hangsOn(issue.Provenance, at) && (effect.Failure == nil || issue.StopsDiscovery && !effect.Failure.StopsDiscovery) {
			issue.Provenance = eval.Provenance{Flags: issue.Provenance.Flags}
			effect.Failure = &issue
		}
	}
	for _, name := range e.Inputs.Keys() {
		if input, _ := e.Inputs.Attribute(name); hangsOn(input.Provenance(), at) {
			effect.Input = e.InputName(t.fs, name)
			if part := changedPart(input, at); part.Raw.IsWhollyKnown() {
				effect.Value = masked(e.Unit, name, part).Brief(60)
			}
			break
		}
	}
	return effect
}

// changedPart descends to the first part that hangs on a read as a whole.
func changedPart(v eval.Value, at diag.Span) eval.Value {
	if hangsOn(v.OwnProvenance(), at) {
		return v
	}
	parts, _ := v.Elements()
	for _, key := range v.Keys() {
		part, _ := v.Attribute(key)
		parts = append(parts, part)
	}
	for _, part := range parts {
		if hangsOn(part.Provenance(), at) {
			return changedPart(part, at)
		}
	}
	return v
}
