package simulate

import (
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// producers implements tgconfig.Producers with what the other units give when the turn of one unit comes in a run.
type producers struct {
	*Run
	unit *Unit
}

// fatal is a failure that no guard can catch.
var fatal = tgconfig.Answer{Value: eval.Unknown(eval.Provenance{Flags: eval.Failed}), Fatal: true}

func (p producers) Outputs(block *tgconfig.Dependency) (tgconfig.Answer, bool) {
	resolved := p.Resolve(p.unit.Unit, block)
	d := p.newDependency(&resolved)
	d.command = p.Run.Command
	state := p.After
	if p.fetchesTooSoon(p.unit, &d) {
		state = p.From
	}
	if d.Source == RealOutputs && p.unit.failsInDiscoveryOn(&d) && p.storedFor(&d, p.From).IsEmpty() {
		return fatal, true
	}
	return d.Give(p.storedFor(&d, state))
}

// fetchesTooSoon reports whether a unit asks for a producer's outputs before this run has applied it.
func (run *Run) fetchesTooSoon(u *Unit, d *Dependency) bool {
	if !run.appliesProducers() {
		return true
	}
	h := u.hiddenReadOf(d)
	return d.Producer != nil && (h != nil && h.lags() || u.GetsEmptyOutputsOf(d.Producer) || run.Order(u.Unit, d.Producer.Unit) == project.Unordered)
}

func (u *Unit) failsInDiscoveryOn(d *Dependency) bool {
	return slices.ContainsFunc(u.HiddenReads, func(h *HiddenRead) bool { return h.DiscoveryFailure != nil && h.Dependency.Header == d.Header })
}

func (u *Unit) hiddenReadOf(d *Dependency) *HiddenRead {
	if i := slices.IndexFunc(u.HiddenReads, func(h *HiddenRead) bool { return h.Dependency != nil && h.Dependency.Header == d.Header }); i >= 0 {
		return u.HiddenReads[i]
	}
	return nil
}

// hiddenRead finds the verdict on a read, which a second evaluation knows only by its place. A fault comes first.
func (p producers) hiddenRead(site *tgconfig.ReadSite, isSame func(*HiddenRead) bool) (found *HiddenRead) {
	for _, h := range p.unit.HiddenReads {
		if h.Span == site.Span && h.InDiscovery == site.InDiscovery && isSame(h) && (found == nil || !found.Verdict.IsFault() || h.Verdict == Recursive) {
			found = h
		}
	}
	return found
}

// foundBy returns the producer's state as a hidden read finds it, taking the worse side of any race.
// It reports false if an edge that cannot be evaluated decides.
func (p producers) foundBy(h *HiddenRead) (Applied, bool) {
	before := p.From(h.Producer)
	isEarly := h.lags()
	if !before.Exists {
		// A failure is not cached, so the command runs again when the unit's turn comes.
		isRetried := h.Command != nil && h.Command.Fails && h.Order == project.Ordered && !h.Effect.StopsDiscovery()
		isEarly = h.Verdict.IsFault() && !isRetried
	}
	found, isDecided := before, true
	if !isEarly && p.appliesProducers() {
		found, isDecided = p.After(h.Producer), before.Exists || h.Order == project.Ordered
	}
	if m := h.Producer.Module; found.Exists && m != nil && m.Assumption != "" {
		found = unknownApplied
	}
	return found, isDecided
}

func (p producers) Command(c *tgconfig.Command) (tgconfig.Answer, bool) {
	h := p.hiddenRead(&c.ReadSite, func(h *HiddenRead) bool { return h.Command != nil && h.Command.CacheKey == c.CacheKey })
	switch {
	case h != nil && h.Verdict == Recursive:
		return fatal, true
	case h == nil || !h.Call.ReadsState:
		return tgconfig.Answer{}, false
	}
	found, isDecided := p.foundBy(h)
	if !found.Exists || h.neverFindsState() && h.Verdict.IsFault() {
		return emptyAnswer(c), true
	}
	return h.printed(found), isDecided && !h.neverFindsState()
}

func (p producers) File(f *tgconfig.FileRead) (tgconfig.Answer, bool) {
	h := p.hiddenRead(&f.ReadSite, func(h *HiddenRead) bool { return h.File != nil && h.File.Path == f.Path })
	if h == nil {
		// It stands in a branch that the first evaluation did not take.
		writer, isProduced := p.producerFor(p.unit, f)
		if !isProduced || writer.by == p.unit {
			return tgconfig.Answer{}, false
		}
		h = &HiddenRead{ReadSite: &f.ReadSite, File: f, Consumer: p.unit, Producer: writer.by, Order: p.Order(p.unit.Unit, writer.by.Unit)}
		if f.AtGeneration {
			h.Verdict = TooEarly
		} else if h.Order == project.Unordered {
			h.Verdict = Racing
		}
	}
	found, isDecided := p.foundBy(h)
	if !found.Exists {
		return tgconfig.Answer{Value: realValue, Fails: true}, true
	}
	return h.printed(found), isDecided
}

func (p producers) RemoteState(state *tfeval.RemoteState) (eval.Value, bool) {
	owner, _ := p.stateOwner(p.unit, state.Backend)
	i := slices.IndexFunc(p.unit.HiddenReads, func(h *HiddenRead) bool {
		return h.Kind == project.RemoteStateEdge && h.Span == state.Span && h.Producer == owner.by
	})
	if i < 0 || !p.unit.HiddenReads[i].isOnStateOf(state) {
		return eval.Value{}, false
	}
	// With no state at all, the data source fails, which unordered-remote-state reports.
	found, isDecided := p.foundBy(p.unit.HiddenReads[i])
	return found.Outputs, isDecided && found.Exists && found.Outputs.IsKnown()
}

// isOnStateOf is false if something else than the producer's backend writes the local file that a data source reads.
func (h *HiddenRead) isOnStateOf(state *tfeval.RemoteState) bool {
	owner := h.Producer.State
	return state.Backend.Type != "local" || owner != nil && owner.Span == h.Product
}

// printed returns what a read gets from an applied producer. It knows plain `output` commands and the state's own file.
func (h *HiddenRead) printed(found Applied) tgconfig.Answer {
	outputs := found.Outputs
	someText := eval.String(partial.Unknown).Flagged(eval.Real).Identified(outputs.Identity())
	switch {
	case !outputs.IsKnown():
	case h.readsStateFile():
		return tgconfig.Answer{Value: eval.OpenObject(map[string]eval.Value{"outputs": withMetadata(outputs)}, eval.Provenance{}).AsJSON().Flagged(eval.Real)}
	case !h.isOutputCommand():
	case found.IsEmpty():
		return emptyAnswer(h.Command)
	case h.Call.Output != "":
		output, isStored := outputs.Attribute(h.Call.Output)
		if !isStored {
			return tgconfig.Answer{Fails: true}
		}
		return tgconfig.Answer{Value: printedOutput(output, h.Call.Format)}
	case h.Call.Format == "json":
		return tgconfig.Answer{Value: withMetadata(outputs).AsJSON()}
	}
	return tgconfig.Answer{Value: someText}
}

// withMetadata returns outputs as a state file and `output -json` hold them: each value beside its type.
func withMetadata(outputs eval.Value) eval.Value {
	described := outputs.Attributes()
	for name, value := range described {
		described[name] = eval.OpenObject(map[string]eval.Value{"value": value}, eval.Provenance{})
	}
	return eval.Object(described).Flagged(eval.Real)
}

func printedOutput(output eval.Value, format string) eval.Value {
	text := partial.Unknown
	switch {
	case format == "json":
		return output.AsJSON()
	case format == "raw" && !output.Shape().IsCollection():
		text = output.PartialString()
	}
	return eval.String(text).With(output.Provenance()).Identified(output.Identity())
}

// printsOutputs reports whether the text that the read gets is worked out.
func (h *HiddenRead) printsOutputs() bool {
	return h.isOutputCommand() && (h.Call.Format == "json" || h.Call.Format == "raw" && h.Call.Output != "") && !h.neverFindsState()
}

// isOutputCommand reports whether the command is one call of `output`, with nothing around it.
func (h *HiddenRead) isOutputCommand() bool {
	return h.Command != nil && h.Command.Direct && h.Call.IsOutput && partial.IsKnown(h.Call.Output)
}

// readsStateFile reports whether the value is the text of the producer's local state.
func (h *HiddenRead) readsStateFile() bool {
	if h.File != nil {
		return h.File.Function == "file" && h.isOnState()
	}
	if h.Command == nil || !h.isOnState() || h.Call.Tool != "" {
		return false
	}
	_, line, _ := strings.Cut(h.Command.CacheKey, "\x00")
	return strings.HasPrefix(line, "cat ") && len(h.Command.Reads) == 1
}

// isOnState reports whether the read looks at a state, and not at a file that the producer writes.
func (h *HiddenRead) isOnState() bool {
	s := h.Producer.State
	return h.Dependency != nil || h.Kind == project.RemoteStateEdge || h.Call.Tool != "" ||
		s != nil && (h.Call.Path == s.Key || h.File != nil && h.File.Path == s.Key)
}
