package simulate

import (
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/module"
	"tglint/internal/terragrunt"
)

// Link is a dependency block joined to its producer.
type Link struct {
	*config.Dependency
	// Producer is nil if the path leads to a stack, or to nothing known.
	Producer *Node
	// Borrowed is set for a block in a read config. NamesFile is set if the path names the producer's config file.
	Borrowed, NamesFile bool
	Supply              Supply
	// Cause says why the supply is not real.
	Cause Cause

	stack string
}

// Supply is what `outputs` holds on an apply that comes after the producer's.
type Supply uint8

// The kinds of supply.
const (
	UnknownSupply Supply = iota
	RealOutputs
	OnlyMocks
	// NoOutputs leaves the block without an outputs attribute.
	NoOutputs
	// FetchFails stops the unit, whether or not anything is read.
	FetchFails
)

// Cause is why real outputs never arrive.
type Cause uint8

// The causes.
const (
	NoCause Cause = iota
	Disabled
	Skipped
	ProducerExcluded
	ProducerSilent
)

func (t *Tree) newLink(n *Node, d *config.Dependency, borrowed bool) (Link, destination) {
	needed := d.Enabled.SurelyIs(true) && (!borrowed || d.Reach.Guard == nil && !d.Reach.Maybe)
	to := t.follow(n, Lost{Target: d.Target, Label: d.Label}, needed)
	link := Link{Dependency: d, Producer: to.node, Borrowed: borrowed, NamesFile: to.namesFile}
	if to.isStack {
		link.stack = to.dir
	}
	link.Supply, link.Cause = link.supply()
	return link, to
}

// HasMocksOnApply reports whether an apply may surely use mocks.
func (l *Link) HasMocksOnApply() bool { return l.HasMocks() && l.Allowed.Permit(terragrunt.Apply) }

func (l *Link) lacksMocksOnApply() bool { return l.LacksMocks() || l.Allowed.Forbid(terragrunt.Apply) }

// withoutReal is the supply when real outputs do not arrive: the mocks if apply may use them.
func (l *Link) withoutReal(cause Cause, otherwise Supply) (Supply, Cause) {
	switch {
	case l.HasMocks() && (cause == Disabled || l.Allowed.Permit(terragrunt.Apply)):
		return OnlyMocks, cause
	case l.LacksMocks() || cause != Disabled && l.Allowed.Forbid(terragrunt.Apply):
		return otherwise, cause
	}
	return UnknownSupply, cause
}

func (l *Link) supply() (Supply, Cause) {
	p := l.Producer
	switch {
	case l.Enabled.Is(false):
		return l.withoutReal(Disabled, NoOutputs)
	case !l.Enabled.Known || !l.SkipOutputs.Known:
		return UnknownSupply, NoCause
	case l.SkipOutputs.On:
		return l.withoutReal(Skipped, NoOutputs)
	case p == nil && l.stack == "":
		return UnknownSupply, NoCause
	case p != nil && p.Excluded != nil:
		return l.withoutReal(ProducerExcluded, FetchFails)
	case p != nil && p.Role == Deployed && isSilent(p.Module):
		return l.withoutReal(ProducerSilent, FetchFails)
	}
	return RealOutputs, NoCause
}

// isSilent reports whether a module leaves no output in its state. Null outputs are not stored.
func isSilent(m *module.Module) bool {
	return m != nil && m.Incomplete == nil && !slices.ContainsFunc(m.Outputs, func(o module.Output) bool { return !isSurelyNull(o.Value) })
}

func isSurelyNull(v eval.Value) bool { return v.Raw.IsNull() && !v.Provenance().Has(eval.Assumed) }

// Certain reports whether the supply rests on no unset variable or absent file.
func (l *Link) Certain() bool {
	provenance := l.Enabled.Provenance.Flags
	if l.Cause != Disabled {
		provenance |= l.SkipOutputs.Provenance.Flags
	}
	if l.Cause != Disabled && l.Cause != Skipped {
		provenance |= l.Target.Provenance.Flags
	}
	return provenance&eval.Assumed == 0
}

// CauseLabel points at the setting or producer that keeps real outputs away.
func (l *Link) CauseLabel() diag.Label {
	switch l.Cause {
	case Disabled:
		return diag.Label{Span: l.Enabled.Span, Message: "a disabled block fetches no outputs"}
	case Skipped:
		return diag.Label{Span: l.SkipOutputs.Span, Message: "outputs are never fetched"}
	case ProducerExcluded:
		return diag.Label{Span: *l.Producer.Excluded, Message: l.Producer.Name + " is left out of every apply"}
	case ProducerSilent:
		if len(l.Producer.Module.Outputs) > 0 {
			return diag.Label{Span: l.Target.Span, Message: "every output of " + l.Producer.Name + " is null"}
		}
		return diag.Label{Span: l.Target.Span, Message: l.Producer.Name + " declares no outputs"}
	}
	return diag.Label{Span: l.Target.Span}
}

// Link returns the link of one of the unit's dependencies, or nil for a block that merging dropped.
func (n *Node) Link(d *config.Dependency) *Link {
	if len(n.Links) > 16 {
		if n.linkOf == nil {
			n.linkOf = make(map[*config.Dependency]*Link, len(n.Links))
			for i := range n.Links {
				n.linkOf[n.Links[i].Dependency] = &n.Links[i]
			}
		}
		return n.linkOf[d]
	}
	for i := range n.Links {
		if n.Links[i].Dependency == d {
			return &n.Links[i]
		}
	}
	return nil
}
