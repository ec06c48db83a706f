package simulate

import (
	"path/filepath"
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/module"
)

// masked hides what goes to a sensitive variable.
func masked(u *config.Unit, input string, v eval.Value) eval.Value {
	if u.Module != nil {
		if variable := u.Module.Variable(input); variable != nil && variable.Sensitive {
			return v.Flagged(eval.Secret)
		}
	}
	return v
}

// ShownName returns a name that a unit may have computed, or the mask if it may come from the environment.
func (t *Tree) ShownName(n *Node, name string) string { return n.ShownName(t.fs, name) }

// PublicNames returns those of the names on offer that may be shown.
func (t *Tree) PublicNames(l Lookup) []string {
	switch {
	case l.members != nil:
		return l.members
	case l.Producer != nil && !l.Nested:
		return t.PublicOutputs(l.Producer)
	}
	return l.Value.PublicKeys()
}

// PublicOutputs returns the names of a unit's outputs, less those that it may generate from the environment.
func (t *Tree) PublicOutputs(n *Node) []string {
	var names []string
	for _, output := range n.Module.Outputs {
		isGenerated := !module.IsCode(filepath.Base(output.Span.Filename))
		if !isGenerated || t.ShownName(n, output.Name) != diag.Masked {
			names = append(names, output.Name)
		}
	}
	return names
}

// Show writes a value for a message, masked if any of its uses is a sensitive variable.
func (n *Node) Show(v eval.Value, uses []config.Use) string {
	for _, use := range uses {
		if use.Place == config.InInput {
			input := use.Input
			v = masked(n.Unit, input, v)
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
	feeds := func(t *config.ReadSite) bool {
		return slices.ContainsFunc(t.Uses, func(use config.Use) bool {
			input := use.Input
			return use.Place == config.InInput && masked(n.Unit, input, eval.Null).Provenance().Has(eval.Secret)
		})
	}
	return slices.ContainsFunc(n.Hidden, func(h *HiddenRead) bool { return shows(h.Span) && feeds(h.ReadSite) }) ||
		slices.ContainsFunc(n.Reads, func(r *config.OutputRead) bool {
			return (shows(r.Span) || shows(r.Dependency.MocksSpan)) && feeds(&r.ReadSite)
		})
}
