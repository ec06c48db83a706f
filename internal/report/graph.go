package report

import (
	"cmp"
	"slices"

	"tglint/internal/lint"
	"tglint/internal/project"
)

// GraphFormats maps the name of each format for the graph to its writer.
var GraphFormats = map[string]func(*Printer, *lint.Result){
	"text":    (*Printer).graphText,
	"json":    (*Printer).graphJSON,
	"dot":     (*Printer).graphDOT,
	"mermaid": (*Printer).graphMermaid,
}

type graphUnit struct {
	Path string `json:"path"`
	// Template is set for a config that is not applied where it lies, Remote for one that a stack would download.
	Template bool `json:"template,omitempty"`
	Remote   bool `json:"remote,omitempty"`
}

type graphEdge struct {
	From   string           `json:"from"`
	To     string           `json:"to"`
	Kind   project.EdgeKind `json:"kind"`
	Orders bool             `json:"orders"`
	Hazard bool             `json:"hazard"`
}

type graphDocument struct {
	Version int         `json:"version"`
	Units   []graphUnit `json:"units"`
	Edges   []graphEdge `json:"edges"`
}

// graph holds the selected units, their edges, and the units that those lead to.
func (p *Printer) graph(r *lint.Result) graphDocument {
	g := graphDocument{Version: jsonVersion, Units: []graphUnit{}, Edges: []graphEdge{}}
	add := func(n *project.Unit) {
		g.Units = append(g.Units, graphUnit{Path: n.Name, Template: n.Role != project.Deployed})
	}
	for _, n := range r.Units {
		add(n.Unit)
	}
	for _, e := range r.Edges() {
		to := p.Session.Name(e.ToDir)
		if g.Edges = append(g.Edges, graphEdge{e.From.Name, to, e.Kind, e.Orders, e.IsHazard}); e.To == nil {
			g.Units = append(g.Units, graphUnit{Path: to, Remote: true})
		} else if !r.Selects(e.ToDir) {
			add(e.To)
		}
	}
	slices.SortFunc(g.Units, func(a, b graphUnit) int { return cmp.Compare(a.Path, b.Path) })
	g.Units = slices.Compact(g.Units)
	g.Edges = distinctEdges(g.Edges)
	return g
}

// distinctEdges joins the edges of one kind between two units.
func distinctEdges(edges []graphEdge) []graphEdge {
	compare := func(a, b graphEdge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Kind, b.Kind))
	}
	slices.SortFunc(edges, compare)
	kept := edges[:0]
	for _, e := range edges {
		if last := len(kept) - 1; last >= 0 && compare(kept[last], e) == 0 {
			kept[last].Orders, kept[last].Hazard = kept[last].Orders || e.Orders, kept[last].Hazard || e.Hazard
		} else {
			kept = append(kept, e)
		}
	}
	return kept
}

func (p *Printer) graphJSON(r *lint.Result) { writeJSON(p, p.graph(r)) }

func (p *Printer) graphText(r *lint.Result) {
	g := p.graph(r)
	edges := g.Edges
	for _, u := range g.Units {
		remark := ""
		if u.Template {
			remark = " (template)"
		} else if u.Remote {
			remark = " (remote)"
		}
		p.printf("%s%s\n", p.paint(bold, u.Path), p.paint(dim, remark))
		for ; len(edges) > 0 && edges[0].From == u.Path; edges = edges[1:] {
			e := edges[0]
			arrow, remark, color := "-->", string(e.Kind), dim
			if !e.Orders {
				arrow, remark = "..>", remark+", orders nothing"
			}
			if e.Hazard {
				remark, color = remark+", hazard", red
			}
			p.printf("  %s %s %s\n", arrow, Plain(e.To), p.paint(color, "("+remark+")"))
		}
	}
}
