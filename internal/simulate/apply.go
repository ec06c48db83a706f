package simulate

import (
	"slices"

	"tglint/internal/config"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/module"
	"tglint/internal/partial"
)

// apply is the scenario of one whole run.
type apply struct {
	tree  *Tree
	node  *Node
	first bool
	// upstream holds the producers' modules as this run evaluates them, and depth how far up from the unit it is.
	upstream map[*Node]*module.Module
	depth    int
}

func (t *Tree) newApply(n *Node, first bool) apply {
	return apply{tree: t, node: n, first: first, upstream: map[*Node]*module.Module{}}
}

// moduleOf returns a producer's module, evaluated again if the producer may be given a wrong value and pass it on.
func (a apply) moduleOf(producer *Node) *module.Module {
	if m, done := a.upstream[producer]; done {
		return m
	}
	a.upstream[producer] = producer.Module // What a cycle sees.
	if a.depth < limit.UpstreamUnits && producer.Module != nil {
		above := apply{a.tree, producer, a.first, a.upstream, a.depth + 1}
		if above.mayGetWrongValue() {
			a.upstream[producer] = a.tree.loader.Evaluate(producer.Dir, above).Unit.Module
		}
	}
	return a.upstream[producer]
}

func (a apply) mayGetWrongValue() bool {
	return slices.ContainsFunc(a.node.Hidden, func(h *HiddenRead) bool { return h.Verdict >= TooEarly }) ||
		slices.ContainsFunc(a.node.Links, func(l Link) bool {
			return l.Supply == OnlyMocks || l.Merge != "" || l.Producer != nil && (a.comesEmpty(&l) || a.moduleOf(l.Producer) != l.Producer.Module)
		})
}

var (
	realValue = eval.Unknown(eval.Provenance{Flags: eval.Real})
	// fatal is a failure that no guard can catch.
	fatal = config.Answer{Value: eval.Unknown(eval.Provenance{Flags: eval.Failed}), Fatal: true}
)

// hidden finds the analysis of a read, which a second evaluation knows only by its place.
func (a apply) hidden(trace *config.ReadSite, same func(*HiddenRead) bool) (worst *HiddenRead) {
	for _, h := range a.node.Hidden {
		if h.Span == trace.Span && h.InDiscovery == trace.InDiscovery && same(h) && (worst == nil || h.Verdict > worst.Verdict) {
			worst = h
		}
	}
	return worst
}

func (a apply) Command(c *config.Command) (config.Answer, bool) {
	h := a.hidden(&c.ReadSite, func(h *HiddenRead) bool { return h.Command != nil && h.Command.CacheKey == c.CacheKey })
	if h == nil || !h.Call.ReadsState && h.Verdict != Recursive {
		return config.Answer{}, false
	}
	// A failure is not cached, so the command runs again when the unit's turn comes.
	retried := c.Fails && h.Order == Ordered && !h.Effect.FailsEarly()
	switch {
	case h.Verdict == Recursive:
		return fatal, true
	case c.UnknownFlag != "" || h.looksBesideState() || a.first && h.Verdict >= TooEarly && !retried:
		return emptyAnswer(c), true
	}
	return config.Answer{Value: eval.String(partial.Unknown).Flagged(eval.Real), Lacks: h.ProducerLacks}, !a.first || h.Order == Ordered
}

func (a apply) File(f *config.FileRead) (config.Answer, bool) {
	h := a.hidden(&f.ReadSite, func(h *HiddenRead) bool { return h.File != nil && h.File.Path == f.Path })
	if h == nil {
		// A branch that the first evaluation did not take.
		p, produced := a.tree.producerFor(f)
		if !produced || p.by == a.node {
			return config.Answer{}, false
		}
		h = &HiddenRead{Order: a.tree.Order(a.node, p.by)}
	}
	return config.Answer{Value: realValue, Fails: a.first && (h.Verdict >= TooEarly || h.Order == Unordered)}, !a.first || h.Order != MaybeOrdered
}

func (a apply) Outputs(d *config.Dependency) (config.Answer, bool) {
	scratch := &Node{Subject: a.node.Subject}
	link, _ := a.tree.newLink(scratch, d, false)
	if len(scratch.Lost) > 0 {
		return fatal, true
	}
	if link.Supply == RealOutputs && a.first && a.comesEmpty(&link) {
		link.Supply, _ = link.withoutReal(ProducerSilent, FetchFails)
	}
	switch link.Supply {
	case RealOutputs:
		return config.Answer{Value: a.realOutputs(&link)}, true
	case OnlyMocks:
		return config.Answer{Value: link.Mocks.Flagged(eval.Mock)}, true
	case NoOutputs:
		return config.Answer{Fails: true}, true
	case FetchFails:
		return fatal, true
	}
	return config.Answer{}, false
}

// comesEmpty reports whether the first run asks for a producer's outputs before it is applied.
func (a apply) comesEmpty(link *Link) bool {
	stopped := slices.ContainsFunc(a.node.Hidden, func(h *HiddenRead) bool { return h.Stopper != nil && h.Link.Header == link.Header })
	if stopped {
		link.Dependency = &config.Dependency{Mocks: eval.Null}
	}
	return stopped || link.Producer != nil && (a.tree.poisoned[link.Producer] || a.tree.Order(a.node, link.Producer) == Unordered)
}

// realOutputs returns what a link gives once its producer is applied.
func (a apply) realOutputs(link *Link) eval.Value {
	actual := a.outputsOf(link.Producer, link.stack)
	if !link.HasMocksOnApply() || link.Merge == "" {
		return actual
	}
	return fill(actual, link.Mocks.Flagged(eval.Mock), link.Merge == "deep_map_only")
}

func (a apply) outputsOf(producer *Node, stack string) eval.Value {
	t, outputs := a.tree, map[string]eval.Value{}
	switch {
	case stack != "" && t.loader.Stacks().KnowsAllMembers(stack):
		for _, member := range t.loader.Stacks().Members[stack] {
			if member.IsStack {
				outputs[member.Name] = a.outputsOf(nil, member.Dir)
			} else {
				outputs[member.Name] = a.outputsOf(t.Node(member.Dir), "")
			}
		}
	case producer == nil || a.moduleOf(producer) == nil || producer.Module.Incomplete != nil:
		return realValue
	default:
		for _, output := range a.moduleOf(producer).Outputs {
			if !output.Value.Raw.IsNull() {
				outputs[output.Name] = output.Value
			}
		}
	}
	return eval.Object(outputs).Flagged(eval.Real)
}

// fill adds the mocks for which the real outputs have no key.
func fill(actual, mocks eval.Value, deep bool) eval.Value {
	if !actual.Raw.IsKnown() || actual.Shape() != eval.Mapping || mocks.Shape() != eval.Mapping {
		return actual
	}
	merged := actual.Attributes()
	for name, mock := range mocks.Attributes() {
		if have, exists := merged[name]; !exists {
			merged[name] = mock
		} else if deep {
			merged[name] = fill(have, mock, true)
		}
	}
	return eval.Object(merged).Flagged(eval.Real)
}
