package report

import (
	"tglint/internal/baseline"
	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/redact"
)

// jsonVersion changes only if a program written against the JSON would break.
const jsonVersion = 1

type jsonPosition struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

type jsonSpan struct {
	Message string       `json:"message,omitempty"`
	File    string       `json:"file"`
	Start   jsonPosition `json:"start"`
	End     jsonPosition `json:"end"`
}

type jsonFinding struct {
	Rule         string     `json:"rule"`
	Severity     string     `json:"severity"`
	Message      string     `json:"message"`
	Help         string     `json:"help"`
	Notes        []string   `json:"notes"`
	Fingerprint  string     `json:"fingerprint"`
	Units        []string   `json:"units"`
	Environments []string   `json:"environments"`
	Location     jsonSpan   `json:"location"`
	Related      []jsonSpan `json:"related"`
}

type jsonUndecided struct {
	Reason  diag.Reason `json:"reason"`
	Message string      `json:"message"`
	Units   []string    `json:"units"`
}

type jsonSummary struct {
	Units            int `json:"units"`
	Errors           int `json:"errors"`
	Warnings         int `json:"warnings"`
	Infos            int `json:"infos"`
	Undecided        int `json:"undecided"`
	Ignored          int `json:"ignored"`
	Baselined        int `json:"baselined"`
	InBase           int `json:"in_base"`
	Reads            int `json:"reads"`
	ReadsChecked     int `json:"reads_checked"`
	IncompleteStacks int `json:"incomplete_stacks"`
	Modules          int `json:"modules"`
	ModulesChecked   int `json:"modules_checked"`
}

type jsonReport struct {
	Version    int              `json:"version"`
	Findings   []jsonFinding    `json:"findings"`
	Undecided  []jsonUndecided  `json:"undecided"`
	Fixed      []baseline.Entry `json:"mended"`
	Weakened   []string         `json:"weakened,omitempty"`
	Summary    jsonSummary      `json:"summary"`
	Statistics *jsonStatistics  `json:"statistics,omitempty"`
}

// JSON writes the findings for programs.
func (p *Printer) JSON(r *lint.Result) {
	report := jsonReport{Version: jsonVersion, Findings: p.jsonFindings(r.Findings), Undecided: []jsonUndecided{}, Fixed: append([]baseline.Entry{}, r.StaleEntries...)}
	for _, u := range r.AllUndecided() {
		report.Undecided = append(report.Undecided, jsonUndecided{u.Reason, u.Message, p.names(u.Units)})
	}
	report.Weakened = r.Weakened
	coverage := r.Coverage()
	report.Summary = jsonSummary{
		Units: len(r.Units), Errors: r.Count(diag.Error), Warnings: r.Count(diag.Warning), Infos: r.Count(diag.Info),
		Undecided: len(report.Undecided), Ignored: r.Ignored, Baselined: r.Baselined, InBase: r.InBase,
		Reads: coverage.Reads, ReadsChecked: coverage.Checked, IncompleteStacks: coverage.IncompleteStacks,
		Modules: coverage.Modules, ModulesChecked: coverage.ModulesChecked,
	}
	if p.Counts {
		report.Statistics = jsonStatisticsOf(p.Session.Statistics(r))
	}
	writeJSON(p, report)
}

func (p *Printer) jsonFindings(findings []diag.Finding) []jsonFinding {
	list := make([]jsonFinding, len(findings))
	for i, f := range findings {
		notes := make([]string, len(f.Notes))
		for j, note := range f.Notes {
			notes[j] = redact.URLs(note)
		}
		list[i] = jsonFinding{
			Rule: f.Rule, Severity: f.Severity.String(), Message: redact.URLs(f.Message), Help: redact.URLs(f.Help), Notes: notes,
			Fingerprint: f.Fingerprint, Units: p.names(f.Units), Environments: append([]string{}, f.Environments...),
			Location: p.jsonSpan(f.At), Related: p.jsonSpans(f.Related),
		}
	}
	return list
}

func (p *Printer) jsonSpans(labels []diag.Label) []jsonSpan {
	spans := make([]jsonSpan, len(labels))
	for i, label := range labels {
		spans[i] = p.jsonSpan(label)
	}
	return spans
}

func (p *Printer) jsonSpan(label diag.Label) jsonSpan {
	at := label.Span
	return jsonSpan{redact.URLs(label.Message), p.Session.Name(at.Filename), jsonPosition{at.Start.Line, at.Start.Column}, jsonPosition{at.End.Line, at.End.Column}}
}
