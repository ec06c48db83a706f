package simulate

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/shell"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// HiddenRead is a read of another unit that makes no edge.
type HiddenRead struct {
	*tgconfig.ReadSite
	Kind               project.EdgeKind
	Consumer, Producer *Unit
	Order              project.Order
	Verdict            Verdict

	// Command and Call are set for a RunCmdEdge, File for a FileEdge, Dependency for a ReadConfigEdge, Lookup for a LookupEdge.
	Command    *tgconfig.Command
	Call       shell.Read
	File       *tgconfig.FileRead
	Dependency *Dependency
	// States holds the instances of the data source, for a RemoteStateEdge.
	States []*tfeval.RemoteState
	Lookup *CloudLookup
	// Product is where the producer creates what is read.
	Product diag.Span
	// Rendered is the unit whose rendered config holds the producer's outputs, or nil. RenderedAt is where it reads them.
	Rendered   *Unit
	RenderedAt diag.Span

	// Effect is what the consumer makes of an unapplied producer.
	Effect *Effect
	// FallbackOnly is set if the value reaches no setting once the unit's dependency blocks have given their outputs.
	FallbackOnly Certainty
	// Poisons lists the reads that share this one's cache entry, and AffectedConsumers the units that share its cached outputs.
	Poisons           []*HiddenRead
	AffectedConsumers []*Unit
	// DiscoveryFailure is the read of a dependency in a read config that fails while the graph is built, or nil.
	DiscoveryFailure *tgconfig.OutputRead
}

// IsHarmless reports whether nothing comes of the read: no apply uses its value, and it fails nowhere and poisons no cache.
func (h *HiddenRead) IsHarmless() bool {
	isUnused := h.isUnused() || h.Consumer.Excluded != nil && h.Verdict != Recursive
	return isUnused && h.Effect.Failure == nil && len(h.Poisons) == 0 && len(h.AffectedConsumers) == 0
}

func (h *HiddenRead) isUnused() bool {
	isHook := h.Command != nil && h.Command.Hook
	return len(h.Uses) == 0 && !isHook || h.IsResultIgnored()
}

// IsResultIgnored reports whether the command throws the result away, or a dependency's output always takes its place.
func (h *HiddenRead) IsResultIgnored() bool {
	if h.Verdict == Recursive {
		return false
	}
	// What a hook prints goes to the log, but what a data source's program prints is its value.
	isLogged := h.Call.Use == shell.Printed && h.Command.Hook && h.Position != tgconfig.InModule
	return h.FallbackOnly == Surely || h.Call.Use == shell.Dropped || isLogged
}

// IsDiscarded reports whether the read stands in a branch that is not taken, and reaches nobody through a cache either.
func (h *HiddenRead) IsDiscarded() bool {
	return h.Command != nil && h.Command.Discarded && len(h.Poisons) == 0
}

// MayGoUnused reports whether a condition that cannot be decided may keep the read from doing harm.
func (h *HiddenRead) MayGoUnused() bool {
	isFallback := h.FallbackOnly == Maybe && h.Effect.Failure == nil
	return (h.Maybe || isFallback) && len(h.Poisons) == 0 && h.Verdict != Recursive
}

// LagsBehind reports whether the read is right on the first apply, since its failure is not cached, and stale after a change.
func (h *HiddenRead) LagsBehind() bool {
	return h.Command.Fails && h.Effect.Failure == nil && h.Order == project.Ordered && len(h.Uses) > 0
}

// IsPlainOutputCommand reports whether a dependency block could stand for the read.
func (h *HiddenRead) IsPlainOutputCommand() bool {
	return h.Command != nil && h.Command.Direct && !h.Command.Hook && h.Call.IsOutput && len(h.Via) == 0 && partial.IsKnown(h.Call.Output)
}

// ProducerLacks reports whether the producer's module surely declares no such output.
func (h *HiddenRead) ProducerLacks(output string) bool {
	m := h.Producer.Module
	if m == nil || m.Incomplete != nil || m.Assumption != "" {
		return false
	}
	_, isDeclared := m.Output(output)
	return !isDeclared
}

func (h *HiddenRead) picksWrongly() bool {
	return h.Command != nil && slices.ContainsFunc(h.Command.Picks, func(pick tgconfig.Pick) bool { return h.ProducerLacks(pick.Name) })
}

func (r *Result) findHiddenReads(earlier *Result) {
	var readers []*Unit
	for _, u := range r.Units {
		if u.IsDeployed() {
			r.findCommands(u)
			r.findFiles(u)
			r.leaveWrittenFilesOpen(u)
			r.findReadConfigDependencies(u)
			r.findRemoteStates(u)
		}
		if len(u.HiddenReads) > 0 {
			readers = append(readers, u)
		}
	}
	r.findAllEffects(readers, earlier)
	for _, u := range readers {
		for _, h := range u.HiddenReads {
			// What a wrapper does without outputs is not known: it may well fail.
			if r.judge(h); h.Call.Inferred && (h.Verdict == SilentFallback || h.Verdict == GatesEdge) {
				h.Verdict = Sound
			}
		}
	}
	for _, u := range readers {
		r.findFallbacks(u)
	}
	r.shareOutputCache(readers)
	shareCommandCache(readers)
	r.findRecursion(readers)
}

func (r *Result) addHiddenRead(u *Unit, h HiddenRead) {
	if !h.Producer.IsDeployed() || h.Producer == u && h.Call.Tool != "terragrunt" {
		return
	}
	h.Consumer, h.Order = u, r.Order(u.Unit, h.Producer.Unit)
	u.HiddenReads = append(u.HiddenReads, &h)
}

func (r *Result) findCommands(u *Unit) {
	for _, c := range u.Commands {
		isFound := false
		for _, call := range c.Reads {
			reads, isInTree := r.withProducers(u, HiddenRead{ReadSite: &c.ReadSite, Kind: project.RunCmdEdge, Command: c, Call: call})
			isFound = isFound || isInTree
			for _, h := range reads {
				if !c.Hook || h.Call.ReadsState && h.Producer != u {
					r.addHiddenRead(u, h)
				}
			}
		}
		if !isFound && !c.Hook && !c.Discarded {
			u.undecided(diag.Command, "a command reads something that is no unit of this tree")
		}
	}
}
