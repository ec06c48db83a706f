package simulate

import (
	"slices"

	"tglint/internal/graph"
	"tglint/internal/project"
)

// Edge is a declared edge, or a hidden read.
type Edge struct {
	project.Edge
	// IsHazard is set if the first apply can go wrong along it.
	IsHazard bool
}

// Edges lists every way in which one unit needs another.
func (r *Result) Edges() (edges []Edge) {
	onCycle := map[*project.Edge]bool{}
	for _, leg := range slices.Concat(r.Cycles...) {
		onCycle[leg] = true
	}
	for _, u := range r.Units {
		for i, e := range u.Edges {
			edges = append(edges, Edge{e, !e.Orders || onCycle[&u.Edges[i]]})
		}
		for _, h := range u.HiddenReads {
			hidden := project.Edge{From: u.Unit, To: h.Producer.Unit, ToDir: h.Producer.Dir, Kind: h.Kind, Span: &h.Span}
			edges = append(edges, Edge{hidden, h.Verdict.IsFault()})
		}
	}
	return edges
}

// Dependents returns the given units, and all that need one of them by any kind of edge, however remotely.
func (r *Result) Dependents(units []*Unit) []*Unit {
	targets := make([]int, len(units))
	for i, u := range units {
		targets[i] = u.Index
	}
	needs := graph.New(len(r.Units))
	for _, e := range r.Edges() {
		if e.To != nil {
			needs.Add(e.From.Index, e.To.Index)
		}
	}
	leads := needs.LeadingTo(targets)
	return slices.DeleteFunc(slices.Clone(r.Units), func(u *Unit) bool { return !leads[u.Index] })
}
