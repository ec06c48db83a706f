package report

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/project"
)

// picture is a graph with one arrow for each pair of nodes.
type picture struct {
	// dirs are the boxes around the nodes. ids number the nodes, so that no name from the tree becomes an identifier.
	dirs    []string
	members map[string][]graphUnit
	ids     map[string]string
	arrows  []arrow
	// namesOutputs is set if there is room to write the outputs on the arrows.
	namesOutputs bool
	// caption says how the picture was folded, if nobody asked for that.
	caption string
}

// arrow is all the edges from one node to another.
type arrow struct {
	from, to       string
	orders, hazard bool
	// idleKinds are those of the edges that order nothing.
	idleKinds []project.EdgeKind
	edgeOutputs
}

// Past maxLabelledArrows, the names of outputs would hide the graph.
const (
	maxLabelledArrows = 20
	maxNamesOnArrow   = 2
)

func (p *Printer) picture(r *lint.Result, view GraphView) picture {
	g := p.graph(r, view)
	pic := picture{members: map[string][]graphUnit{}, ids: map[string]string{}}
	if levels := g.foldThatFits(); view.FoldsToFit && levels > 0 {
		pic.caption = fmt.Sprintf("%s, folded as with --fold %d. Name a directory to look closer; --fold 0 draws every unit.", diag.Count(len(g.Units), "unit"), levels)
		g = g.folded(levels)
	}
	for i, u := range g.Units {
		dir := path.Dir(u.Path)
		pic.members[dir], pic.ids[u.Path] = append(pic.members[dir], u), fmt.Sprintf("u%d", i)
	}
	pic.dirs, pic.arrows = slices.Sorted(maps.Keys(pic.members)), g.arrows()
	pic.namesOutputs = len(pic.arrows) <= maxLabelledArrows
	return pic
}

func (g graphDocument) arrows() (arrows []arrow) {
	for _, e := range g.Edges {
		if last := len(arrows) - 1; last < 0 || arrows[last].from != e.From || arrows[last].to != e.To {
			arrows = append(arrows, arrow{from: e.From, to: e.To})
		}
		a := &arrows[len(arrows)-1]
		a.orders, a.hazard, a.edgeOutputs = a.orders || e.Orders, a.hazard || e.Hazard, a.with(e.edgeOutputs)
		if !e.Orders {
			a.idleKinds = append(a.idleKinds, e.Kind)
		}
	}
	return arrows
}

// label names the hidden reads along an arrow, and its outputs where there is room.
func (pic picture) label(a arrow) string {
	var kinds, parts []string
	for _, kind := range a.idleKinds {
		kinds = append(kinds, string(kind))
	}
	names := a.names()
	if len(kinds) > 0 {
		parts, names = append(parts, strings.Join(kinds, ", ")), a.Outputs
	}
	if pic.namesOutputs && len(names) > 0 {
		parts = append(parts, diag.List(names, maxNamesOnArrow))
	}
	return strings.Join(parts, ": ")
}

func (u graphUnit) label() string {
	if u.Folded > 0 {
		return path.Base(u.Path) + "/ (" + diag.Count(u.Folded, "unit") + ")"
	}
	return path.Base(u.Path)
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotText(text string) string { return `"` + dotEscapes.Replace(Plain(text)) + `"` }

func (p *Printer) graphDOT(r *lint.Result, view GraphView) {
	pic := p.picture(r, view)
	p.printf("digraph tglint {\n  rankdir=LR\n  graph [fontname=Helvetica, color=gray70, style=rounded, labeljust=l]\n")
	p.printf("  node [fontname=Helvetica, shape=box, style=rounded]\n  edge [fontname=Helvetica, fontsize=10, color=gray40]\n")
	for i, dir := range pic.dirs {
		if dir == "." {
			p.printf("  {\n")
		} else {
			p.printf("  subgraph cluster_%d {\n    label=%s\n", i, dotText(dir))
		}
		for _, u := range pic.members[dir] {
			p.printf("    %s [%s]\n", pic.ids[u.Path], strings.Join(dotNode(u), ", "))
		}
		p.printf("  }\n")
	}
	for _, a := range pic.arrows {
		p.printf("  %s -> %s", pic.ids[a.from], pic.ids[a.to])
		if attributes := pic.dotArrow(a); len(attributes) > 0 {
			p.printf(" [%s]", strings.Join(attributes, ", "))
		}
		p.printf("\n")
	}
	if pic.caption != "" {
		p.printf("  label=%s\n", dotText(pic.caption))
	}
	p.printf("}\n")
}

func dotNode(u graphUnit) []string {
	attributes := []string{"label=" + dotText(u.label()), "tooltip=" + dotText(u.Path)}
	if u.Folded > 0 {
		attributes = append(attributes, "shape=folder", "style=filled", "fillcolor=gray95")
	}
	if u.Hazard {
		attributes = append(attributes, "color=red")
	}
	return attributes
}

func (pic picture) dotArrow(a arrow) (attributes []string) {
	if !a.orders {
		attributes = append(attributes, "style=dashed")
	}
	if label := pic.label(a); label != "" {
		attributes = append(attributes, "label="+dotText(label))
	}
	if a.hazard {
		attributes = append(attributes, "color=red", "fontcolor=red")
	}
	if names := a.names(); len(names) > 0 {
		attributes = append(attributes, "tooltip="+dotText(strings.Join(names, ", ")))
	}
	return attributes
}

// mermaidText writes as an entity whatever Mermaid could take for markup.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range Plain(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ./-_", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return `"` + out.String() + `"`
}

func (p *Printer) graphMermaid(r *lint.Result, view GraphView) {
	pic := p.picture(r, view)
	p.printf("flowchart LR\n")
	for i, dir := range pic.dirs {
		if dir != "." {
			p.printf("  subgraph g%d[%s]\n", i, mermaidText(dir))
		}
		for _, u := range pic.members[dir] {
			if p.printf("    %s[%s]\n", pic.ids[u.Path], mermaidText(u.label())); u.Hazard {
				p.printf("    style %s stroke:red\n", pic.ids[u.Path])
			}
		}
		if dir != "." {
			p.printf("  end\n")
		}
	}
	for i, a := range pic.arrows {
		link := "-->"
		if !a.orders {
			link = "-.->"
		}
		if label := pic.label(a); label != "" {
			link += "|" + mermaidText(label) + "|"
		}
		if p.printf("  %s %s %s\n", pic.ids[a.from], link, pic.ids[a.to]); a.hazard {
			p.printf("  linkStyle %d stroke:red,color:red\n", i)
		}
	}
	if pic.caption != "" {
		p.printf("  caption[%s]\n  style caption fill:none,stroke:none\n", mermaidText(pic.caption))
	}
}
