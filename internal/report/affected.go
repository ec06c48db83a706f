package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
)

// AffectedFormats maps the name of each format for the affected units to its writer.
var AffectedFormats = map[string]func(*Printer, lint.Affected){
	"text":     (*Printer).affectedText,
	"json":     (*Printer).affectedJSON,
	"matrix":   (*Printer).affectedMatrix,
	"markdown": (*Printer).affectedMarkdown,
}

const (
	// shownReasons is how many reasons a unit gets in the formats for people.
	shownReasons = 3
	// matrixJobs is the most that GitHub makes of one matrix.
	matrixJobs = 256
)

type affectedUnit struct {
	Path    string   `json:"path"`
	Group   int      `json:"group"`
	Reasons []string `json:"reasons,omitempty"`
}

type affectedDocument struct {
	Version int            `json:"version"`
	Units   []affectedUnit `json:"units"`
	Removed []string       `json:"removed"`
}

func (p *Printer) affectedJSON(a lint.Affected) {
	document := affectedDocument{Version: jsonVersion, Units: []affectedUnit{}, Removed: p.names(a.Removed)}
	for _, u := range a.Units {
		document.Units = append(document.Units, affectedUnit{p.Session.Name(u.Dir), u.Group, u.Reasons})
	}
	writeJSON(p, document)
}

// affectedMatrix writes one line, as a step's output must be.
func (p *Printer) affectedMatrix(a lint.Affected) {
	jobs := []affectedUnit{}
	for _, u := range a.Units {
		if !u.IsExcluded {
			jobs = append(jobs, affectedUnit{Path: p.Session.Name(u.Dir), Group: u.Group})
		}
	}
	if len(jobs) > matrixJobs && p.Warn != nil {
		p.Warn("tglint: the matrix has %d jobs, and GitHub takes %d: split it by group or by directory", len(jobs), matrixJobs)
	}
	_ = json.NewEncoder(p.Out).Encode(map[string][]affectedUnit{"include": jobs})
}

func (p *Printer) affectedText(a lint.Affected) {
	for i, u := range a.Units {
		if i == 0 || u.Group != a.Units[i-1].Group {
			p.printf("%s\n", p.paint(bold, fmt.Sprintf("Group %d", u.Group)))
		}
		p.printf("  %s %s\n", Plain(p.Session.Name(u.Dir)), p.paint(dim, "("+p.reasonsOf(u)+")"))
	}
	if len(a.Removed) > 0 {
		p.printf("%s\n", p.paint(bold, "Removed"))
	}
	for _, name := range p.names(a.Removed) {
		p.printf("  %s\n", Plain(name))
	}
	p.printf("%s\n", affectedCounts(a))
}

func (p *Printer) reasonsOf(u lint.AffectedUnit) string {
	if p.Verbose || len(u.Reasons) <= shownReasons+1 {
		return strings.Join(u.Reasons, "; ")
	}
	// The last one may say that the unit is excluded, or on a cycle.
	last := len(u.Reasons) - 1
	return fmt.Sprintf("%s; %s; and %d more", strings.Join(u.Reasons[:shownReasons-1], "; "), u.Reasons[last], len(u.Reasons)-shownReasons)
}

func affectedCounts(a lint.Affected) string {
	text := "No unit is affected"
	if n := len(a.Units); n > 0 {
		text = fmt.Sprintf("%s affected, in %s", diag.Count(n, "unit"), diag.Count(a.Units[n-1].Group, "group"))
	}
	if len(a.Removed) > 0 {
		text += fmt.Sprintf("; %d removed", len(a.Removed))
	}
	return text + "."
}
