package tfconfig

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/graph"
)

// referenceGraph holds which locals, resources and module calls refer to which.
type referenceGraph struct {
	nodes map[string]int
	edges []referenceEdge
}

type referenceEdge struct {
	from, to string
	span     diag.Span
}

// add passes over a reference from "".
func (g *referenceGraph) add(from, to string, at diag.Span) {
	if from == "" {
		return
	}
	if g.nodes == nil {
		g.nodes = map[string]int{}
	}
	for _, name := range [...]string{from, to} {
		if _, isKnown := g.nodes[name]; !isKnown {
			g.nodes[name] = len(g.nodes)
		}
	}
	g.edges = append(g.edges, referenceEdge{from, to, at})
}

// cycles returns, for each set of nodes that all lead to each other, the edges among them.
func (g *referenceGraph) cycles() (cycles [][]referenceEdge) {
	numbered := graph.New(len(g.nodes))
	for _, e := range g.edges {
		numbered.Add(g.nodes[e.from], g.nodes[e.to])
	}
	components, positions := numbered.Components(), map[int]int{}
	for _, e := range g.edges {
		component := components[g.nodes[e.from]]
		if component != components[g.nodes[e.to]] {
			continue
		}
		if _, isKnown := positions[component]; !isKnown {
			positions[component], cycles = len(cycles), append(cycles, nil)
		}
		cycles[positions[component]] = append(cycles[positions[component]], e)
	}
	return cycles
}

// cycleError stands at the first edge, and shows the next few.
func cycleError(cycle []referenceEdge, verb string) (e Error, names []string) {
	for i, edge := range cycle {
		names = append(names, edge.from)
		if i > 0 && i <= maxRelated {
			e.Related = append(e.Related, diag.Label{Span: edge.span, Message: edge.from + " " + verb + " " + edge.to})
		}
	}
	slices.Sort(names)
	e.Span, e.Key = cycle[0].span, strings.Join([]string{"cycle", verb, names[0]}, " ")
	return e, slices.Compact(names)
}

func (v *validator) checkCycles() {
	for _, cycle := range v.references.cycles() {
		v.add(referenceCycleError(cycle))
	}
}

func referenceCycleError(cycle []referenceEdge) Error {
	const mostNames = 5
	e, names := cycleError(cycle, "refers to")
	e.Message, e.Help = diag.List(names, mostNames)+" refer to each other in a cycle", "remove one of the references"
	if len(names) == 1 {
		e.Message, e.Help = names[0]+" refers to itself", "keep the shared value in a local of its own"
	}
	return e
}
