package simulate

import (
	"tglint/internal/eval"
	"tglint/internal/graph"
)

// findRecursion finds the commands that start Terragrunt on a unit which, in the end, runs them again.
// Each unit is two nodes here: loaded in full by a command, or in part as a dependency of one that is.
func (t *Tree) findRecursion(readers []*Node) {
	full := func(n *Node) int { return 2 * n.index }
	part := func(n *Node) int { return 2*n.index + 1 }
	var starts []*HiddenRead
	for _, n := range readers {
		for _, h := range n.Hidden {
			// A command line that varies may be another one in the process that it starts.
			if h.Call.Tool == "terragrunt" && !h.Command.Hook && !h.Call.Conditional && h.Command.UnknownFlag == "" && !h.Command.Provenance.Has(eval.Varies) {
				starts = append(starts, h)
			}
		}
	}
	if len(starts) == 0 {
		return
	}
	g := graph.New(2 * len(t.Nodes))
	for _, h := range starts {
		if g.Add(full(h.Consumer), full(h.Producer)); h.InDiscovery {
			g.Add(part(h.Consumer), full(h.Producer))
		}
	}
	// Dependency edges matter only if an early command's unit is a producer at all.
	if t.hasEarlyProducer(starts) {
		for _, e := range t.Edges {
			if e.Kind == DependencyEdge && e.To != nil && e.Certain {
				g.Add(full(e.From), part(e.To))
				g.Add(part(e.From), part(e.To))
			}
		}
	}
	components := g.Components()
	endless := map[*Node]bool{}
	for _, h := range starts {
		target := components[full(h.Producer)]
		if target == components[full(h.Consumer)] || h.InDiscovery && target == components[part(h.Consumer)] {
			endless[h.Producer] = true
		}
	}
	for _, h := range starts {
		if endless[h.Producer] {
			h.Verdict = Recursive
		}
	}
}

func (t *Tree) hasEarlyProducer(starts []*HiddenRead) bool {
	for _, h := range starts {
		if h.InDiscovery && t.order.Reaches(h.Producer.index, h.Consumer.index) {
			return true
		}
	}
	return false
}
