package report

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/source"
)

var (
	githubLevels   = map[diag.Severity]string{diag.Error: "error", diag.Warning: "warning", diag.Info: "notice"}
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub writes workflow commands, which GitHub shows as annotations.
func (p *Printer) GitHub(r *lint.Result) {
	for _, f := range r.Findings {
		at := f.At.Span
		position := fmt.Sprintf("line=%d,endLine=%d", at.Start.Line, at.End.Line)
		if at.Start.Line == at.End.Line {
			position += fmt.Sprintf(",col=%d,endColumn=%d", at.Start.Column, at.End.Column)
		}
		// GitHub keeps ten annotations of a level, and its log shows only the message. So that names the place too.
		headline := fmt.Sprintf("%s:%d:%d: %s [%s]", p.inRepository(at), at.Start.Line, at.Start.Column, f.Message, f.Rule)
		message := strings.Join(append([]string{Plain(headline)}, p.details(f)...), "\n")
		p.printf("::%s file=%s,%s,title=%s::%s\n", githubLevels[f.Severity], githubProperty.Replace(Plain(p.inRepository(at))), position, f.Rule, githubMessage.Replace(message))
	}
	coverage := r.Coverage()
	p.printf("::%s title=tglint coverage::%s\n", githubLevels[coverageSeverity(coverage)], githubMessage.Replace(Plain(CoverageText(coverage))))
}

// inRepository names a file as a forge does, whichever directory tglint runs in.
func (p *Printer) inRepository(at diag.Span) string {
	return source.Relative(p.Session.Root(), at.Filename)
}
