package rules

import "tglint/internal/diag"

// bringHome moves the findings in remote files to the user's own lines, and lowers those about a config that may be the wrong one.
func (p *pass) bringHome() {
	for i := range p.findings {
		f := &p.findings[i]
		if line, isRemote := p.OwnLineFor(f); isRemote {
			f.At, f.Related = label{Span: line, Message: "brings in the remote file that this is about"}, f.Labels()
			f.SuggestedFix = nil
		}
		isError := f.Severity == diag.Error || f.Severity == diag.Off && p.rule.severity == diag.Error
		if u := p.Unit(f.Units[0]); isError && u != nil {
			unless(f, u.Assumption)
		}
	}
}
