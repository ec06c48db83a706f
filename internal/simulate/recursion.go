package simulate

import (
	"tglint/internal/eval"
	"tglint/internal/graph"
	"tglint/internal/project"
)

// findRecursion finds the commands that start Terragrunt on a unit which, in the end, runs them again.
// Each unit is two nodes here: loaded in full by a command, or in part as a dependency of one that is.
func (r *Result) findRecursion(readers []*Unit) {
	full := func(u *Unit) int { return 2 * u.Index }
	part := func(u *Unit) int { return 2*u.Index + 1 }
	var starts []*HiddenRead
	for _, u := range readers {
		for _, h := range u.HiddenReads {
			// A command line that varies may be another one in the process that it starts.
			if h.Call.Tool == "terragrunt" && !h.Command.Hook && !h.Call.Conditional && h.Command.UnknownFlag == "" && !h.Command.Provenance.Has(eval.Varies) {
				starts = append(starts, h)
			}
		}
	}
	if len(starts) == 0 {
		return
	}
	g := graph.New(2 * len(r.Units))
	for _, h := range starts {
		if g.Add(full(h.Consumer), full(h.Producer)); h.InDiscovery {
			g.Add(part(h.Consumer), full(h.Producer))
		}
	}
	for _, u := range r.Units {
		for _, e := range u.Edges {
			if e.Kind == project.DependencyEdge && e.To != nil && e.Certain {
				g.Add(full(u), part(r.of(e.To)))
				g.Add(part(u), part(r.of(e.To)))
			}
		}
	}
	components := g.Components()
	endless := map[*Unit]bool{}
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
