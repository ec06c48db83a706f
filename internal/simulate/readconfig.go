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
		h.AffectedConsumers = slices.DeleteFunc(slices.Clone(r.consumersOf(h.Consumer, h.Producer)), func(u *Unit) bool { return u == h.Consumer })
	}
}

type unitBlock struct {
	unit *Unit
	*Dependency
}

func (r *Result) indexBlocks() {
	r.blocksOn, r.consumers = project.NewIndex[unitBlock]("consumer of"), map[*Unit][]*Unit{}
	for _, u := range r.Units {
		for i := range u.Dependencies {
			if d := &u.Dependencies[i]; d.Producer != nil {
				r.blocksOn.Add(u.Unit, d.Producer.Dir, unitBlock{u, d})
			}
		}
	}
}

// consumersOf lists the units that fetch a producer's outputs in the proper order, and would suffer from an empty answer.
func (r *Result) consumersOf(asker, producer *Unit) []*Unit {
	blocks := r.blocksOn.Find(asker.Unit, producer.Dir)
	consumers, isKnown := r.consumers[producer]
	if isKnown {
		return consumers
	}
	for _, d := range blocks {
		wouldSuffer := d.unit.IsDeployed() && d.Source == RealOutputs && (d.Referenced || d.refusesMocks())
		isListed := len(consumers) > 0 && consumers[len(consumers)-1] == d.unit
		if wouldSuffer && !isListed && len(consumers) < maxAffectedConsumers && r.Order(d.unit.Unit, producer.Unit) == project.Ordered {
			consumers = append(consumers, d.unit)
		}
	}
	r.consumers[producer] = consumers
	return consumers
}

// maxAffectedConsumers keeps many readers of one producer with many consumers from being quadratic.
const maxAffectedConsumers = 200

// shareOutputCache finds the units that are handed the empty outputs which a read config has fetched too soon.
func (r *Result) shareOutputCache(readers []*Unit) {
	earlyFetches := project.NewIndex[*HiddenRead]("early fetch of")
	for _, u := range readers {
		for _, h := range u.HiddenReads {
			if h.Kind == project.ReadConfigEdge && h.Verdict.IsFault() && h.DiscoveryFailure == nil {
				earlyFetches.Add(u.Unit, h.Producer.Dir, h)
			}
		}
	}
	isCertain := func(h *HiddenRead) bool { return !h.Maybe }
	for _, u := range r.Units {
		for i := range u.Dependencies {
			producer := u.Dependencies[i].Producer
			isCachedEmpty := producer != nil && slices.ContainsFunc(earlyFetches.Find(u.Unit, producer.Dir), isCertain)
			if isCachedEmpty && slices.Contains(r.consumersOf(u, producer), u) {
				u.cachedEmpty = append(u.cachedEmpty, producer)
			}
		}
	}
}

// GetsEmptyOutputsOf reports whether the unit is handed a producer's outputs as they were cached before its apply.
func (u *Unit) GetsEmptyOutputsOf(producer *Unit) bool {
	return slices.Contains(u.cachedEmpty, producer)
}
