package report

import (
	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
			End   int `json:"end"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabSeverities = map[diag.Severity]string{diag.Error: "major", diag.Warning: "minor", diag.Info: "info"}

// GitLab writes a code quality report.
func (p *Printer) GitLab(r *lint.Result) {
	issues := make([]gitlabIssue, len(r.Findings))
	for i, f := range r.Findings {
		issues[i] = gitlabIssue{Description: Plain(messageOf(f)), CheckName: f.Rule, Fingerprint: f.Fingerprint, Severity: gitlabSeverities[f.Severity]}
		location := &issues[i].Location
		location.Path, location.Lines.Begin, location.Lines.End = p.inRepository(f.At.Span), f.At.Span.Start.Line, f.At.Span.End.Line
	}
	// The report has no place but an issue for it, so full coverage goes to the job's log alone.
	coverage := r.Coverage()
	if !coverage.Reaches(100) {
		issue := gitlabIssue{Description: "tglint " + Plain(CoverageText(coverage)), CheckName: "coverage", Fingerprint: "tglint-coverage"}
		issue.Severity, issue.Location.Path = gitlabSeverities[coverageSeverity(coverage)], settings.FileName
		issue.Location.Lines.Begin, issue.Location.Lines.End = 1, 1
		issues = append(issues, issue)
	}
	if p.Warn != nil {
		p.Warn("Coverage: %s.", CoverageText(coverage))
	}
	writeJSON(p, issues)
}
