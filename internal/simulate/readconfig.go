package simulate

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/project"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// findReadConfigDependencies turns each dependency block in a read config into a read, since Terragrunt fetches its outputs.
func (r *Result) findReadConfigDependencies(u *Unit) {
	if len(u.ReadConfigDependencies) == 0 {
		return
	}
	uses := map[*tgconfig.Dependency][]tgconfig.Use{}
	failures := map[*tgconfig.Dependency]*tgconfig.OutputRead{}
	find := u.dependencyFinder()
	for _, read := range u.Unit.Reads {
		uses[read.Dependency] = append(uses[read.Dependency], read.Uses...)
		if d := find(read.Dependency); d != nil && failures[read.Dependency] == nil && d.stopsDiscovery(read) {
			failures[read.Dependency] = read
		}
	}
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		if d.InReadConfig() && d.Producer != nil && d.Enabled.Is(true) && d.SkipOutputs.Is(false) {
			site := *d.Reach
			site.Uses = uses[d.Dependency]
			r.addHiddenRead(u, HiddenRead{ReadSite: &site, Kind: project.ReadConfigEdge, Dependency: d, Producer: d.Producer, DiscoveryFailure: failures[d.Dependency]})
		}
	}
}

// stopsDiscovery reports whether a read takes an attribute from outputs that are still null, or a mock that lacks it.
func (d *Dependency) stopsDiscovery(read *tgconfig.OutputRead) bool {
	if !read.FailsDiscovery || read.Route != tgconfig.ThroughReadConfig || len(read.Path) == 0 || read.Guard != nil || read.Maybe {
		return false
	}
	return d.refusesMocks() || d.Allowed.Permit(d.command) && d.Mock(read.Path).Presence == Absent
}

// FetchesInDiscovery reports whether the release fetches, and caches, a read config's dependency while it builds the graph.
func (h *HiddenRead) FetchesInDiscovery() bool {
	return h.InDiscovery && !h.Consumer.Version.Has(terragrunt.DiscoverySkipsOutputs)
}

// GetsMocks reports whether mocks stand in for the outputs of a read config's dependency.
func (h *HiddenRead) GetsMocks() bool { return h.Dependency.usesMocks() }

func (r *Result) judgeReadConfigDependency(h *HiddenRead) {
	switch {
	case h.FetchesInDiscovery() || h.DiscoveryFailure != nil:
		h.Verdict = TooEarly
	case h.Order == project.Unordered && h.Consumer.Excluded == nil:
		h.Verdict = Racing
	default:
		return
	}
	if h.DiscoveryFailure != nil || h.Dependency.refusesMocks() && h.Guard == nil {
		h.Effect = &Effect{Failure: &eval.Problem{Span: h.Span, StopsDiscovery: h.Verdict == TooEarly}}
	}
	if h.DiscoveryFailure == nil {
		h.AffectedConsumers = slices.DeleteFunc(slices.Clone(r.consumersOf(h.Producer)), func(u *Unit) bool { return u == h.Consumer })
		h.Producer.cachePoisoned = h.Producer.cachePoisoned || !h.Maybe
	}
}

// consumersOf lists the units that fetch a producer's outputs in the proper order, and would suffer from an empty answer.
func (r *Result) consumersOf(producer *Unit) []*Unit {
	if r.consumers != nil {
		return r.consumers[producer]
	}
	r.consumers = map[*Unit][]*Unit{}
	for _, u := range r.Units {
		for i := range u.Dependencies {
			d := &u.Dependencies[i]
			known := r.consumers[d.Producer]
			wouldSuffer := u.IsDeployed() && d.Producer != nil && d.Source == RealOutputs && (d.Referenced || d.refusesMocks())
			isListed := len(known) > 0 && known[len(known)-1] == u
			if wouldSuffer && !isListed && len(known) < maxAffectedConsumers && r.Order(u.Unit, d.Producer.Unit) == project.Ordered {
				r.consumers[d.Producer] = append(known, u)
			}
		}
	}
	return r.consumers[producer]
}

// maxAffectedConsumers keeps many readers of one producer with many consumers from being quadratic.
const maxAffectedConsumers = 200

// isPoisonedFor reports whether a consumer is named among those that get the producer's cached, empty outputs.
func (r *Result) isPoisonedFor(consumer, producer *Unit) bool {
	return producer != nil && producer.cachePoisoned && slices.Contains(r.consumers[producer], consumer)
}
