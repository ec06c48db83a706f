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

// reasons puts into words why something is undecided.
var reasons = map[diag.Reason]string{
	diag.RemoteModule:     "a remote module",
	diag.UnreadableModule: "a module that cannot be read in full",
	diag.RemoteStack:      "units from a remote source",
	diag.UnsetEnv:         "an unset variable",
	diag.MissingFile:      "a missing or unreadable file",
	diag.OutsideFile:      "a file outside the repository",
	diag.CloudLookup:      "a value that needs credentials",
	diag.Command:          "a command whose output is not known",
	diag.RuntimeValue:     "a value that exists only during a run",
	diag.UnknownFunction:  "a function that tglint does not know",
	diag.UnknownPath:      "a path to another unit that cannot be followed",
	diag.Environment:      "an expression that fails in this environment",
	diag.Template:         "a config that is a template",
	diag.LargeValue:       "a file, script or value past one of tglint's limits",
	diag.Check:            "a check that cannot be decided",
}

// Summary writes the counts, and what was not checked.
func (p *Printer) Summary(r *lint.Result) {
	undecided := r.AllUndecided()
	p.Weakened(r)
	if len(r.Units)+len(r.Findings)+len(undecided) == 0 {
		return
	}
	var counts, hidden []string
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Info} {
		if n := r.Count(severity); n > 0 {
			counts = append(counts, p.paint(severityStyles[severity], diag.Count(n, severity.String())))
		}
	}
	if r.Ignored > 0 {
		hidden = append(hidden, fmt.Sprintf("%d ignored", r.Ignored))
	}
	if r.Baselined > 0 {
		hidden = append(hidden, fmt.Sprintf("%d in the baseline", r.Baselined))
	}
	if r.InBase > 0 {
		hidden = append(hidden, fmt.Sprintf("%d in the base", r.InBase))
	}
	coverage := r.Coverage()
	verdict := p.paint(green, "No findings")
	if coverage.IsNil() {
		verdict = p.paint(yellow, "No output read could be checked")
	}
	p.printf("%s in %s", cmp.Or(strings.Join(counts, ", "), verdict), diag.Count(len(r.Units), "unit"))
	if len(hidden) > 0 {
		p.printf(" (%s)", strings.Join(hidden, ", "))
	}
	p.printf(".\nCoverage: %s.\n", checkedText(coverage))
	for _, gap := range notChecked(coverage, undecided) {
		p.printf("Not checked: %s.\n", Plain(gap))
	}
	if p.Verbose {
		p.releases(r)
	}
	p.undecided(undecided)
	p.Branches(r)
	p.Fixed(r)
}

func (p *Printer) undecided(all []diag.Undecided) {
	if len(all) == 0 {
		return
	}
	if !p.Verbose {
		p.printf("%s\n", p.paint(dim, "--verbose names the units and the causes."))
		return
	}
	byReason := map[diag.Reason]map[string]bool{}
	for _, u := range all {
		if byReason[u.Reason] == nil {
			byReason[u.Reason] = map[string]bool{}
		}
		for _, dir := range u.Units {
			byReason[u.Reason][dir] = true
		}
	}
	p.printf("Undecided:\n")
	mostFirst := func(a, b diag.Reason) int { return cmp.Or(len(byReason[b])-len(byReason[a]), cmp.Compare(a, b)) }
	for _, reason := range slices.SortedFunc(maps.Keys(byReason), mostFirst) {
		p.printf("  %s with %s\n", diag.Count(len(byReason[reason]), "unit"), reasons[reason])
		for _, u := range all {
			if u.Reason == reason {
				p.printf("    %s\n", Plain(fmt.Sprintf("%s (%s)", u.Message, diag.List(p.names(u.Units), 3))))
			}
		}
	}
}

// Fixed lists the baseline's entries that are no longer found.
func (p *Printer) Fixed(r *lint.Result) {
	if len(r.StaleEntries) == 0 {
		return
	}
	p.printf("%s fixed; --write-baseline drops them from the baseline:\n", diag.Count(len(r.StaleEntries), "old finding"))
	for _, entry := range r.StaleEntries {
		p.printf("  %s\n", Plain(strings.TrimSpace(fmt.Sprintf("%s: %s in %s %s", entry.Unit, entry.Rule, entry.File, entry.Key))))
	}
}
