package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
)

// Text writes the findings with their source lines, the worst first, then a summary. A run that selects no unit is silent.
func (p *Printer) Text(r *lint.Result) {
	findings := p.picked(r)
	if p.Counts {
		p.Statistics(r)
	} else {
		p.oneScreen(findings)
	}
	p.Summary(r)
	if p.SuggestsDiff && slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.SuggestedFix != nil }) {
		p.printf("%s\n", p.paint(dim, "--diff shows what --fix would change."))
	}
	if !p.IsNarrowed {
		p.suggestExclude(r)
	}
}

func (p *Printer) picked(r *lint.Result) []diag.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f diag.Finding) bool { return p.Shows != nil && !p.Shows(f) })
}

// Short writes a line for each finding.
func (p *Printer) Short(r *lint.Result) {
	for _, f := range p.picked(r) {
		p.shortLine(f)
	}
}

func (p *Printer) shortLine(f diag.Finding) {
	p.printf("%s: %s: %s\n", p.paint(bold, p.place(f.At.Span)), p.heading(f), Plain(messageOf(f)))
}

// messageOf adds the environments, for the formats that have no room for notes.
func messageOf(f diag.Finding) string {
	if len(f.Environments) == 0 {
		return f.Message
	}
	return fmt.Sprintf("%s (in %s)", f.Message, strings.Join(f.Environments, ", "))
}

func (p *Printer) heading(f diag.Finding) string {
	return p.paint(severityStyles[f.Severity], fmt.Sprintf("%s[%s]", f.Severity, f.Rule))
}

func (p *Printer) findings(findings []diag.Finding) {
	for _, f := range findings {
		p.finding(f)
	}
}

func (p *Printer) finding(f diag.Finding) {
	p.findingWithSource(f)
	p.printf("\n")
}

func (p *Printer) findingWithoutSource(f diag.Finding) {
	p.printf("%s: %s\n", p.heading(f), p.paint(bold, f.Message))
	p.printf("  %s %s\n", p.paint(blue, "-->"), Plain(p.place(f.At.Span)))
	p.advice(f, "  ")
}

func (p *Printer) findingWithSource(f diag.Finding) {
	p.printf("%s: %s\n", p.heading(f), p.paint(bold, f.Message))
	labels := f.Labels()
	var files []string
	lastLine := 0
	for _, label := range labels {
		if lastLine = max(lastLine, label.Span.Start.Line); !slices.Contains(files, label.Span.Filename) {
			files = append(files, label.Span.Filename)
		}
	}
	margin := strings.Repeat(" ", len(fmt.Sprint(lastLine)))
	for i, file := range files {
		inFile := slices.DeleteFunc(slices.Clone(labels), func(l diag.Label) bool { return l.Span.Filename != file })
		arrow := "-->"
		if i > 0 {
			arrow = ":::"
		}
		p.printf("%s%s %s\n", margin, p.paint(blue, arrow), Plain(p.place(inFile[0].Span)))
		slices.SortStableFunc(inFile, func(a, b diag.Label) int { return cmp.Compare(a.Span.Start.Line, b.Span.Start.Line) })
		p.snippet(f, inFile, margin)
	}
	p.advice(f, margin)
}

func (p *Printer) advice(f diag.Finding, margin string) {
	for _, note := range p.notes(f) {
		p.printf("%s %s %s: %s\n", margin, p.paint(blue, "="), p.paint(bold, "note"), Plain(note))
	}
	if f.Help != "" {
		p.printf("%s %s %s: %s\n", margin, p.paint(blue, "="), p.paint(bold, "help"), Plain(f.Help))
	}
}
