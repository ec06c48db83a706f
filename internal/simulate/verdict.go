package simulate

import (
	"path/filepath"

	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/tgconfig"
)

// Verdict is what comes of a hidden read under `run --all apply`.
type Verdict uint8

// The verdicts.
const (
	// Sound reads are right, or cannot be shown to be wrong.
	Sound Verdict = iota
	// SilentFallback reads are right in order, and succeed with a wrong value out of order.
	SilentFallback
	// TooEarly reads happen during discovery, and their result lasts or stops the run.
	TooEarly
	// CachePoisoned reads take the cached result of one that is TooEarly or Racing.
	CachePoisoned
	// Racing reads have no edge that puts the producer first.
	Racing
	// GatesEdge reads decide, during discovery, whether an edge exists.
	GatesEdge
	// Misdirected reads look for state where it never is.
	Misdirected
	// Recursive commands start Terragrunt without end.
	Recursive
)

// IsFault reports whether the first apply gets something wrong.
func (v Verdict) IsFault() bool { return v != Sound && v != SilentFallback }

func (r *Result) judge(h *HiddenRead) {
	isCachedEarly := h.Command != nil && (h.Command.UnknownFlag != "" || h.InDiscovery && h.Command.CacheKey != "")
	switch isOrdered := h.Order == project.Ordered; {
	case h.Producer == h.Consumer || h.Command != nil && !h.Call.ReadsState:
	case h.Producer.Excluded != nil:
		// Whatever state it has was made by some other run.
	case h.Kind == project.ReadConfigEdge:
		r.judgeReadConfigDependency(h)
	case isCachedEarly || h.Effect.StopsDiscovery():
		h.Verdict = TooEarly
	case !isOrdered && h.InDiscovery && h.GatedDependency() != nil:
		h.Verdict = GatesEdge
	case h.Order == project.Unordered && h.Consumer.Excluded == nil:
		h.Verdict = Racing
	case isOrdered && h.looksBesideState():
		h.Verdict = Misdirected
	case isOrdered && h.fallsBackSilently():
		h.Verdict = SilentFallback
	}
	if h.Order == project.MaybeOrdered && h.Verdict == Sound {
		h.Consumer.undecided(diag.UnknownPath, "a dependency that cannot be evaluated may order a read of another unit")
	}
}

// fallsBackSilently reports whether the config would go on with a wrong value if the producer were not applied.
func (h *HiddenRead) fallsBackSilently() bool {
	return h.Effect.Failure == nil && len(h.Uses) > 0 && !h.picksWrongly() && (h.Command == nil || !h.Maybe) && !h.IsFileReadOfModule()
}

// GatedDependency returns the block that this read disables while its producer is unapplied, or nil.
func (h *HiddenRead) GatedDependency() *tgconfig.Dependency {
	for _, d := range h.Consumer.Dependencies {
		if _, gates := d.Enabled.Provenance.Find(&h.Origin); gates && !d.Enabled.Is(true) && !d.InReadConfig() {
			return d.Dependency
		}
	}
	return nil
}

// neverFindsState reports whether a command gets no outputs even from an applied producer.
func (h *HiddenRead) neverFindsState() bool {
	return h.Command.UnknownFlag != "" || h.looksBesideState()
}

// looksBesideState reports whether Terraform is started in a unit's directory, when the unit runs elsewhere.
func (h *HiddenRead) looksBesideState() bool {
	p := h.Producer
	return h.Call.Tool != "" && h.Call.Tool != "terragrunt" && p.RunsInCache() && p.Module != nil && !p.Module.OwnBackend &&
		p.State != nil && (p.State.Key != filepath.Join(p.Dir, "terraform.tfstate") || p.State.Span == diag.StartOf(p.Config))
}

// shareCommandCache finds the commands that are handed the empty result of an earlier, identical one.
func shareCommandCache(readers []*Unit) {
	var cached []*HiddenRead
	byCacheKey := project.NewIndex[*HiddenRead]("cached command")
	for _, u := range readers {
		for _, h := range u.HiddenReads {
			if h.Command != nil && h.Command.CacheKey != "" {
				cached = append(cached, h)
				byCacheKey.Add(u.Unit, h.Command.CacheKey, h)
			}
		}
	}
	fillers := map[string]*HiddenRead{}
	for _, h := range cached {
		key := h.Command.CacheKey
		identical := byCacheKey.Find(h.Consumer.Unit, key)
		if identical[0] == h {
			fillers[key] = firstToFillCache(identical)
		}
		filler := fillers[key]
		if filler != nil && h.Verdict != TooEarly && h.Order == project.Ordered && h.Call.ReadsState && !h.IsHarmless() {
			h.Verdict, filler.Poisons = CachePoisoned, append(filler.Poisons, h)
		}
	}
}

// firstToFillCache returns the one of some identical commands that leaves an empty result in the cache, or nil.
func firstToFillCache(identical []*HiddenRead) (filler *HiddenRead) {
	for _, h := range identical {
		isEarly := h.Verdict == TooEarly && h.InDiscovery
		if isEarly && (filler == nil || !filler.InDiscovery) || filler == nil && h.Verdict == Racing && !h.Command.Fails {
			filler = h
		}
	}
	return filler
}
