package rules

import (
	"fmt"
	"slices"

	"tglint/internal/eval"
	"tglint/internal/tgconfig"
)

// maxSteps keeps a chain through very many locals readable.
const maxSteps = 12

// chain walks from a read to the first setting that it reaches.
func chain(uses []tgconfig.Use, arrival string) []label {
	if len(uses) == 0 {
		return nil
	}
	var labels []label
	steps, read := uses[0].Taint.Steps(), uses[0].Taint.Origin.Span
	if len(steps) > maxSteps {
		steps = slices.Concat(steps[:maxSteps/2], steps[len(steps)-maxSteps/2:])
	}
	for _, step := range steps {
		last := len(labels) - 1
		switch {
		case step.Kind == eval.ThroughGuard && step.Name == "fileexists":
		case step.Kind == eval.ThroughGuard:
			labels = append(labels, label{Span: step.Span, Message: step.Name + " stands in for what is missing"})
		case last < 0 && step.Span.Filename == read.Filename && step.Span.Start.Line == read.Start.Line:
		case last >= 0 && labels[last].Span.Filename == step.Span.Filename && labels[last].Span.Start.Line == step.Span.Start.Line:
		default:
			labels = append(labels, label{Span: step.Span, Message: "flows through " + step.Name})
		}
	}
	return append(labels, label{Span: uses[0].Span, Message: arrival})
}

// setting names the first setting that a read reaches.
func setting(uses []tgconfig.Use) string {
	switch {
	case len(uses) == 0:
		return "nothing"
	case uses[0].Place != tgconfig.InInput:
		return uses[0].Name
	case uses[0].Name == "":
		return "inputs"
	}
	return fmt.Sprintf("input %q", uses[0].Name)
}
