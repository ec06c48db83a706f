package rules

import (
	"iter"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

func firstKey(path []string) string {
	if len(path) == 0 {
		return ""
	}
	return path[0]
}

// alwaysMocked reports whether a read can get nothing but a mock, and why.
func (p *pass) alwaysMocked(r outputRead) (cause label, always bool) {
	l := r.link
	if l.Supply != simulate.RealOutputs || l.Merge == "" {
		return l.CauseLabel(), l.Supply == simulate.OnlyMocks
	}
	actual := p.Real(l, r.Path)
	if actual.Presence < simulate.Absent || l.MergeFills(actual, r.Path) != simulate.Present {
		return label{}, false
	}
	return label{Span: l.MergeSpan, Message: "the producer has no " + r.Path[actual.Depth] + ", so the merge takes the mock"}, true
}

// mockedReads yields, for each block, the first read that puts a mock into a setting when a command finds no state.
func (p *pass) mockedReads(command string) iter.Seq[outputRead] {
	return func(yield func(outputRead) bool) {
		done := map[*link]bool{}
		for r := range p.reads {
			l := r.link
			if !l.HasMocks() || !l.Allowed.Permit(terragrunt.CommandNamed(command)) || len(r.Uses) == 0 || l.Enabled.Is(false) || done[l] {
				continue
			}
			if _, always := p.alwaysMocked(r); always && l.Certain() && !r.Maybe || r.Guard == nil && l.Mock(r.Path).Presence == simulate.Absent {
				continue
			}
			if done[l] = true; !yield(r) {
				return
			}
		}
	}
}

// mockFinding points at the list that lets a command use mocks, or at the mocks if there is no list.
func mockFinding(r outputRead, message, arrival string) diag.Finding {
	l := r.link
	f := diag.Finding{
		Message: message,
		At:      label{Span: l.MocksSpan, Message: "no list of commands limits these"},
		Related: chain(r.Uses, arrival),
		Key:     "dependency." + l.Label,
	}
	if l.Allowed.Set {
		f.At = label{Span: l.Allowed.Span, Message: "this allows it"}
		f.Related = append([]label{{Span: l.MocksSpan, Message: "the mocks"}}, f.Related...)
	}
	return f
}
