package report

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/diff"
	"tglint/internal/lint"
	"tglint/internal/source"
)

// DiffFormats maps the name of each format for `tglint diff` to its writer.
var DiffFormats = map[string]func(*Printer, lint.Diff){
	"text":     (*Printer).diffText,
	"json":     (*Printer).diffJSON,
	"markdown": func(p *Printer, d lint.Diff) { p.diffMarkdown(d, commentRoom) },
}

// How much the formats for people show without --verbose.
const (
	shownGroups        = 8
	shownDestroyGroups = 20
	shownVariants      = 2
	shownDifferences   = 5
	shownNames         = 3
	// commentRoom is in bytes, and stays below the limit of a comment on GitHub.
	commentRoom = 60_000
)

// diffEntry is one paragraph of a diff. Its sign is that of a plan: -, + or ~, and else ! for a failure or ? for a gap.
type diffEntry struct {
	sign, head string
	details    []string
}

var signStyles = map[string]style{"-": red, "!": red, "+": green, "~": yellow, "?": cyan}

func (p *Printer) diffText(d lint.Diff) {
	entries := p.diffEntries(d)
	for _, e := range entries {
		p.printf("%s %s\n", p.paint(signStyles[e.sign], e.sign), p.paint(bold, e.head))
		for _, line := range e.details {
			p.printf("    %s\n", Plain(line))
		}
	}
	if len(entries) > 0 {
		p.printf("\n")
	}
	p.printf("%s\n", Plain(p.diffVerdict(d)))
}

func (p *Printer) diffMarkdown(d lint.Diff, room int) {
	p.printf("### Changes\n\n%s\n", markdownProse(p.diffVerdict(d)))
	var lines strings.Builder
	entries := p.diffEntries(d)
	for i, e := range entries {
		// Each line starts with a sign or a blank and holds no line break, so none can end the fence.
		text := e.sign + " " + clip(Plain(e.head), longestText) + "\n"
		for _, line := range e.details {
			text += "    " + clip(Plain(line), longestText) + "\n"
		}
		if lines.Len()+len(text) > room {
			fmt.Fprintf(&lines, "# There is no room here for %s; `tglint diff` lists all.\n", diag.Count(len(entries)-i, "more change"))
			break
		}
		lines.WriteString(text)
	}
	if len(entries) > 0 {
		p.printf("\n```diff\n%s```\n", lines.String())
	}
}

func (p *Printer) most(limit int) int {
	if p.Verbose {
		return 1 << 30
	}
	return limit
}

func (p *Printer) diffEntries(d lint.Diff) []diffEntry {
	room := diff.Room{Groups: shownGroups, DestroyGroups: shownDestroyGroups, Variants: shownVariants}
	if p.Verbose {
		room = diff.Room{}
	}
	entries := p.clauseEntries(d, "!", "the plan fails", func(u *diff.Unit) (clauses []string) {
		for _, f := range u.Failures {
			clauses = append(clauses, fmt.Sprintf("%s (%s:%d)", f.Message, p.Session.Name(f.Span.Filename), f.Span.Start.Line))
		}
		return clauses
	})
	var rest []diffEntry
	for _, section := range diff.Summarize(d.Units, room) {
		if section.Action == diff.Destroy {
			entries = append(entries, p.sectionEntries(d, section)...)
		} else {
			rest = append(rest, p.sectionEntries(d, section)...)
		}
	}
	gaps := p.clauseEntries(d, "?", "not compared", func(u *diff.Unit) []string { return u.NotCompared })
	entries = slices.Concat(entries, p.deletedUnitEntries(d), p.addedUnitEntries(d), rest, gaps)
	for i := range entries {
		for j, line := range entries[i].details {
			entries[i].details[j] = source.Shorten(p.Session.Root(), line)
		}
	}
	return entries
}

func (p *Printer) unitName(u *diff.Unit) string {
	if u.Environment != "" {
		return p.Session.Name(u.Dir()) + " (" + u.Environment + ")"
	}
	return p.Session.Name(u.Dir())
}

func (p *Printer) unitList(units []*diff.Unit) string {
	names := make([]string, len(units))
	for i, u := range units {
		names[i] = p.unitName(u)
	}
	return diag.List(names, p.most(shownNames))
}

// clauseEntries gives each clause one entry, with all the units that it holds for.
func (p *Printer) clauseEntries(d lint.Diff, sign, title string, clausesOf func(*diff.Unit) []string) (entries []diffEntry) {
	var clauses []string
	units := map[string][]*diff.Unit{}
	for _, u := range d.Units {
		for _, clause := range clausesOf(u) {
			if units[clause] == nil {
				clauses = append(clauses, clause)
			}
			units[clause] = append(units[clause], u)
		}
	}
	slices.SortStableFunc(clauses, func(a, b string) int { return len(units[b]) - len(units[a]) })
	for i, clause := range clauses {
		if i == p.most(shownGroups) {
			return append(entries, diffEntry{sign: sign, head: fmt.Sprintf("%s: %d more; --verbose lists all", title, len(clauses)-i)})
		}
		entries = append(entries, diffEntry{sign, title + " in " + p.unitList(units[clause]), []string{clause}})
	}
	return entries
}

func (p *Printer) deletedUnitEntries(d lint.Diff) []diffEntry {
	deleted := slices.DeleteFunc(slices.Clone(d.Units), func(u *diff.Unit) bool { return u.After != nil })
	switch {
	case len(deleted) == 0:
		return nil
	case d.IsOfEnvironments():
		return []diffEntry{{sign: "-", head: "only in " + d.First + ": " + p.unitList(deleted)}}
	}
	return []diffEntry{{"-", "delete " + diag.Count(len(deleted), "unit") + ": " + p.unitList(deleted), []string{"an apply destroys nothing of a deleted unit, and its state stays"}}}
}

func (p *Printer) addedUnitEntries(d lint.Diff) []diffEntry {
	added := slices.DeleteFunc(slices.Clone(d.Units), func(u *diff.Unit) bool { return u.Before != nil })
	if len(added) == 0 {
		return nil
	}
	if d.IsOfEnvironments() {
		return []diffEntry{{sign: "+", head: "only in " + d.Second + ": " + p.unitList(added)}}
	}
	entry := diffEntry{sign: "+", head: "add " + diag.Count(len(added), "unit") + ": " + p.unitList(added)}
	for _, action := range []diff.Action{diff.Create, diff.Import} {
		var addresses []string
		for _, u := range added {
			for _, c := range u.Changes {
				if c.Action == action {
					addresses = append(addresses, c.Name)
				}
			}
		}
		if slices.Sort(addresses); len(addresses) > 0 {
			entry.details = append(entry.details, string(action)+" "+diag.List(slices.Compact(addresses), p.most(shownNames)))
		}
	}
	return []diffEntry{entry}
}

func sectionTitle(d lint.Diff, s diff.Section) (sign, title string) {
	sign, title = "~", string(s.Kind)
	if s.Kind == diff.Resource {
		title = string(s.Action)
	}
	switch {
	case s.Action == diff.Destroy && d.IsOfEnvironments():
		return "-", "only in " + d.First + ":"
	case s.Action == diff.Create && d.IsOfEnvironments():
		return "+", "only in " + d.Second + ":"
	case s.Action == diff.Update && d.IsOfEnvironments():
		return "~", "resource"
	case s.Action == diff.Destroy || s.Action == diff.Forget:
		return "-", title
	case s.Action == diff.Create || s.Action == diff.Import:
		return "+", title
	}
	return sign, title
}

func (p *Printer) sectionEntries(d lint.Diff, s diff.Section) (entries []diffEntry) {
	sign, title := sectionTitle(d, s)
	for _, g := range s.Groups {
		subject := strings.TrimSuffix(title+" "+diag.List(g.Names, p.most(shownNames)), " "+title)
		entry := diffEntry{sign: sign, head: subject + " in " + p.unitList(g.Units)}
		for _, v := range g.Variants {
			entry.details = append(entry.details, p.variantLines(g, v)...)
		}
		if g.FoldedVariants > 0 {
			entry.details = append(entry.details, fmt.Sprintf("and %d more, with other values", g.FoldedVariants))
		}
		if note := g.Variants[0].Note; note != "" {
			entry.details = append(entry.details, "note: "+note)
		}
		entries = append(entries, entry)
	}
	if len(s.Folded) > 0 {
		var names []string
		for _, g := range s.Folded {
			names = append(names, g.Names...)
		}
		slices.Sort(names)
		entries = append(entries, diffEntry{sign: sign, head: title + " " + diag.List(slices.Compact(names), shownNames) + "; --verbose lists all"})
	}
	return entries
}

func (p *Printer) variantLines(g *diff.Group, v *diff.Variant) (lines []string) {
	if v.Action == diff.Move {
		lines = append(lines, v.From+" -> "+v.Name)
	} else if v.From != "" {
		lines = append(lines, "moved there from "+v.From)
	}
	for i, d := range v.Differences {
		if i == p.most(shownDifferences) {
			lines = append(lines, "and "+diag.Count(len(v.Differences)-i, "more difference"))
			break
		}
		lines = append(lines, p.differenceLines(d)...)
	}
	var origin []string
	if hasOthers := len(g.Variants) > 1 || g.FoldedVariants > 0; hasOthers && v.Action == diff.Update && len(g.Names) > 1 {
		origin = append(origin, "as in "+v.Name+" of "+p.unitList(v.Units))
	} else if len(v.Units) < len(g.Units) {
		origin = append(origin, "in "+p.unitList(v.Units))
	}
	if len(v.Causes) > 0 {
		origin = append(origin, "from "+p.causeList(v.Causes))
	}
	if len(origin) > 0 {
		lines = append(lines, "  "+strings.Join(origin, ", "))
	}
	return lines
}

func (p *Printer) causeList(causes []diff.Cause) string {
	places := make([]string, len(causes))
	for i, c := range causes {
		if places[i] = fmt.Sprintf("%s:%d", p.Session.Name(c.File), c.Line); c.IsDeleted {
			places[i] += " (deleted)"
		}
	}
	return diag.List(places, p.most(shownNames))
}

// diffVerdict is the last line. It calls a change not effective only if all that the change reaches was compared.
func (p *Printer) diffVerdict(d lint.Diff) string {
	changed, undecided, actions := 0, 0, map[diff.Action]int{}
	for _, u := range d.Units {
		if u.Differs() {
			changed++
		}
		if len(u.NotCompared) > 0 {
			undecided++
		}
		for _, c := range u.Changes {
			actions[c.Action]++
		}
	}
	var text string
	switch total := diag.Count(d.Total, "unit"); {
	case changed+undecided == 0 && d.IsOfEnvironments():
		return "No difference in " + total + "."
	case changed+undecided == 0:
		return "No effective change in " + total + "."
	case changed == 0:
		text = "No difference was found in " + total
	case d.IsOfEnvironments():
		text = fmt.Sprintf("Differences in %d of %s, from %s to %s", changed, total, d.First, d.Second)
	default:
		text = fmt.Sprintf("Changes in %d of %s%s", changed, total, actionCounts(actions))
	}
	if undecided > 0 {
		text += fmt.Sprintf("; %s could not be compared in full", diag.Count(undecided, "unit"))
	}
	return text + "."
}

func actionCounts(actions map[diff.Action]int) string {
	var counts []string
	for _, action := range []diff.Action{diff.Destroy, diff.Forget, diff.Move, diff.Import, diff.Create, diff.Update} {
		if actions[action] > 0 {
			counts = append(counts, fmt.Sprintf("%d to %s", actions[action], action))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return ": " + strings.Join(counts, ", ")
}
