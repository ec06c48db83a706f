package report

import (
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

const weakenedRoom = 3_000

func (p *Printer) weakenedMarkdown(r *lint.Result) {
	if len(r.Weakened) > 0 {
		p.printf("\n### The change weakens the settings\n\n")
		p.within(weakenedRoom, len(r.Weakened), "change", func(i int) string { return "- " + markdownProse(r.Weakened[i]) + "\n" })
	}
}
