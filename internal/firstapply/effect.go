package firstapply

import (
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/unit"
)

// Effect is what a unit makes of one read that comes back empty.
type Effect struct {
	// Failure is set if the unit stops.
	Failure *unit.Issue
	// Input is the first input that changes, and Value the part of it that does, fit for a message.
	// Value is "" if it is not known.
	Input, Value string
}

// FailsEarly reports whether the unit stops during discovery, and so stops the whole run.
func (e *Effect) FailsEarly() bool { return e.Failure != nil && e.Failure.Early }

// blind is the scenario in which one read finds its producer unapplied, and all else stays symbolic.
type blind struct{ at diag.Span }

func emptyAnswer(c *unit.Command) unit.Answer {
	return unit.Answer{Value: eval.String(c.Prints).Flagged(eval.Fallback), Fails: c.Fails}
}

func (b blind) Command(c *unit.Command) (unit.Answer, bool) { return emptyAnswer(c), c.Span == b.at }

func (b blind) File(f *unit.FileRead) (unit.Answer, bool) {
	return unit.Answer{Fails: true}, f.Span == b.at
}

func (blind) Outputs(*unit.Dependency) (unit.Answer, bool) { return unit.Answer{}, false }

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

func hangsOn(flow eval.Flow, at diag.Span) bool {
	for _, mark := range flow.Marks {
		if mark.Origin.Span == at {
			return true
		}
	}
	return false
}

func (t *Tree) effectOf(e *unit.Evaluation, at diag.Span) *Effect {
	effect := &Effect{}
	for _, issue := range e.Issues {
		if issue.Fails() && hangsOn(issue.Flow, at) && (effect.Failure == nil || issue.Early && !effect.Failure.Early) {
			issue.Flow = eval.Flow{Flags: issue.Flow.Flags}
			effect.Failure = &issue
		}
	}
	for _, name := range e.Inputs.Keys() {
		if input, _ := e.Inputs.Attribute(name); hangsOn(input.Flow(), at) {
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
	if hangsOn(v.OwnFlow(), at) {
		return v
	}
	parts, _ := v.Elements()
	for _, key := range v.Keys() {
		part, _ := v.Attribute(key)
		parts = append(parts, part)
	}
	for _, part := range parts {
		if hangsOn(part.Flow(), at) {
			return changedPart(part, at)
		}
	}
	return v
}
