package firstapply

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/unit"
)

// masked hides what goes to a sensitive variable.
func masked(u *unit.Unit, input string, v eval.Value) eval.Value {
	if u.Module != nil {
		if variable := u.Module.Variable(input); variable != nil && variable.Sensitive {
			return v.Flagged(eval.Secret)
		}
	}
	return v
}

// Show writes a value for a message, masked if any of its uses is a sensitive variable.
func (n *Node) Show(v eval.Value, uses []unit.Use) string {
	for _, use := range uses {
		if use.Place == unit.InInput {
			v = masked(n.Unit, use.Name, v)
		}
	}
	return v.Brief(60)
}

// FeedsSensitive reports whether a finding points at a read, or a mock, that reaches a sensitive variable.
func (n *Node) FeedsSensitive(f diag.Finding) bool {
	if n.Module == nil || !n.Module.HasSensitive() {
		return false
	}
	shows := func(at diag.Span) bool {
		return at == f.At.Span || slices.ContainsFunc(f.Related, func(l diag.Label) bool { return l.Span == at })
	}
	feeds := func(t *unit.Traced) bool {
		return slices.ContainsFunc(t.Uses, func(use unit.Use) bool {
			return use.Place == unit.InInput && masked(n.Unit, use.Name, eval.Null).Flow().Has(eval.Secret)
		})
	}
	return slices.ContainsFunc(n.Hidden, func(h *HiddenRead) bool { return shows(h.Span) && feeds(h.Traced) }) ||
		slices.ContainsFunc(n.Reads, func(r *unit.OutputRead) bool {
			return (shows(r.Span) || shows(r.Dependency.MocksSpan)) && feeds(&r.Traced)
		})
}
