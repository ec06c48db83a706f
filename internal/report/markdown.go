package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
)

// The room of each part, in bytes. With the headings they stay below the 65,536 characters of a comment on GitHub.
const (
	findingsRoom = 32_000
	diffRoom     = 8_000
	orderRoom    = 14_000
	removedRoom  = 3_000
	pictureRoom  = 6_000
)

// A picture with more than this cannot be read in a pull request.
const (
	pictureUnits = 25
	pictureEdges = 60
	labelLength  = 60
)

// Markdown writes a summary for a pull request. Under --base it also tells what the change affects.
func (p *Printer) Markdown(r *lint.Result) {
	coverage := r.Coverage()
	p.printf("## tglint\n\n%s\n\nCoverage: %s.\n", markdownVerdict(r), checkedText(coverage))
	for _, gap := range notChecked(coverage, r.AllUndecided()) {
		p.printf("- Not checked: %s.\n", markdownProse(gap))
	}
	p.weakenedMarkdown(r)
	if findings := slices.Clone(r.Findings); len(findings) > 0 {
		slices.SortStableFunc(findings, func(a, b diag.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
		p.printf("\n### Findings\n\n")
		p.within(findingsRoom, len(findings), "finding", func(i int) string { return p.markdownFinding(findings[i]) })
	}
	if r.Reviews != nil {
		p.printf("\n")
		p.diffMarkdown(p.Session.Diff(r), diffRoom)
		p.printf("\n")
		p.affectedMarkdown(p.Session.Affected(r, nil))
	}
}

func markdownVerdict(r *lint.Result) string {
	var counts, hidden []string
	isNew := ""
	if r.Reviews != nil {
		isNew = "new "
	}
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Info} {
		if n := r.Count(severity); n > 0 {
			counts = append(counts, diag.Count(n, isNew+severity.String()))
		}
	}
	count := func(n int, where string) {
		if n > 0 {
			hidden = append(hidden, fmt.Sprintf("%d %s", n, where))
		}
	}
	count(r.InBase, "already in the base")
	count(r.Ignored, "ignored")
	count(r.Baselined, "in the baseline")
	verdict := "No " + isNew + "findings"
	if r.Coverage().IsNil() {
		verdict = "No output read could be checked"
	}
	text := fmt.Sprintf("**%s** in %s", cmp.Or(strings.Join(counts, ", "), verdict), diag.Count(len(r.Units), "unit"))
	if len(hidden) > 0 {
		text += " (" + strings.Join(hidden, ", ") + ")"
	}
	return text + "."
}

// within writes as many entries as there is room for, and counts the rest.
func (p *Printer) within(room, entries int, noun string, entry func(i int) string) {
	for i := range entries {
		text := entry(i)
		if room -= len(text); room < 0 {
			p.printf("\nThere is no room here for %s; `--format text` lists all.\n", diag.Count(entries-i, "more "+noun))
			return
		}
		p.printf("%s", text)
	}
}

func (p *Printer) markdownFinding(f diag.Finding) string {
	var out strings.Builder
	place := fmt.Sprintf("%s:%d", p.Session.Name(f.At.Span.Filename), f.At.Span.Start.Line)
	fmt.Fprintf(&out, "- **%s** `%s` at %s: %s\n", f.Severity, f.Rule, markdownCode(place), markdownProse(f.Message))
	for _, note := range p.notes(f) {
		fmt.Fprintf(&out, "  - Note: %s\n", markdownProse(note))
	}
	if f.Help != "" {
		fmt.Fprintf(&out, "  - Help: %s\n", markdownProse(f.Help))
	}
	return out.String()
}

func (p *Printer) affectedMarkdown(a lint.Affected) {
	p.printf("### Apply order\n\n%s\n", affectedCounts(a))
	if len(a.Units) > 0 {
		p.printf("\n| Group | Unit | Why |\n|---|---|---|\n")
		p.within(orderRoom, len(a.Units), "unit", func(i int) string {
			u := a.Units[i]
			return fmt.Sprintf("| %d | %s | %s |\n", u.Group, markdownCode(p.Session.Name(u.Dir)), markdownProse(p.reasonsOf(u)))
		})
		p.affectedPicture(a.Units)
	}
	if len(a.Removed) > 0 {
		p.printf("\n### Removed\n\n")
		p.within(removedRoom, len(a.Removed), "unit", func(i int) string { return "- " + markdownCode(p.Session.Name(a.Removed[i])) + "\n" })
	}
}

// affectedPicture draws the first units in apply order. Where none needs another, the table says it all.
func (p *Printer) affectedPicture(units []lint.AffectedUnit) {
	for shown := min(len(units), pictureUnits); shown > 0; shown-- {
		picture, edges := p.affectedMermaid(units[:shown])
		if edges == 0 {
			return
		}
		if edges > pictureEdges || len(picture) > pictureRoom {
			continue
		}
		p.printf("\n```mermaid\n%s```\n\nArrows run in apply order, and a dotted one is a hidden read. A thick border marks a unit that the change itself touches.\n", picture)
		if shown < len(units) {
			p.printf("The picture shows the first %d of %d units.\n", shown, len(units))
		}
		return
	}
}

func (p *Printer) affectedMermaid(units []lint.AffectedUnit) (picture string, edges int) {
	var out strings.Builder
	out.WriteString("flowchart LR\n  classDef touched stroke-width:3px\n")
	ids := map[string]int{}
	for i, u := range units {
		class := ""
		if ids[u.Dir] = i; u.IsTouched {
			class = ":::touched"
		}
		fmt.Fprintf(&out, "  u%d[%s]%s\n", i, mermaidText(endOf(p.Session.Name(u.Dir))), class)
	}
	for i, u := range units {
		for _, dir := range slices.Sorted(maps.Keys(u.Needs)) {
			producer, isShown := ids[dir]
			if !isShown {
				continue
			}
			arrow := "-.->"
			if edges++; u.Needs[dir] {
				arrow = "-->"
			}
			fmt.Fprintf(&out, "  u%d %s u%d\n", producer, arrow, i)
		}
	}
	return out.String(), edges
}

// endOf keeps the part of a long path that tells it from its neighbours.
func endOf(path string) string {
	if runes := []rune(path); len(runes) > labelLength {
		return "..." + string(runes[len(runes)-labelLength:])
	}
	return path
}
