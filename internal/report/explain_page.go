package report

import (
	"strings"

	"tglint/internal/lint"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// pageValueWidth keeps a line within a window of 1,366 pixels that has a side bar.
const pageValueWidth = 80

// ExplainPage writes a prediction for an editor. Each input has a paragraph, since a table of them is wider than a window.
// Nothing is folded, since there is no flag to give.
func (p *Printer) ExplainPage(e *lint.Explanation) {
	p.Verbose = true
	p.explainHeading(e)
	inputs, _ := p.arrange(e)
	if len(inputs) == 0 {
		p.printf("No inputs are known.\n\n")
	}
	for _, input := range inputs {
		p.printf("%s\n", Plain(input.Name))
		first, second := Plain(Outcome(input.First, pageValueWidth)), Plain(Outcome(input.Second, pageValueWidth))
		if simulate.IsSame(input.First, input.Second) {
			p.printf("  value         %s\n", first)
		} else {
			p.printf("  first apply   %s\n  second apply  %s\n", first, second)
		}
		row := p.inputRow(input)
		p.printf("  from          %s\n\n", Plain(row[len(row)-1].text))
	}
	for _, t := range e.TooEarly {
		first, second := onEachApply(t)
		p.printf("%s, in the module\n  first apply   %s\n  second apply  %s\n", Plain(earlyName(t)), first, second)
		p.printf("  from          %s <- %s\n\n", Plain(lineOf(p.Session, t.Span)), Plain(strings.Join(t.AwaitedNames(), ", ")))
	}
	for _, remark := range e.Remarks() {
		p.printf("%s\n\n", Plain(source.Shorten(p.Session.Root(), remark)))
	}
	for _, f := range e.Findings {
		p.finding(f)
	}
}
