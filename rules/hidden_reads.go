package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

// Wording that the rules about hidden reads share.

// route shows how the unit comes to a read: the configs that it reads, and the script that it starts.
func route(h *hiddenRead) []label {
	var labels []label
	for _, call := range h.Via {
		labels = append(labels, label{Span: call, Message: "this evaluates the whole of the file that it reads"})
	}
	script := "the script reads " + h.Producer.Name + " here"
	if h.Call.Inferred {
		script = "this asks for outputs"
	}
	labels = append(labels, label{Span: h.Call.Script, Message: script})
	if h.Rendered != nil {
		labels = append(labels, label{Span: h.RenderedAt, Message: "rendering " + h.Rendered.Name + " reads " + h.Producer.Name + " here"})
	}
	if h.Product != diag.StartOf(h.Producer.Config) {
		labels = append(labels, label{Span: h.Product, Message: "created only when " + h.Producer.Name + " is applied"})
	}
	return labels
}

// consequence says what a command or file read that comes back empty does to its unit.
func consequence(h *hiddenRead) (message string, labels []label) {
	name, effect := h.Consumer.Name, h.Effect
	switch {
	case effect.StopsDiscovery():
		return fmt.Sprintf("%s needs %s before anything is applied, so `run --all` never starts", name, h.Producer.Name), failure(effect)
	case effect.Failure != nil:
		return fmt.Sprintf("the first apply of %s fails, because %s is not applied yet", name, h.Producer.Name), failure(effect)
	case len(h.Uses) == 0 || h.IsResultIgnored():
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
func emptyResult(c *tgconfig.Command) string {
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
	if h.Dependency != nil {
		return "dependency." + h.Dependency.Label
	}
	if len(h.Uses) == 0 {
		return h.Text
	}
	return h.Text + " -> " + h.Uses[0].Name
}

// hiddenReadFinding starts the finding for a hidden read. One that may do no harm is capped at info.
func hiddenReadFinding(h *hiddenRead, here string) diag.Finding {
	f := diag.Finding{At: label{Span: h.Span, Message: here}, Related: route(h), Key: readKey(h)}
	switch {
	case h.IsHarmless():
		f.Severity, f.Notes = diag.Info, []string{"no apply uses the result yet"}
	case h.MayGoUnused() && h.FallbackOnly == simulate.Maybe:
		f.Severity, f.Notes = diag.Info, []string{"the result is used only if a dependency does not give its output, which cannot be decided here"}
	case h.MayGoUnused():
		f.Severity, f.Notes = diag.Info, []string{"whether the result is used depends on a condition that cannot be decided here"}
	}
	if h.Call.Inferred {
		f.Severity = warningAtMost(f.Severity)
		f.Notes = append(f.Notes, fmt.Sprintf("the read of %s is inferred from the wrapper's text and arguments; tglint does not follow its language", h.Producer.Name))
	}
	if h.Rendered != nil && !h.Command.Direct && h.Call.Part == "" {
		unless(&f, "the script drops the inputs of "+h.Rendered.Name+" that hold outputs")
	}
	var others []string
	for _, poisoned := range h.Poisons[:min(len(h.Poisons), maxSteps)] {
		f.Related = append(f.Related, label{Span: poisoned.Span, Message: "the same command in " + poisoned.Consumer.Name + " gets that cached result"})
	}
	for _, poisoned := range h.Poisons {
		f.Units = append(f.Units, poisoned.Consumer.Dir)
	}
	for _, u := range h.AffectedConsumers {
		f.Units, others = append(f.Units, u.Dir), append(others, u.Name)
	}
	if len(others) > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("the empty outputs are cached for the whole run, so they also reach %s, though those wait for the producer", diag.List(others, 5)))
	}
	return f
}

func warningAtMost(severity diag.Severity) diag.Severity {
	if severity == diag.Info {
		return severity
	}
	return diag.Warning
}

// withConsequence completes such a finding with what becomes of the value, in this unit or the first that it spoils.
func withConsequence(f diag.Finding, h *hiddenRead) diag.Finding {
	if (len(h.Uses) == 0 || h.IsResultIgnored()) && h.Effect.Failure == nil && len(h.Poisons) > 0 {
		h = h.Poisons[0]
	}
	message, labels := consequence(h)
	f.Message, f.Related = message, append(f.Related, labels...)
	return f
}

// readConfigConsequence says what a dependency block in a read config yields while its producer is unapplied.
func readConfigConsequence(h *hiddenRead) (message string, labels []label) {
	d, name := h.Dependency, h.Consumer.Name
	labels = []label{{Span: d.Header, Message: "a block in a read config does not make the unit wait"}}
	switch {
	case h.Effect.Failure != nil:
		return fmt.Sprintf("the first apply of %s fails, because it fetches the outputs of %s before they exist", name, h.Producer.Name), labels
	case len(h.Uses) == 0:
		return fmt.Sprintf("%s fetches the outputs of %s before they exist", name, h.Producer.Name), labels
	}
	stand := "fallback"
	if h.GetsMocks() {
		stand, labels = "mock", append(labels, label{Span: d.MocksSpan, Message: "stands in for the outputs"})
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
	if !h.IsPlainOutputCommand() || h.IsHarmless() {
		return nil
	}
	return &diag.SuggestedFix{Kind: diag.UseDependency, Span: h.Command.Call, Producer: h.Producer.Dir, Output: h.Call.Output, Format: h.Call.Format}
}

func addEdge(h *hiddenRead) (help string, suggestion *diag.SuggestedFix) {
	help = fmt.Sprintf("add %q to the paths of a dependencies block", h.Consumer.PathTo(h.Producer.Dir))
	if h.Call.Inferred {
		return help, nil
	}
	return help, &diag.SuggestedFix{Kind: diag.AddEdge, Span: diag.StartOf(h.Consumer.Config), Producer: h.Producer.Dir}
}

// hiddenReads lists a unit's hidden reads with a verdict.
func hiddenReads(u *unit, verdict simulate.Verdict) (reads []*hiddenRead) {
	for _, h := range u.HiddenReads {
		if h.Verdict == verdict {
			reads = append(reads, h)
		}
	}
	return reads
}
