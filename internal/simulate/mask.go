package simulate

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// Masked hides what goes to a sensitive variable.
func Masked(m *tfeval.RootModule, input string, v eval.Value) eval.Value {
	if m != nil {
		if variable := m.Variable(input); variable != nil && variable.Sensitive {
			return v.Flagged(eval.Secret)
		}
	}
	return v
}

// ShownName returns a name that a unit may have computed, or the mask if it may come from the environment.
func (r *Result) ShownName(u *Unit, name string) string { return u.ShownName(r.Files, name) }

// ShownPath writes a path that a unit has computed, less the parts of it that may be secret.
func (r *Result) ShownPath(u *Unit, path string, mayBeSecret bool) string {
	if !mayBeSecret {
		return r.Relative(path)
	}
	return r.Loader.ShownPath(u.Unit.Unit, path)
}

// ShownText writes text that a unit has computed from a secret, less the parts of it that may be secret.
func (r *Result) ShownText(u *Unit, text string) string { return r.Loader.ShownText(u.Unit.Unit, text) }

// PublicNames returns those of the names on offer that may be shown.
func (r *Result) PublicNames(l Lookup) []string {
	switch {
	case l.members != nil:
		return l.members
	case l.Producer != nil && !l.Nested:
		return r.PublicOutputs(l.Producer)
	}
	return l.Value.PublicKeys()
}

// PublicOutputs returns the names of a unit's outputs, less those that it may generate from the environment.
func (r *Result) PublicOutputs(u *Unit) []string {
	var names []string
	for _, output := range u.Module.Outputs() {
		isGenerated := !tfconfig.IsCode(filepath.Base(output.Span.Filename))
		if name := output.Name; !isGenerated || r.ShownName(u, name) != diag.Masked {
			names = append(names, name)
		}
	}
	return names
}

// Show writes a value for a message, masked if any of its uses is a sensitive variable.
func (u *Unit) Show(v eval.Value, uses []tgconfig.Use) string {
	for _, use := range uses {
		if use.Place == tgconfig.InInput {
			v = Masked(u.Module, use.Input, v)
		}
	}
	return v.Brief(60)
}

// FeedsSensitive reports whether a finding points at a read, or a mock, that reaches a sensitive variable.
func (u *Unit) FeedsSensitive(f diag.Finding) bool {
	if u.Module == nil || !u.Module.Variables.HasSensitive() {
		return false
	}
	shows := func(at diag.Span) bool {
		return at == f.At.Span || slices.ContainsFunc(f.Related, func(l diag.Label) bool { return l.Span == at })
	}
	feeds := func(t *tgconfig.ReadSite) bool {
		return slices.ContainsFunc(t.Uses, func(use tgconfig.Use) bool {
			return use.Place == tgconfig.InInput && Masked(u.Module, use.Input, eval.Null).Provenance().Has(eval.Secret)
		})
	}
	isOwnValue := func(v *tfconfig.Variable, at diag.Span) bool { return v.Sensitive && shows(at) }
	return slices.ContainsFunc(u.Module.Rejected, func(m tfeval.RejectedInput) bool { return isOwnValue(m.Variable, m.Span) }) ||
		slices.ContainsFunc(u.Module.Misspelt, func(m tfeval.Misspelling) bool { return isOwnValue(m.Variable, m.Span) }) ||
		slices.ContainsFunc(u.HiddenReads, func(h *HiddenRead) bool { return shows(h.Span) && feeds(h.ReadSite) }) ||
		slices.ContainsFunc(u.Unit.Reads, func(r *tgconfig.OutputRead) bool {
			return (shows(r.Span) || shows(r.Dependency.MocksSpan)) && feeds(&r.ReadSite)
		})
}
