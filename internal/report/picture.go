package report

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"tglint/internal/lint"
)

// groups sorts the units by directory, and numbers them so that no name from the tree becomes an identifier.
func (g graphDocument) groups() (dirs []string, members map[string][]string, ids map[string]string) {
	members, ids = map[string][]string{}, map[string]string{}
	for i, u := range g.Units {
		dir := path.Dir(u.Path)
		members[dir], ids[u.Path] = append(members[dir], u.Path), fmt.Sprintf("u%d", i)
	}
	return slices.Sorted(maps.Keys(members)), members, ids
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotText(text string) string { return `"` + dotEscapes.Replace(Plain(text)) + `"` }

func (p *Printer) graphDOT(r *lint.Result) {
	g := p.graph(r)
	dirs, members, ids := g.groups()
	p.printf("digraph tglint {\n  rankdir=LR\n  graph [fontname=Helvetica, color=gray70, style=rounded, labeljust=l]\n")
	p.printf("  node [fontname=Helvetica, shape=box, style=rounded]\n  edge [fontname=Helvetica, fontsize=10]\n")
	for i, dir := range dirs {
		if dir == "." {
			p.printf("  {\n")
		} else {
			p.printf("  subgraph cluster_%d {\n    label=%s\n", i, dotText(dir))
		}
		for _, unit := range members[dir] {
			p.printf("    %s [label=%s, tooltip=%s]\n", ids[unit], dotText(path.Base(unit)), dotText(unit))
		}
		p.printf("  }\n")
	}
	for _, e := range g.Edges {
		var attributes []string
		if !e.Orders {
			attributes = append(attributes, "style=dashed", "label="+dotText(string(e.Kind)))
		}
		if e.Hazard {
			attributes = append(attributes, "color=red", "fontcolor=red")
		}
		p.printf("  %s -> %s", ids[e.From], ids[e.To])
		if len(attributes) > 0 {
			p.printf(" [%s]", strings.Join(attributes, ", "))
		}
		p.printf("\n")
	}
	p.printf("}\n")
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

func (p *Printer) graphMermaid(r *lint.Result) {
	g := p.graph(r)
	dirs, members, ids := g.groups()
	p.printf("flowchart LR\n")
	for i, dir := range dirs {
		if dir != "." {
			p.printf("  subgraph g%d[%s]\n", i, mermaidText(dir))
		}
		for _, unit := range members[dir] {
			p.printf("    %s[%s]\n", ids[unit], mermaidText(path.Base(unit)))
		}
		if dir != "." {
			p.printf("  end\n")
		}
	}
	for i, e := range g.Edges {
		arrow := "-->"
		if !e.Orders {
			arrow = fmt.Sprintf("-.->|%s|", e.Kind)
		}
		if p.printf("  %s %s %s\n", ids[e.From], arrow, ids[e.To]); e.Hazard {
			p.printf("  linkStyle %d stroke:red,color:red\n", i)
		}
	}
}
