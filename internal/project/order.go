package project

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
func (p *Project) Order(consumer, producer *Unit) Order {
	if slices.ContainsFunc(consumer.Edges, func(e Edge) bool { return e.Orders && e.To == producer }) {
		return Ordered
	}
	p.orderLock.Lock()
	defer p.orderLock.Unlock()
	leadsThere := func(e Edge) bool { return e.Orders && e.To != nil && p.order.Reaches(e.To.Index, producer.Index) }
	switch {
	case slices.ContainsFunc(consumer.Edges, leadsThere):
		return Ordered
	case p.mayWaitForMore[consumer.Index]:
		return MaybeOrdered
	}
	return Unordered
}

// Cycles returns the edges of each group of units that wait for each other.
func (p *Project) Cycles() (cycles [][]*Edge) {
	eachLeg := func(visit func(*Edge)) {
		for _, u := range p.Units {
			breaksCycles := u.leavesQueue() && u.Version.Has(terragrunt.ExcludedUnitsBreakCycles)
			for i := range u.Edges {
				if e := &u.Edges[i]; e.Orders && e.Certain && e.To != nil && u.Role == Deployed && !breaksCycles {
					visit(e)
				}
			}
		}
	}
	legs := graph.New(len(p.Units))
	eachLeg(func(e *Edge) { legs.Add(e.From.Index, e.To.Index) })
	components, position := legs.Components(), map[int]int{}
	eachLeg(func(e *Edge) {
		if component := components[e.From.Index]; component == components[e.To.Index] {
			if _, seen := position[component]; !seen {
				position[component], cycles = len(cycles), append(cycles, nil)
			}
			cycles[position[component]] = append(cycles[position[component]], e)
		}
	})
	return cycles
}
