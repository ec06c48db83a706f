package simulate

import (
	"slices"

	"tglint/internal/config"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
)

// findBorrowed turns each dependency block in a read config into a read, since Terragrunt fetches its outputs.
func (t *Tree) findBorrowed(n *Node) {
	if len(n.ReadConfigDependencies) == 0 {
		return
	}
	uses := map[*config.Dependency][]config.Use{}
	stoppers := map[*config.Dependency]*config.OutputRead{}
	for _, read := range n.Reads {
		uses[read.Dependency] = append(uses[read.Dependency], read.Uses...)
		if link := n.Link(read.Dependency); link != nil && stoppers[read.Dependency] == nil && link.stopsDiscovery(read) {
			stoppers[read.Dependency] = read
		}
	}
	for i := range n.Links {
		link := &n.Links[i]
		if link.Borrowed && link.Producer != nil && link.Enabled.Is(true) && link.SkipOutputs.Is(false) {
			trace := *link.Reach
			trace.Uses = uses[link.Dependency]
			t.addHidden(n, HiddenRead{ReadSite: &trace, Kind: ReadConfigEdge, Link: link, Producer: link.Producer, Stopper: stoppers[link.Dependency]})
		}
	}
}

// stopsDiscovery reports whether a read takes an attribute from outputs that are still null, or a mock that lacks it.
func (l *Link) stopsDiscovery(read *config.OutputRead) bool {
	if !read.FailsDiscovery || read.Route != config.ThroughReadConfig || len(read.Path) == 0 || read.Guard != nil || read.Maybe {
		return false
	}
	return l.lacksMocksOnApply() || l.Allowed.Permit(terragrunt.Apply) && l.Mock(read.Path).Presence == Absent
}

// FetchesEarly reports whether the release fetches, and caches, a borrowed dependency's outputs during discovery.
func (h *HiddenRead) FetchesEarly() bool {
	return h.InDiscovery && !h.Consumer.Version.Has(terragrunt.DiscoverySkipsOutputs)
}

func (t *Tree) judgeBorrowed(h *HiddenRead) {
	switch {
	case h.FetchesEarly() || h.Stopper != nil:
		h.Verdict = TooEarly
	case h.Order == Unordered && h.Consumer.Excluded == nil:
		h.Verdict = Racing
	default:
		return
	}
	if h.Stopper != nil || h.Link.lacksMocksOnApply() && h.Guard == nil {
		h.Effect = &Effect{Failure: &eval.Problem{Span: h.Span, StopsDiscovery: h.Verdict == TooEarly}}
	}
	if h.Stopper == nil {
		h.Bystanders = slices.DeleteFunc(slices.Clone(t.consumersOf(h.Producer)), func(n *Node) bool { return n == h.Consumer })
		if t.poisoned == nil {
			t.poisoned = map[*Node]bool{}
		}
		if !h.Maybe {
			t.poisoned[h.Producer] = true
		}
	}
}

// maxBystanders keeps many readers of one producer with many consumers from being quadratic.
const maxBystanders = 200

// consumersOf lists the units that fetch a producer's outputs in the proper order, and would suffer from an empty answer.
func (t *Tree) consumersOf(producer *Node) []*Node {
	if t.consumers == nil {
		t.consumers = map[*Node][]*Node{}
		for _, n := range t.Nodes {
			for i := range n.Links {
				l := &n.Links[i]
				known := t.consumers[l.Producer]
				if n.Role == Deployed && l.Producer != nil && l.Supply == RealOutputs && (l.Referenced || l.lacksMocksOnApply()) &&
					len(known) < maxBystanders && !slices.Contains(known, n) && t.Order(n, l.Producer) == Ordered {
					t.consumers[l.Producer] = append(known, n)
				}
			}
		}
	}
	return t.consumers[producer]
}
