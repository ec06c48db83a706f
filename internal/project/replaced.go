package project

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/graph"
)

// ReplacedCycles returns the cycles of dependency blocks that close only through a block that an autoinclude replaces.
// Such a block orders nothing, but Terragrunt still follows it when it checks for cycles at a unit's turn.
func (p *Project) ReplacedCycles() (cycles [][]*Edge) {
	replaced := p.replacedEdges()
	if len(replaced) == 0 {
		return nil
	}
	legs := slices.Clone(replaced)
	for _, u := range p.Units {
		for i, e := range u.Edges {
			if u.Role == Deployed && e.Kind == DependencyEdge && e.Certain && e.To != nil {
				legs = append(legs, &u.Edges[i])
			}
		}
	}
	blocks := graph.New(len(p.Units))
	for _, e := range legs {
		blocks.Add(e.From.Index, e.To.Index)
	}
	component, isListed := blocks.Components(), map[int]bool{}
	for _, e := range replaced {
		if c := component[e.From.Index]; c == component[e.To.Index] && !isListed[c] {
			isListed[c] = true
			cycles = append(cycles, slices.DeleteFunc(slices.Clone(legs), func(e *Edge) bool { return component[e.From.Index] != c || component[e.To.Index] != c }))
		}
	}
	return cycles
}

// replacedEdges lists the replaced blocks that lead to a unit for which their own does not wait anyway.
func (p *Project) replacedEdges() (edges []*Edge) {
	for _, u := range p.Units {
		for _, d := range u.ReplacedDependencies {
			to := p.Follow(u, d.Target.Path)
			isCertain := to != nil && d.Enabled.SurelyIs(true) && !d.Target.Provenance.Has(eval.Assumed)
			if isCertain && u.Role == Deployed && u.Excluded == nil && p.Order(u, to) == Unordered {
				edges = append(edges, &Edge{From: u, To: to, ToDir: to.Dir, Kind: DependencyEdge, Span: &d.Target.Span, Certain: true})
			}
		}
	}
	return edges
}
