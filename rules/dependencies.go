package rules

import (
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

// Wording that the rules about dependency blocks share.

func blockKey(d *simulate.Dependency) string { return "dependency." + d.Label }

func firstKey(path []string) string {
	if len(path) == 0 {
		return ""
	}
	return path[0]
}

// cause points at the setting or producer that keeps real outputs away.
func cause(d *simulate.Dependency) label {
	switch d.Cause {
	case simulate.Disabled:
		return label{Span: d.Enabled.Span, Message: "a disabled block fetches no outputs"}
	case simulate.Skipped:
		return label{Span: d.SkipOutputs.Span, Message: "outputs are never fetched"}
	case simulate.ProducerExcluded:
		return label{Span: *d.ProducerExclusion(), Message: d.Producer.Name + " is left out of every apply"}
	}
	if d.ExcludedMember != nil {
		return label{Span: d.Target.Span, Message: "the stack has no outputs, since " + d.ExcludedMember.Name + " is left out of every apply"}
	}
	if d.Producer == nil {
		return label{Span: d.Target.Span, Message: "no unit of this stack has outputs, and nested stacks give none"}
	}
	if len(d.Producer.Module.OutputNames()) > 0 {
		return label{Span: d.Target.Span, Message: "every output of " + d.Producer.Name + " is null"}
	}
	return label{Span: d.Target.Span, Message: d.Producer.Name + " declares no outputs"}
}

// allowedMock points at the list that lets a command use mocks, or at the mocks if there is no list.
func allowedMock(read mockedRead, message, arrival string) diag.Finding {
	d := read.From
	f := diag.Finding{
		Message: message,
		At:      label{Span: d.MocksSpan, Message: "no list of commands limits these"},
		Related: chain(read.Uses, arrival),
		Key:     blockKey(d),
	}
	if d.Allowed.Set {
		f.At = label{Span: d.Allowed.Span, Message: "this allows it"}
		f.Related = append([]label{{Span: d.MocksSpan, Message: "the mocks"}}, f.Related...)
	}
	if read.IsDeliberate {
		f.Severity, f.Notes = diag.Info, []string{deliberateMock}
	}
	return f
}

const deliberateMock = "an empty or null mock of something optional is likely meant as its default"

func unitNames(units []*unit) []string {
	names := make([]string, len(units))
	for i, u := range units {
		names[i] = u.Name
	}
	return names
}
