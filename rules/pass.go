package rules

import (
	"iter"
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

type (
	node       = simulate.Node
	link       = simulate.Link
	hiddenRead = simulate.HiddenRead
	label      = diag.Label
)

// pass is one rule's run over one tree.
type pass struct {
	*simulate.Tree
	nodes    []*node
	rule     *Rule
	options  Options
	findings []diag.Finding
	// working holds the references that find their dependency block in some unit.
	working map[diag.Span]bool
}

func (p *pass) report(n *node, f diag.Finding) {
	f.Rule, f.Units = p.rule.name, append([]string{n.Dir}, f.Units...)
	f.Related = slices.DeleteFunc(f.Related, func(l label) bool { return l.Span.Filename == "" || l.Span == f.At.Span })
	if f.SuggestedFix != nil {
		f.SuggestedFix.Consumer = n.Dir
	}
	f.Sensitive = n.FeedsSensitive(f)
	p.findings = append(p.findings, f)
}

// everywhere returns a pass over the settled units too, for a rule that excuses one unit on account of another.
// Such a rule must call KeepChecking on the unit that it excuses.
func (p *pass) everywhere() *pass { return &pass{Tree: p.Tree, nodes: p.Nodes} }

// units yields the units that are applied where they lie.
func (p *pass) units(yield func(*node) bool) {
	for _, n := range p.nodes {
		if n.Role == simulate.Deployed && !yield(n) {
			return
		}
	}
}

// links yields their dependency blocks, borrowed ones too.
func (p *pass) links(yield func(*node, *link) bool) {
	for n := range p.units {
		for i := range n.Links {
			if !yield(n, &n.Links[i]) {
				return
			}
		}
	}
}

// outputRead is a read of outputs, in its unit.
type outputRead struct {
	*config.OutputRead
	node *node
	link *link
}

// reads yields the selections from a dependency's outputs.
func (p *pass) reads(yield func(outputRead) bool) {
	for n := range p.units {
		for _, read := range n.Reads {
			if read.Route == config.ThroughExposedInclude || read.Implicit && len(read.Uses) == 0 {
				continue
			}
			if l := n.Link(read.Dependency); l != nil && !yield(outputRead{read, n, l}) {
				return
			}
		}
	}
}

// mustSucceed reports whether a failure of the read surely fails the unit.
func (r outputRead) mustSucceed() bool { return r.Guard == nil && !r.Maybe && !r.Implicit }

// lacks reports whether a lookup stops at a key that this read, and no earlier one, selects.
func (r outputRead) lacks(found simulate.Lookup) bool {
	return (found.Presence == simulate.Absent || found.Presence == simulate.NullOutput) && found.Depth >= r.Inherited
}

// hidden yields the hidden reads with a verdict.
func (p *pass) hidden(verdict simulate.Verdict) iter.Seq[*hiddenRead] {
	return func(yield func(*hiddenRead) bool) {
		for n := range p.units {
			for _, h := range n.Hidden {
				if h.Verdict == verdict && !yield(h) {
					return
				}
			}
		}
	}
}

// faults yields the faults of some kinds, in stack files too. A config that is not
// applied where it lies answers only for what would be wrong anywhere.
func (p *pass) faults(kinds ...config.FaultKind) iter.Seq2[*node, config.Fault] {
	return func(yield func(*node, config.Fault) bool) {
		for _, nodes := range [][]*node{p.Stacks, p.nodes} {
			for _, n := range nodes {
				for _, fault := range n.Faults {
					counts := n.Role == simulate.Deployed || fault.Kind == config.Refused ||
						n.Role == simulate.Catalog && fault.Kind < config.Invalid || n.Role == simulate.Parent && fault.Kind == config.Unparsable
					if counts && slices.Contains(kinds, fault.Kind) && !yield(n, fault) {
						return
					}
				}
			}
		}
	}
}
