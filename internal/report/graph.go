package report

import (
	"cmp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/project"
	"tglint/internal/redact"
	"tglint/internal/refs"
	"tglint/internal/simulate"
)

// GraphFormats maps the name of each format for the graph to its writer.
var GraphFormats = map[string]func(*Printer, *lint.Result, GraphView){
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
	// Folded counts the units that a folded directory stands for. Hazard is set if there is one between two of them.
	Folded int  `json:"folded,omitempty"`
	Hazard bool `json:"hazard,omitempty"`
}

type graphEdge struct {
	From   string           `json:"from"`
	To     string           `json:"to"`
	Kind   project.EdgeKind `json:"kind"`
	Orders bool             `json:"orders"`
	Hazard bool             `json:"hazard"`
	edgeOutputs
}

// edgeOutputs are those that a consumer reads by name along an edge. AllOutputs is set if it also takes them as a whole.
type edgeOutputs struct {
	Outputs    []string `json:"outputs"`
	AllOutputs bool     `json:"all_outputs"`
}

func (o edgeOutputs) with(other edgeOutputs) edgeOutputs {
	names := append(append([]string{}, o.Outputs...), other.Outputs...)
	slices.Sort(names)
	return edgeOutputs{slices.Compact(names), o.AllOutputs || other.AllOutputs}
}

func (o edgeOutputs) names() []string {
	if o.AllOutputs {
		return append(slices.Clip(o.Outputs), "all outputs")
	}
	return o.Outputs
}

type graphDocument struct {
	Version int         `json:"version"`
	Units   []graphUnit `json:"units"`
	Edges   []graphEdge `json:"edges"`
}

// GraphView says which part of the graph to show, and how coarsely.
type GraphView struct {
	// Dependents follows the edges from producer to consumer. Depth is how many to follow from the selected units.
	Dependents bool
	Depth      int
	// Fold is the number of levels of directories to keep apart, or 0 for all. FoldsToFit lets a large picture choose it.
	Fold       int
	FoldsToFit bool
}

// graph holds the selected units, the edges that the view follows from them, and the units that those lead to.
func (p *Printer) graph(r *lint.Result, view GraphView) graphDocument {
	g := graphDocument{Version: jsonVersion, Units: []graphUnit{}, Edges: []graphEdge{}}
	add := func(n *project.Unit) {
		g.Units = append(g.Units, graphUnit{Path: n.Name, Template: n.Role != project.Deployed})
	}
	for _, n := range r.Units {
		add(n.Unit)
	}
	edges := view.follow(r)
	read := outputsAlong(r, edges)
	for _, e := range edges {
		to, outputs := p.Session.Name(e.ToDir), read[edgeKey{e.From.Dir, e.ToDir, e.Kind}]
		if g.Edges = append(g.Edges, graphEdge{e.From.Name, to, e.Kind, e.Orders, e.IsHazard, outputs}); e.To == nil {
			g.Units = append(g.Units, graphUnit{Path: to, Remote: true})
		} else if !r.Selects(e.ToDir) {
			add(e.To)
		}
		if !r.Selects(e.From.Dir) {
			add(e.From)
		}
	}
	slices.SortStableFunc(g.Units, func(a, b graphUnit) int { return cmp.Compare(a.Path, b.Path) })
	g.Units = slices.CompactFunc(g.Units, func(a, b graphUnit) bool { return a.Path == b.Path })
	g.Edges = distinctEdges(g.Edges)
	return g.folded(view.Fold)
}

// follow returns the edges within the view's depth of the selected units. A depth of 0 leaves those among them.
func (v GraphView) follow(r *lint.Result) (followed []simulate.Edge) {
	if v.Depth == 0 {
		return slices.DeleteFunc(r.Edges(), func(e simulate.Edge) bool { return !r.Selects(e.ToDir) })
	}
	ends := func(e simulate.Edge) (near, far string) {
		if v.Dependents {
			return e.ToDir, e.From.Dir
		}
		return e.From.Dir, e.ToDir
	}
	unfollowed := map[string][]simulate.Edge{}
	for _, e := range r.TreeEdges() {
		near, _ := ends(e)
		unfollowed[near] = append(unfollowed[near], e)
	}
	var frontier []string
	for _, u := range r.Units {
		frontier = append(frontier, u.Dir)
	}
	for step := 0; step < v.Depth && len(frontier) > 0; step++ {
		var next []string
		for _, dir := range frontier {
			for _, e := range unfollowed[dir] {
				_, far := ends(e)
				followed, next = append(followed, e), append(next, far)
			}
			delete(unfollowed, dir)
		}
		frontier = next
	}
	return followed
}

type edgeKey struct {
	from, to string
	kind     project.EdgeKind
}

func outputsAlong(r *lint.Result, edges []simulate.Edge) map[edgeKey]edgeOutputs {
	isConsumer := map[string]bool{}
	for _, e := range edges {
		isConsumer[e.From.Dir] = true
	}
	read := map[edgeKey]edgeOutputs{}
	for _, usage := range r.Usages(func(dir string) bool { return isConsumer[dir] }) {
		one := edgeOutputs{AllOutputs: usage.Extent == refs.AllOutputs}
		if usage.Extent == refs.OneOutput {
			one.Outputs = []string{redact.URLs(usage.Output)}
		}
		key := edgeKey{usage.Consumer.Dir, usage.ProducerDir, usage.Kind}
		read[key] = read[key].with(one)
	}
	return read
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
			kept[last].edgeOutputs = kept[last].with(e.edgeOutputs)
		} else {
			e.edgeOutputs = e.with(edgeOutputs{}) // JSON gets a list, even an empty one.
			kept = append(kept, e)
		}
	}
	return kept
}

func (p *Printer) graphJSON(r *lint.Result, view GraphView) { writeJSON(p, p.graph(r, view)) }

func (p *Printer) graphText(r *lint.Result, view GraphView) {
	g := p.graph(r, view)
	edges := g.Edges
	for _, u := range g.Units {
		p.printf("%s%s\n", p.paint(bold, u.Path), p.paint(dim, u.remark()))
		for ; len(edges) > 0 && edges[0].From == u.Path; edges = edges[1:] {
			e := edges[0]
			arrow, remark, color := "-->", string(e.Kind), dim
			if !e.Orders {
				arrow, remark = "..>", remark+", orders nothing"
			}
			if e.Hazard {
				remark, color = remark+", hazard", red
			}
			p.printf("  %s %s %s", arrow, Plain(e.To), p.paint(color, "("+remark+")"))
			if names := e.names(); len(names) > 0 {
				p.printf(": %s", Plain(strings.Join(names, ", ")))
			}
			p.printf("\n")
		}
	}
}

func (u graphUnit) remark() string {
	switch {
	case u.Folded > 0 && u.Hazard:
		return " (" + diag.Count(u.Folded, "unit") + ", hazard)"
	case u.Folded > 0:
		return " (" + diag.Count(u.Folded, "unit") + ")"
	case u.Template:
		return " (template)"
	case u.Remote:
		return " (remote)"
	}
	return ""
}
