// Package report writes results in each of tglint's formats.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/redact"
)

// Printer writes to one output. It keeps no error: the caller's buffered writer does.
type Printer struct {
	Out     io.Writer
	Session *lint.Session
	Color   bool
	// Verbose folds nothing, and lists what is undecided and every unit of a finding.
	Verbose bool
	// IsNarrowed is set if the user asked for some rules by name, and so wants each of their findings.
	IsNarrowed bool
	// Counts has text give statistics in place of the findings, and JSON beside them.
	Counts bool
	// Again, if set, tells how to repeat the run with more flags.
	Again func(flags ...string) string
	// Shows, if set, picks the findings that the text and short formats print.
	Shows func(diag.Finding) bool
	// SuggestsDiff points to --diff where a finding may have a fix.
	SuggestsDiff bool
	// Version is tglint's own.
	Version string
	// Warn, if set, is told what a format had to leave out.
	Warn func(format string, args ...any)

	// shown holds the files whose lines have been asked for, with their credentials masked.
	shown map[string][]byte
}

// Formats maps the name of each format for findings to its writer.
var Formats = map[string]func(*Printer, *lint.Result){
	"text":     (*Printer).Text,
	"short":    (*Printer).Short,
	"json":     (*Printer).JSON,
	"sarif":    (*Printer).SARIF,
	"github":   (*Printer).GitHub,
	"gitlab":   (*Printer).GitLab,
	"junit":    (*Printer).JUnit,
	"markdown": (*Printer).Markdown,
}

func (p *Printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p.Out, format, args...) }

func writeJSON[T any](p *Printer, document T) {
	encoder := json.NewEncoder(p.Out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(document)
}

func (p *Printer) names(dirs []string) []string {
	names := make([]string, len(dirs))
	for i, dir := range dirs {
		names[i] = p.Session.Name(dir)
	}
	return names
}

func (p *Printer) place(at diag.Span) string {
	return fmt.Sprintf("%s:%d:%d", p.Session.Name(at.Filename), at.Start.Line, at.Start.Column)
}

// Plain is how every format prints text from the user's files.
func Plain(text string) string { return redact.Printable(text) }

// details is a finding's text beyond its message, for the formats that have one field for it.
func (p *Printer) details(f diag.Finding) []string {
	var lines []string
	for _, label := range f.Labels() {
		if label.Message != "" {
			lines = append(lines, p.place(label.Span)+": "+label.Message)
		}
	}
	for _, note := range p.notes(f) {
		lines = append(lines, "note: "+note)
	}
	if f.Help != "" {
		lines = append(lines, "help: "+f.Help)
	}
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	return lines
}

// notes adds the affected units, where the finding's file does not tell them.
func (p *Printer) notes(f diag.Finding) []string {
	most := 5
	if p.Verbose {
		most = len(f.Units)
	}
	if len(f.Environments) > 0 {
		f.Notes = append(slices.Clip(f.Notes), "holds in "+diag.Count(len(f.Environments), "environment")+": "+strings.Join(f.Environments, ", "))
	}
	units := p.names(f.Units)
	if len(units) == 1 && (strings.HasPrefix(p.Session.Name(f.At.Span.Filename), units[0]+"/") || slices.Contains(strings.Fields(f.Message), units[0])) {
		return f.Notes
	}
	return append(slices.Clip(f.Notes), fmt.Sprintf("affects %s: %s", diag.Count(len(units), "unit"), diag.List(units, most)))
}
