package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/diff"
	"tglint/internal/lint"
	"tglint/internal/source"
)

// How much the formats for people show without --verbose.
const (
	shownGroups        = 8
	shownDestroyGroups = 20
	shownVariants      = 2
	shownCauses        = 3
	// listWidth is how many characters a list of names gets. Its first name is always shown.
	listWidth = 56
)

// diffEntry is one paragraph of a diff. Its sign is that of a plan: -, + or ~, and else ! for a failure or ? for a gap.
type diffEntry struct {
	sign, title string
	// names and units are lists, and may be "".
	names, units string
	details      []string
}

func (e diffEntry) head() string {
	head := strings.TrimSpace(e.title + " " + e.names)
	if e.units != "" {
		head += " in " + e.units
	}
	return head
}

// diffLayout turns a diff into entries.
type diffLayout struct {
	lint.Diff
	folding
	name func(path string) string
}

// folding says how much is left out.
type folding struct{ isVerbose bool }

func (f folding) most(limit int) int {
	if f.isVerbose {
		return math.MaxInt32
	}
	return limit
}

func (f folding) list(names []string) string {
	fitting, width := 0, 0
	for fitting < len(names) && (fitting == 0 || width+len(names[fitting]) <= f.most(listWidth)) {
		fitting, width = fitting+1, width+len(names[fitting])+len(", ")
	}
	if fitting == len(names)-1 && len(names[fitting]) <= listWidth {
		fitting++ // To count one name would save little.
	}
	return diag.List(names, fitting)
}

// diffEntries puts what fails and what destroys first, and what could not be compared last.
func (p *Printer) diffEntries(d lint.Diff) []diffEntry {
	l := diffLayout{d, folding{p.Verbose}, p.Session.Name}
	room := diff.Room{Groups: l.most(shownGroups), DestroyGroups: l.most(shownDestroyGroups), Variants: l.most(shownVariants)}
	inFull := func(c diff.Change) string { return strings.Join(folding{isVerbose: true}.changeLines(c), "\n") }
	var destroys, rest []diffEntry
	for _, section := range diff.Summarize(d.Units, room, inFull) {
		if section.Action == diff.Destroy {
			destroys = l.sectionEntries(section)
		} else {
			rest = append(rest, l.sectionEntries(section)...)
		}
	}
	failures := l.clauseEntries("!", "the plan fails", l.failuresOf)
	gaps := l.clauseEntries("?", "not compared", func(u *diff.Unit) []string { return u.NotCompared })
	entries := slices.Concat(failures, destroys, l.deletedUnitEntries(), l.addedUnitEntries(), rest, gaps)
	for _, e := range entries {
		for i, line := range e.details {
			e.details[i] = source.Shorten(p.Session.Root(), line)
		}
	}
	return entries
}

// newErrorMessage leaves the words to the rule, which knows what in them is secret.
const newErrorMessage = "a new error, which `tglint --base` explains"

func failuresOf(u *diff.Unit) []diff.Failure {
	failures := slices.Clone(u.Failures)
	for _, at := range u.NewErrors {
		failures = append(failures, diff.Failure{Span: at, Message: newErrorMessage})
	}
	return failures
}

func (l diffLayout) failuresOf(u *diff.Unit) (clauses []string) {
	for _, f := range failuresOf(u) {
		clauses = append(clauses, fmt.Sprintf("%s:%d: %s", l.name(f.Span.Filename), f.Span.Start.Line, f.Message))
	}
	return clauses
}

func (l diffLayout) unitList(units []*diff.Unit) string {
	names := make([]string, len(units))
	for i, u := range units {
		if names[i] = l.name(u.Dir()); u.Environment != "" {
			names[i] += " (" + u.Environment + ")"
		}
	}
	list := l.list(names)
	if len(units) == l.Total && !strings.HasSuffix(list, names[len(names)-1]) {
		return "all " + diag.Count(l.Total, "unit")
	}
	return list
}

// clauseEntries shows each clause once, with all the units that it holds for. Those for the same units share an entry.
func (l diffLayout) clauseEntries(sign, title string, clausesOf func(*diff.Unit) []string) (entries []diffEntry) {
	var clauses []string
	units := map[string][]*diff.Unit{}
	for _, u := range l.Units {
		for _, clause := range clausesOf(u) {
			if units[clause] == nil {
				clauses = append(clauses, clause)
			}
			units[clause] = append(units[clause], u)
		}
	}
	slices.SortStableFunc(clauses, func(a, b string) int { return len(units[b]) - len(units[a]) })
	for i, clause := range clauses {
		switch {
		case i == l.most(shownGroups):
			return append(entries, diffEntry{sign: sign, title: fmt.Sprintf("%s: %d more; --verbose lists all", title, len(clauses)-i)})
		case i == 0 || !slices.Equal(units[clause], units[clauses[i-1]]):
			entries = append(entries, diffEntry{sign: sign, title: title, units: l.unitList(units[clause])})
		}
		last := &entries[len(entries)-1]
		last.details = append(last.details, clause)
	}
	return entries
}

func (l diffLayout) deletedUnitEntries() []diffEntry {
	deleted := slices.DeleteFunc(slices.Clone(l.Units), func(u *diff.Unit) bool { return u.After != nil })
	switch {
	case len(deleted) == 0:
		return nil
	case l.IsOfEnvironments():
		return []diffEntry{{sign: "-", title: "only in " + l.First + ":", names: l.unitList(deleted)}}
	}
	const note = "an apply destroys nothing of a deleted unit, and its state stays"
	return []diffEntry{{sign: "-", title: "delete " + diag.Count(len(deleted), "unit") + ":", names: l.unitList(deleted), details: []string{note}}}
}

func (l diffLayout) addedUnitEntries() []diffEntry {
	added := slices.DeleteFunc(slices.Clone(l.Units), func(u *diff.Unit) bool { return u.Before != nil })
	switch {
	case len(added) == 0:
		return nil
	case l.IsOfEnvironments():
		return []diffEntry{{sign: "+", title: "only in " + l.Second + ":", names: l.unitList(added)}}
	}
	entry := diffEntry{sign: "+", title: "add " + diag.Count(len(added), "unit") + ":", names: l.unitList(added)}
	addresses := map[diff.Action][]string{}
	for _, u := range added {
		for _, c := range u.Changes {
			addresses[c.Action] = append(addresses[c.Action], c.Name)
		}
	}
	for _, action := range []diff.Action{diff.Create, diff.Import} {
		if len(addresses[action]) > 0 {
			entry.details = append(entry.details, string(action)+" "+l.list(sortedOnce(addresses[action])))
		}
	}
	return []diffEntry{entry}
}

func sortedOnce(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func (l diffLayout) sectionTitle(s diff.Section) (sign, title string) {
	switch {
	case s.Kind == diff.DataSource:
		return "~", "read"
	case s.Kind != diff.Resource || s.Action == diff.Update && l.IsOfEnvironments():
		return "~", string(s.Kind)
	case s.Action == diff.Destroy && l.IsOfEnvironments():
		return "-", "only in " + l.First + ":"
	case s.Action == diff.Create && l.IsOfEnvironments():
		return "+", "only in " + l.Second + ":"
	case s.Action == diff.Destroy || s.Action == diff.Forget:
		return "-", string(s.Action)
	case s.Action == diff.Create || s.Action == diff.Import:
		return "+", string(s.Action)
	}
	return "~", string(s.Action)
}

func (l diffLayout) sectionEntries(s diff.Section) (entries []diffEntry) {
	sign, title := l.sectionTitle(s)
	var names []string
	for i, g := range s.Groups {
		entry := diffEntry{sign: sign, title: title, units: l.unitList(g.Units), details: l.groupLines(g)}
		// What is created in the same units for the same cause, such as a new state, takes one entry.
		if s.Action == diff.Create && i > 0 && slices.Equal(g.Units, s.Groups[i-1].Units) && slices.Equal(entry.details, entries[len(entries)-1].details) {
			entries, names = entries[:len(entries)-1], slices.Concat(names, g.Names)
		} else {
			names = g.Names
		}
		if entry.names = l.list(names); entry.names == title {
			entry.names = ""
		}
		entries = append(entries, entry)
	}
	var folded []string
	for _, g := range s.Folded {
		folded = append(folded, g.Names...)
	}
	if len(folded) > 0 {
		entries = append(entries, diffEntry{sign: sign, title: title, names: l.list(sortedOnce(folded)) + "; --verbose lists all"})
	}
	return entries
}

func (l diffLayout) groupLines(g *diff.Group) (lines []string) {
	for _, v := range g.Variants {
		lines = append(lines, l.changeLines(v.Change)...)
		if origin := l.originOf(g, v); origin != "" {
			lines = append(lines, "  "+origin)
		}
	}
	if g.FoldedVariants > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, with other values", g.FoldedVariants))
	}
	if note := g.Variants[0].Note; note != "" {
		lines = append(lines, "note: "+note)
	}
	return lines
}

// originOf says for which part of a group some values hold, and which lines cause them.
func (l diffLayout) originOf(g *diff.Group, v *diff.Variant) string {
	var parts []string
	if len(g.Variants)+g.FoldedVariants > 1 && v.Action == diff.Update && len(g.Names) > 1 {
		parts = append(parts, "as in "+v.Name)
	}
	if len(v.Units) < len(g.Units) {
		parts = append(parts, "in "+l.unitList(v.Units))
	}
	places := make([]string, len(v.Causes))
	for i, c := range v.Causes {
		if places[i] = fmt.Sprintf("%s:%d", l.name(c.File), c.Line); c.IsDeleted {
			places[i] += " (deleted)"
		}
	}
	if len(places) > 0 {
		parts = append(parts, "from "+diag.List(places, l.most(shownCauses)))
	}
	return strings.Join(parts, ", ")
}
