package rules

import (
	"fmt"
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/simulate"
)

// maxSteps keeps a chain through very many locals readable.
const maxSteps = 12

// chain walks from a read to the first setting that it reaches.
func chain(uses []config.Use, arrival string) []label {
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
func setting(uses []config.Use) string {
	switch {
	case len(uses) == 0:
		return "nothing"
	case uses[0].Place != config.InInput:
		return uses[0].Name
	case uses[0].Name == "":
		return "inputs"
	}
	return fmt.Sprintf("input %q", uses[0].Name)
}

// route shows how the unit comes to a read: the configs that it reads, and the script that it starts.
func route(h *hiddenRead) []label {
	var labels []label
	for _, call := range h.Via {
		labels = append(labels, label{Span: call, Message: "this evaluates the whole of the file that it reads"})
	}
	labels = append(labels, label{Span: h.Call.Script, Message: "the script reads " + h.Producer.Name + " here"})
	if h.Product != diag.StartOf(h.Producer.Config) {
		labels = append(labels, label{Span: h.Product, Message: "created only when " + h.Producer.Name + " is applied"})
	}
	return labels
}

// consequence says what a command or file read that comes back empty does to its unit.
func consequence(h *hiddenRead) (message string, labels []label) {
	name, effect := h.Consumer.Name, h.Effect
	switch {
	case effect.FailsEarly():
		return fmt.Sprintf("%s needs %s before anything is applied, so `run --all` never starts", name, h.Producer.Name), failure(effect)
	case effect.Failure != nil:
		return fmt.Sprintf("the first apply of %s fails, because %s is not applied yet", name, h.Producer.Name), failure(effect)
	case len(h.Uses) == 0:
		return fmt.Sprintf("%s reads %s before it is applied", name, h.Producer.Name), nil
	case effect.Value != "" && h.Uses[0].Name == effect.Input:
		return fmt.Sprintf("%s holds %s on the first apply of %s", setting(h.Uses), effect.Value, name),
			chain(h.Uses, effect.Value+" on the first apply, the real value on the second")
	}
	return fmt.Sprintf("%s lacks the data of %s on the first apply of %s", setting(h.Uses), h.Producer.Name, name),
		chain(h.Uses, "wrong on the first apply, right on the second")
}

func failure(effect *simulate.Effect) []label {
	return []label{{Span: effect.Failure.Span, Message: "this fails"}}
}

// emptyResult says what a command gives while its producer is unapplied.
func emptyResult(c *config.Command) string {
	switch {
	case c.Fails:
		return "fails"
	case !partial.IsKnown(c.Prints):
		return "finds no outputs"
	case c.Prints == "{}":
		return "returns {}"
	}
	return "returns " + eval.String(c.Prints).With(c.Provenance).Brief(40)
}

// readKey names a hidden read by where its value goes, which survives reformatting.
func readKey(h *hiddenRead) string {
	if h.Link != nil {
		return "dependency." + h.Link.Label
	}
	if len(h.Uses) == 0 {
		return h.Text
	}
	return h.Text + " -> " + h.Uses[0].Name
}

// hazard starts the finding for a hidden read. One that may do no harm is capped at info.
func hazard(h *hiddenRead, here string) diag.Finding {
	f := diag.Finding{At: label{Span: h.Span, Message: here}, Related: route(h), Key: readKey(h)}
	switch {
	case h.Harmless():
		f.Severity, f.Notes = diag.Info, []string{"no apply uses the result yet"}
	case h.Maybe && len(h.Spoils) == 0 && h.Verdict != simulate.Recursive:
		f.Severity, f.Notes = diag.Info, []string{"whether the result is used hangs on a condition that cannot be decided here"}
	}
	var others []string
	for _, spoiled := range h.Spoils[:min(len(h.Spoils), maxSteps)] {
		f.Related = append(f.Related, label{Span: spoiled.Span, Message: "the same command in " + spoiled.Consumer.Name + " gets that cached result"})
	}
	for _, spoiled := range h.Spoils {
		f.Units = append(f.Units, spoiled.Consumer.Dir)
	}
	for _, n := range h.Bystanders {
		f.Units, others = append(f.Units, n.Dir), append(others, n.Name)
	}
	if len(others) > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("the empty outputs are cached for the whole run, so they also reach %s, in spite of their edges", diag.List(others, 5)))
	}
	return f
}

// withConsequence completes a hazard with what becomes of the value, in this unit or the first that it spoils.
func withConsequence(f diag.Finding, h *hiddenRead) diag.Finding {
	if len(h.Uses) == 0 && h.Effect.Failure == nil && len(h.Spoils) > 0 {
		h = h.Spoils[0]
	}
	message, labels := consequence(h)
	f.Message, f.Related = message, append(f.Related, labels...)
	return f
}

// borrowedConsequence says what a dependency block in a read config yields while its producer is unapplied.
func borrowedConsequence(h *hiddenRead) (message string, labels []label) {
	l, name := h.Link, h.Consumer.Name
	labels = []label{{Span: l.Header, Message: "a block in a read config makes no edge"}}
	switch {
	case h.Effect.Failure != nil:
		return fmt.Sprintf("the first apply of %s fails, because it fetches the outputs of %s before they exist", name, h.Producer.Name), labels
	case len(h.Uses) == 0:
		return fmt.Sprintf("%s fetches the outputs of %s before they exist", name, h.Producer.Name), labels
	}
	stand := "fallback"
	if l.HasMocksOnApply() {
		stand, labels = "mock", append(labels, label{Span: l.MocksSpan, Message: "stands in for the outputs"})
	}
	return fmt.Sprintf("%s holds a %s on the first apply of %s", setting(h.Uses), stand, name),
		append(labels, chain(h.Uses, "the "+stand+" on the first apply, the real value on the second")...)
}

// dependencyHelp is the advice for any command that reads outputs.
func dependencyHelp(h *hiddenRead) string {
	return fmt.Sprintf("declare dependency %q and read its outputs in inputs", h.Producer.SuggestedLabel())
}

// useDependency proposes the rewrite of a plain `output` command.
func useDependency(h *hiddenRead) *diag.SuggestedFix {
	if h.Command == nil || !h.Command.Direct || h.Command.Hook || !h.Call.IsOutput || len(h.Via) > 0 || h.Harmless() || !partial.IsKnown(h.Call.Output) {
		return nil
	}
	return &diag.SuggestedFix{Kind: diag.UseDependency, Span: h.Command.Call, Producer: h.Producer.Dir, Output: h.Call.Output, Format: h.Call.Format}
}

func addEdge(h *hiddenRead) (help string, suggestion *diag.SuggestedFix) {
	help = fmt.Sprintf("add %q to the paths of a dependencies block", h.Consumer.PathTo(h.Producer))
	return help, &diag.SuggestedFix{Kind: diag.AddEdge, Span: diag.StartOf(h.Consumer.Config), Producer: h.Producer.Dir}
}
