package rules

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/tfeval"
)

// tooEarly lists what a unit's module needs before the same apply creates it. With --base, what the base has applied exists.
func (p *pass) tooEarly(u *unit, kinds ...tfeval.TooEarlyKind) []tfeval.TooEarly {
	isOfOtherKind := func(t tfeval.TooEarly) bool { return !slices.Contains(kinds, t.Kind) }
	ofKinds := func(all []tfeval.TooEarly) []tfeval.TooEarly {
		return slices.DeleteFunc(slices.Clone(all), isOfOtherKind)
	}
	found := ofKinds(u.TooEarly())
	if len(found) > 0 && p.options.Review != nil {
		return ofKinds(p.options.Review.TooEarly(u))
	}
	return found
}

// tooEarlyFinding points from what is awaited, by the way between, to the place that needs it.
func tooEarlyFinding(t tfeval.TooEarly, cause string) diag.Finding {
	const mostCauses = 3
	f := diag.Finding{At: label{Span: t.Span}, Key: strings.TrimSpace(t.Block + " " + strings.TrimPrefix(t.Reader, t.Block))}
	for _, awaited := range t.Awaited[:min(len(t.Awaited), mostCauses)] {
		switch {
		case len(awaited.WaitsFor) > 0:
			first := awaited.WaitsFor[0]
			f.Related = append(f.Related,
				label{Span: first.Span, Message: first.Name + " is not there before the apply"},
				label{Span: awaited.Span, Message: "waits for it, so it is read only during the apply"})
		case strings.HasSuffix(awaited.Name, "()"):
			f.Related = append(f.Related, label{Span: awaited.Span, Message: "has no result before the apply"})
		default:
			f.Related = append(f.Related, label{Span: awaited.Span, Message: cause})
		}
	}
	f.Related = append(f.Related, t.Way...)
	return f
}

func awaitedNames(t tfeval.TooEarly) string { return diag.List(t.AwaitedNames(), 2) }

// orApplyFirst adds to a help the command that gets past a failing plan, if there is one.
func orApplyFirst(help string, t tfeval.TooEarly) string {
	targets := t.Targets()
	if len(targets) == 0 {
		return help
	}
	for i, target := range targets {
		if targets[i] = "-target=" + target; strings.Contains(target, "[") {
			targets[i] = "'" + strings.ReplaceAll(targets[i], "'", `'\''`) + "'"
		}
	}
	return help + "; to get past it once, first run `terragrunt apply " + strings.Join(targets, " ") + "`"
}

// onlyWithNoState lowers a finding that the change under --base does not meet.
func onlyWithNoState(f *diag.Finding, reason string) {
	f.Severity, f.Notes = diag.Info, append(f.Notes, reason+", so only a tree with no state meets this")
}
