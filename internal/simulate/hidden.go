package simulate

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/command"
	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// Verdict is what comes of a hidden read.
type Verdict uint8

// The verdicts.
const (
	// Sound reads are right, or cannot be shown to be wrong.
	Sound Verdict = iota
	// Forgiving reads are right in order, and succeed with a wrong value out of order.
	Forgiving
	// TooEarly reads happen during discovery, and their result lasts or stops the run.
	TooEarly
	// Spoiled reads take the cached result of one that is TooEarly or Racing.
	Spoiled
	// Racing reads have no edge that puts the producer first.
	Racing
	// GatesEdge reads decide, during discovery, whether an edge exists.
	GatesEdge
	// Misdirected reads look for state where it never is.
	Misdirected
	// Recursive commands start Terragrunt without end.
	Recursive
)

// HiddenRead is a read of another unit that makes no edge.
type HiddenRead struct {
	*config.ReadSite
	Kind               EdgeKind
	Consumer, Producer *Node
	Order              Order
	Verdict            Verdict
	// Command and Call are set for a RunCmdEdge, File for a FileEdge, Link for a ReadConfigEdge.
	Command *config.Command
	Call    command.Read
	File    *config.FileRead
	Link    *Link
	// Product is where the producer creates what is read.
	Product diag.Span
	// Effect is what the consumer makes of an unapplied producer.
	Effect *Effect
	// Spoils lists the reads that share this one's cache entry, and Bystanders the units that share its cached outputs.
	Spoils     []*HiddenRead
	Bystanders []*Node
	// Stopper is the read of a borrowed dependency that fails during discovery, or nil.
	Stopper *config.OutputRead
}

// Harmless reports whether nothing comes of the read: no apply uses its value, and it fails nowhere and spoils nobody.
func (h *HiddenRead) Harmless() bool {
	unused := len(h.Uses) == 0 && (h.Command == nil || !h.Command.Hook) || h.Consumer.Excluded != nil && h.Verdict != Recursive
	return unused && h.Effect.Failure == nil && len(h.Spoils) == 0 && len(h.Bystanders) == 0
}

// ProducerLacks reports whether the producer's module surely declares no such output.
func (h *HiddenRead) ProducerLacks(output string) bool {
	m := h.Producer.Module
	if m == nil || m.Incomplete != nil {
		return false
	}
	_, declared := m.Output(output)
	return !declared
}

func (h *HiddenRead) picksWrongly() bool {
	return h.Command != nil && slices.ContainsFunc(h.Command.Picks, func(pick config.Pick) bool { return h.ProducerLacks(pick.Name) })
}

func (t *Tree) findHiddenReads() {
	var readers []*Node
	for _, n := range t.Unsettled {
		if n.Role == Deployed {
			t.findCommands(n)
			t.findFiles(n)
			t.findBorrowed(n)
			t.findRemoteStates(n)
		}
		if len(n.Hidden) > 0 {
			readers = append(readers, n)
		}
	}
	source.Parallel(len(readers), func(i int) { t.rehearse(readers[i]) })
	for _, n := range readers {
		for _, h := range n.Hidden {
			t.judge(h)
		}
	}
	t.shareCaches(readers)
	t.findRecursion(readers)
	for _, n := range readers {
		for _, h := range n.Hidden {
			t.Edges = append(t.Edges, Edge{From: n, To: h.Producer, ToDir: h.Producer.Dir, Kind: h.Kind, Span: h.Span, Hazard: h.Verdict >= TooEarly})
		}
	}
}

func (t *Tree) addHidden(n *Node, h HiddenRead) {
	if h.Producer.Role != Deployed || h.Producer == n && h.Call.Tool != "terragrunt" {
		return
	}
	h.Consumer, h.Order = n, t.Order(n, h.Producer)
	n.Hidden = append(n.Hidden, &h)
}

func (t *Tree) findCommands(n *Node) {
	for _, c := range n.Commands {
		found := false
		for _, call := range c.Reads {
			h := HiddenRead{ReadSite: &c.ReadSite, Kind: RunCmdEdge, Command: c, Call: call}
			if p, produced := t.fileOf(call); produced {
				h.Producer, h.Product = p.by, p.span
			} else if call.Tool != "" && partial.IsKnown(call.Path) {
				h.Producer = t.resolve(call.Path).node
			}
			if h.Producer != nil && (!c.Hook || call.ReadsState && h.Producer != n) {
				found = true
				t.addHidden(n, h)
			}
		}
		if !found && !c.Hook && !c.Discarded {
			n.undecided(diag.Command, "a command reads something that is no unit of this tree")
		}
	}
}

func (t *Tree) fileOf(call command.Read) (product, bool) {
	if call.Tool != "" {
		return product{}, false
	}
	return t.producerOf(call.Path)
}

func (t *Tree) findFiles(n *Node) {
	for _, read := range n.Files {
		if p, produced := t.producerFor(read); produced {
			t.addHidden(n, HiddenRead{ReadSite: &read.ReadSite, Kind: FileEdge, File: read, Producer: p.by, Product: p.span})
		} else if read.Missed != nil {
			n.Open = append(n.Open, *read.Missed)
		}
	}
}

func (t *Tree) findRemoteStates(n *Node) {
	if n.Module == nil {
		return
	}
	for _, state := range n.Module.RemoteStates {
		if p, owned := t.stateOwner(n, state.Backend); owned {
			trace := &config.ReadSite{Origin: eval.Origin{Span: state.Span, Text: state.Name}}
			t.addHidden(n, HiddenRead{ReadSite: trace, Kind: RemoteStateEdge, Producer: p.by, Product: p.span})
		} else if !partial.IsKnown(state.Backend.Key) {
			n.undecided(diag.UnknownPath, "the state that a terraform_remote_state reads cannot be worked out")
		}
	}
}

func (t *Tree) judge(h *HiddenRead) {
	stops := h.Effect.FailsEarly()
	switch {
	case h.Producer == h.Consumer || h.Command != nil && !h.Call.ReadsState:
	case h.Producer.Excluded != nil:
		// Whatever state it has was made by some other run.
	case h.Kind == ReadConfigEdge:
		t.judgeBorrowed(h)
	case h.Command != nil && (h.Command.UnknownFlag != "" || h.InDiscovery && h.Command.CacheKey != ""), stops:
		h.Verdict = TooEarly
	case h.Order != Ordered && h.InDiscovery && h.GatedDependency() != nil:
		h.Verdict = GatesEdge
	case h.Order == Unordered && h.Consumer.Excluded == nil:
		h.Verdict = Racing
	case h.Order == Ordered && h.looksBesideState():
		h.Verdict = Misdirected
	case h.Order == Ordered && h.Effect.Failure == nil && len(h.Uses) > 0 && !h.picksWrongly() && (h.Command == nil || !h.Maybe):
		h.Verdict = Forgiving
	}
	if h.Order == MaybeOrdered && h.Verdict == Sound {
		h.Consumer.undecided(diag.UnknownPath, "an edge that cannot be evaluated may order a read of another unit")
	}
}

// GatedDependency returns the block that this read disables while its producer is unapplied, or nil.
func (h *HiddenRead) GatedDependency() *config.Dependency {
	for _, d := range h.Consumer.Dependencies {
		if _, gates := d.Enabled.Provenance.Find(&h.Origin); gates && !d.Enabled.Is(true) {
			return d
		}
	}
	return nil
}

// looksBesideState reports whether Terraform is started in a unit's directory, when the unit runs elsewhere.
func (h *HiddenRead) looksBesideState() bool {
	p := h.Producer
	return h.Call.Tool != "" && h.Call.Tool != "terragrunt" && p.RunsInCache() && p.Module != nil && !p.Module.OwnBackend &&
		p.State != nil && (p.State.Key != filepath.Join(p.Dir, "terraform.tfstate") || p.State.Span == diag.StartOf(p.Config))
}

// shareCaches finds the commands that are handed the empty result of an earlier, identical one.
func (t *Tree) shareCaches(readers []*Node) {
	fillers := map[string]*HiddenRead{}
	each := func(visit func(h *HiddenRead, filler *HiddenRead)) {
		for _, n := range readers {
			for _, h := range n.Hidden {
				if h.Command != nil && h.Command.CacheKey != "" {
					visit(h, fillers[h.Command.CacheKey])
				}
			}
		}
	}
	each(func(h, filler *HiddenRead) {
		early := h.Verdict == TooEarly && h.InDiscovery
		if early && (filler == nil || !filler.InDiscovery) || filler == nil && h.Verdict == Racing && !h.Command.Fails {
			fillers[h.Command.CacheKey] = h
		}
	})
	each(func(h, filler *HiddenRead) {
		if filler != nil && h.Verdict != TooEarly && h.Order == Ordered && h.Call.ReadsState && !h.Harmless() {
			h.Verdict = Spoiled
			filler.Spoils = append(filler.Spoils, h)
		}
	})
}

// LooksBeyondItsEdges reports whether the unit reads something that a unit it does not name may produce or spoil.
func (n *Node) LooksBeyondItsEdges() bool {
	return len(n.Files)+len(n.ReadConfigDependencies) > 0 || n.Module != nil && len(n.Module.RemoteStates) > 0 ||
		slices.ContainsFunc(n.Commands, func(c *config.Command) bool {
			return c.CacheKey != "" && !strings.HasPrefix(c.CacheKey, n.Dir+"\x00") ||
				slices.ContainsFunc(c.Reads, func(read command.Read) bool { return read.Tool == "" })
		})
}

// IsFetched reports whether a value comes from a hidden read, and so is no stand-in.
func (n *Node) IsFetched(v eval.Value) bool {
	return slices.ContainsFunc(n.Hidden, func(h *HiddenRead) bool { return hangsOn(v.Provenance(), h.Span) })
}
