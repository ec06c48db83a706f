package report

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/lint"
)

// Weakened names what the change lowers in the settings, which would otherwise only show as fewer findings.
func (p *Printer) Weakened(r *lint.Result) {
	if len(r.Weakened) > 0 {
		p.printf("%s\n", p.paint(yellow, "The change weakens the settings:"))
	}
	for _, change := range r.Weakened {
		p.printf("  %s\n", Plain(change))
	}
}

// undecidedChecks keeps "No findings" from reading as if every unit had passed.
func (p *Printer) undecidedChecks(all []diag.Undecided) {
	if text := undecidedChecksText(all); text != "" {
		p.printf("%s\n", text)
	}
}

func undecidedChecksText(all []diag.Undecided) string {
	var units []string
	for _, u := range all {
		if u.Reason == diag.Check {
			units = append(units, u.Units...)
		}
	}
	if len(units) == 0 {
		return ""
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(units)))
	return fmt.Sprintf("Checks: %s undecided, in %s.", diag.Count(len(units), "condition"), diag.Count(len(distinct), "unit"))
}

const weakenedRoom = 3_000

func (p *Printer) checksMarkdown(r *lint.Result) {
	if text := undecidedChecksText(r.AllUndecided()); text != "" {
		p.printf("\n%s\n", text)
	}
	if len(r.Weakened) > 0 {
		p.printf("\n### The change weakens the settings\n\n")
		p.within(weakenedRoom, len(r.Weakened), "change", func(i int) string { return "- " + markdownProse(r.Weakened[i]) + "\n" })
	}
}
