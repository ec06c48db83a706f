package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"tglint/internal/diag"
)

const (
	// maxUnfolded is how many warnings or infos of one rule are still a few.
	maxUnfolded = 5
	// screenLines is what a screen of 50 lines holds above the summary.
	screenLines = 43
	// leastLines is the room below which it is no use to make the warnings fit beside the errors.
	leastLines = 7
)

// group is the warnings, or the infos, of one rule. Its first finding is the example.
type group struct {
	findings []diag.Finding
	// listsRest gives each other finding one line. omitsSource leaves the source lines out of the example.
	listsRest, omitsSource bool
}

func (g *group) isFolded() bool { return len(g.findings) > maxUnfolded }

// oneScreen writes every error, and then the other findings, of which many alike fold into one.
func (p *Printer) oneScreen(findings []diag.Finding) {
	slices.SortStableFunc(findings, func(a, b diag.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	errors, groups := groupAlike(findings)
	if p.Verbose || p.IsNarrowed || !slices.ContainsFunc(groups, (*group).isFolded) {
		p.findings(findings)
		return
	}
	room := screenLines - p.height(func(p *Printer) { p.findings(errors[:min(len(errors), screenLines)]) })
	if room < leastLines {
		room = screenLines
	}
	p.shorten(groups, room)
	p.findings(errors)
	for _, g := range groups {
		p.group(g)
	}
}

// groupAlike takes findings with the worst first. Of one severity, the rarer rule comes first, as it is the likelier slip.
func groupAlike(findings []diag.Finding) (errors []diag.Finding, groups []*group) {
	for _, f := range findings {
		i := slices.IndexFunc(groups, func(g *group) bool { return g.findings[0].Rule == f.Rule && g.findings[0].Severity == f.Severity })
		switch {
		case f.Severity == diag.Error:
			errors = append(errors, f)
		case i < 0:
			groups = append(groups, &group{findings: []diag.Finding{f}})
		default:
			groups[i].findings = append(groups[i].findings, f)
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.findings[0].Severity, a.findings[0].Severity), len(a.findings)-len(b.findings))
	})
	return errors, groups
}

// shorten gives up detail, from the last group to the first, until all fit. It hides no finding.
func (p *Printer) shorten(groups []*group, room int) {
	heightOf := func(g *group) int { return p.height(func(p *Printer) { p.group(g) }) }
	for _, g := range groups {
		room -= heightOf(g)
	}
	for _, step := range []func(*group){func(g *group) { g.listsRest = true }, func(g *group) { g.omitsSource = true }} {
		for _, g := range slices.Backward(groups) {
			if room >= 0 {
				return
			}
			room += heightOf(g)
			step(g)
			room -= heightOf(g)
		}
	}
}

// height counts the lines that something would take.
func (p *Printer) height(write func(*Printer)) int {
	var out bytes.Buffer
	if p.shown == nil {
		p.shown = map[string][]byte{} // The trial fills it for the real output too.
	}
	trial := *p
	trial.Out = &out
	write(&trial)
	return bytes.Count(out.Bytes(), []byte("\n"))
}

func (p *Printer) group(g *group) {
	if !g.isFolded() && !g.listsRest {
		p.findings(g.findings)
		return
	}
	if g.omitsSource {
		p.findingWithoutSource(g.findings[0])
	} else {
		p.findingWithSource(g.findings[0])
	}
	if g.isFolded() {
		p.folded(g.findings)
	} else {
		for _, f := range g.findings[1:] {
			p.shortLine(f)
		}
	}
	p.printf("\n")
}

// folded stands in for all but the first of some findings.
func (p *Printer) folded(findings []diag.Finding) {
	example, fixable := findings[0], 0
	for _, f := range findings {
		if f.SuggestedFix != nil {
			fixable++
		}
	}
	count := fmt.Sprintf("... and %d more like it: %s of %s in all", len(findings)-1, diag.Count(len(findings), example.Severity.String()), example.Rule)
	p.printf("%s\n", p.paint(severityStyles[example.Severity], count))
	if p.Again == nil {
		return
	}
	p.printf("    To list them, %s\n", Plain(p.Again("--only", example.Rule, "--format", "short")))
	if which := "them"; fixable > 0 && p.SuggestsDiff {
		if fixable < len(findings) {
			which = fmt.Sprintf("%d of them", fixable)
		}
		p.printf("    To fix %s, %s\n", which, Plain(p.Again("--only", example.Rule, "--fix")))
	}
}
