package simulate

import (
	"slices"

	"tglint/internal/config"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/project"
)

// turn is the moment at which one unit runs. It implements config.Producers with what the other units give then.
type turn struct {
	*Result
	unit  *Unit
	state State
}

var (
	realValue = eval.Unknown(eval.Provenance{Flags: eval.Real})
	// fatal is a failure that no guard can catch.
	fatal = config.Answer{Value: eval.Unknown(eval.Provenance{Flags: eval.Failed}), Fatal: true}
)

// findsNothingApplied reports whether no producer has state yet, whatever the edges.
func (t turn) findsNothingApplied() bool { return t.state == NoState && !t.appliesProducers() }

// hiddenRead finds the verdict on a read, which a second evaluation knows only by its place. A fault comes first.
func (t turn) hiddenRead(site *config.ReadSite, isSame func(*HiddenRead) bool) (found *HiddenRead) {
	for _, h := range t.unit.HiddenReads {
		if h.Span == site.Span && h.InDiscovery == site.InDiscovery && isSame(h) && (found == nil || !found.Verdict.IsFault() || h.Verdict == Recursive) {
			found = h
		}
	}
	return found
}

func (t turn) Command(c *config.Command) (config.Answer, bool) {
	h := t.hiddenRead(&c.ReadSite, func(h *HiddenRead) bool { return h.Command != nil && h.Command.CacheKey == c.CacheKey })
	if h == nil || !h.Call.ReadsState && h.Verdict != Recursive {
		return config.Answer{}, false
	}
	// A failure is not cached, so the command runs again when the unit's turn comes.
	isRetried := c.Fails && h.Order == project.Ordered && !h.Effect.StopsDiscovery()
	switch {
	case h.Verdict == Recursive:
		return fatal, true
	case h.neverFindsState() && h.Verdict.IsFault() || t.findsNothingApplied() || t.state == NoState && h.Verdict.IsFault() && !isRetried:
		return emptyAnswer(c), true
	}
	answer := config.Answer{Value: eval.String(partial.Unknown).Flagged(eval.Real), Lacks: h.producerLacks}
	return answer, !h.neverFindsState() && (t.state == AllApplied || h.Order == project.Ordered)
}

func (t turn) File(f *config.FileRead) (config.Answer, bool) {
	h := t.hiddenRead(&f.ReadSite, func(h *HiddenRead) bool { return h.File != nil && h.File.Path == f.Path })
	if h == nil {
		// It stands in a branch that the first evaluation did not take.
		p, isProduced := t.producerFor(f)
		if !isProduced || p.by == t.unit {
			return config.Answer{}, false
		}
		h = &HiddenRead{Order: t.Order(t.unit.Unit, p.by.Unit)}
		if f.AtGeneration {
			h.Verdict = TooEarly
		} else if h.Order == project.Unordered {
			h.Verdict = Racing
		}
	}
	isAbsent := t.findsNothingApplied() || t.state == NoState && h.Verdict.IsFault()
	return config.Answer{Value: realValue, Fails: isAbsent}, isAbsent || t.state == AllApplied || h.Order == project.Ordered
}

func (t turn) Outputs(block *config.Dependency) (config.Answer, bool) {
	resolved := t.Resolve(t.unit.Unit, block)
	d := t.newDependency(&resolved)
	var answer config.Answer
	switch t.sourceOf(&d) {
	case UnknownSource:
		return answer, false
	case RealOutputs:
		answer.Value = t.realOutputs(&d)
	case OnlyMocks:
		answer.Value = d.Mocks.Flagged(eval.Mock)
	case NoOutputs:
		answer = config.Answer{Value: eval.Null, Fails: true}
	case FetchFails:
		answer = fatal
	}
	answer.Value = answer.Value.With(d.restsOn())
	return answer, true
}

// sourceOf returns what a block gives at this turn.
func (t turn) sourceOf(d *Dependency) OutputSource {
	source := d.Source
	switch {
	case d.IsUnresolved || d.hasRefusedMerge() && !t.fetchesTooSoon(d):
		source = FetchFails
	case source == RealOutputs && t.state == NoState && t.unit.failsInDiscoveryOn(d):
		source = FetchFails
	case source == RealOutputs && t.fetchesTooSoon(d):
		source = d.sourceWithoutOutputs()
	}
	return source
}

// fetchesTooSoon reports whether the unit asks for a producer's outputs before they exist.
func (t turn) fetchesTooSoon(d *Dependency) bool {
	if t.state == AllApplied || t.findsNothingApplied() {
		return t.state == NoState
	}
	return d.Producer != nil && (t.isPoisonedFor(t.unit, d.Producer) || t.Order(t.unit.Unit, d.Producer.Unit) == project.Unordered)
}

func (u *Unit) failsInDiscoveryOn(d *Dependency) bool {
	return slices.ContainsFunc(u.HiddenReads, func(h *HiddenRead) bool { return h.DiscoveryFailure != nil && h.Dependency.Header == d.Header })
}

// hasRefusedMerge reports whether Terragrunt stops at the block's merge strategy, which it does once there are outputs.
func (d *Dependency) hasRefusedMerge() bool {
	return d.Merge == "deep" && d.Source == RealOutputs && d.usesMocks()
}

// realOutputs returns what a block gives once its producer is applied.
func (t turn) realOutputs(d *Dependency) eval.Value {
	actual := t.outputsOf(d.Producer, d.Stack)
	switch {
	case d.Merge == "" || d.refusesMocks():
		return actual
	case !d.usesMocks() || !partial.IsKnown(d.Merge) || !d.Mocks.Raw.IsKnown():
		return realValue
	}
	return fill(actual, d.Mocks.Flagged(eval.Mock), d.Merge == "deep_map_only")
}

func (t turn) outputsOf(producer *Unit, stack string) eval.Value {
	outputs, stacks := map[string]eval.Value{}, t.Loader.Stacks()
	m := t.unit.moduleOf(producer, t.state)
	switch {
	case stack != "" && stacks.KnowsAllMembers(stack):
		for _, member := range stacks.Members[stack] {
			if !member.IsStack {
				outputs[member.Name] = t.outputsOf(t.Unit(member.Dir), "")
			}
		}
	case m == nil:
		return realValue
	default:
		for _, output := range m.AllOutputs() {
			if !output.Value.Raw.IsNull() {
				outputs[output.Name] = output.Value
			} else if !isSurelyNull(output.Value) {
				outputs[output.Name] = eval.Unknown(output.Value.Provenance())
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
