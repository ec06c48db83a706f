package simulate

import (
	"slices"

	"tglint/internal/graph"
	"tglint/internal/terragrunt"
)

// Order says whether Terragrunt applies a producer before its consumer.
type Order uint8

// The answers.
const (
	Unordered Order = iota
	Ordered
	// MaybeOrdered is the answer where an edge that cannot be evaluated might do it.
	MaybeOrdered
)

// Order says whether edges put the producer first.
func (t *Tree) Order(consumer, producer *Node) Order {
	leadsThere := func(e Edge) bool {
		return e.Orders && e.To != nil && (e.To == producer || t.order.Reaches(e.To.index, producer.index))
	}
	switch {
	case t.order.Reaches(consumer.index, producer.index), consumer.isDropped() && slices.ContainsFunc(t.Edges[consumer.edges[0]:consumer.edges[1]], leadsThere):
		return Ordered
	case t.unsure[consumer.index]:
		return MaybeOrdered
	}
	return Unordered
}

// Cycles returns the edges of each group of units that wait for each other.
func (t *Tree) Cycles() [][]*Edge {
	counts := func(e *Edge) bool {
		broken := e.From.isDropped() && e.From.Version.Has(terragrunt.ExcludedUnitsBreakCycles)
		return e.Orders && e.Certain && e.To != nil && e.From.Role == Deployed && !broken
	}
	g := t.order
	if slices.ContainsFunc(t.Edges, func(e Edge) bool { return e.Orders && e.To != nil && (!counts(&e) || e.From.isDropped()) }) {
		g = t.graphOf(counts)
	}
	components := g.Components()
	var cycles [][]*Edge
	position := map[int]int{}
	for i := range t.Edges {
		e := &t.Edges[i]
		if component := components[e.From.index]; counts(e) && component == components[e.To.index] {
			if _, seen := position[component]; !seen {
				position[component], cycles = len(cycles), append(cycles, nil)
			}
			cycles[position[component]] = append(cycles[position[component]], e)
		}
	}
	return cycles
}

// Dependents returns the given units, and all that need one of them by any kind of edge, however remotely.
func (t *Tree) Dependents(nodes []*Node) []*Node {
	targets := make([]int, len(nodes))
	for i, n := range nodes {
		targets[i] = n.index
	}
	leads := t.graphOf(func(e *Edge) bool { return e.To != nil }).LeadingTo(targets)
	return slices.DeleteFunc(slices.Clone(t.Nodes), func(n *Node) bool { return !leads[n.index] })
}

func (t *Tree) graphOf(keep func(*Edge) bool) *graph.Graph {
	g := graph.New(len(t.Nodes))
	for i := range t.Edges {
		if e := &t.Edges[i]; keep(e) {
			g.Add(e.From.index, e.To.index)
		}
	}
	return g
}
