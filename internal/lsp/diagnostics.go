package lsp

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/redact"
	"tglint/internal/source"
)

var severities = map[diag.Severity]int{diag.Error: 1, diag.Warning: 2, diag.Info: 3}

// finding is one that the editor shows, and the tree that it comes from.
type finding struct {
	diag.Finding
	workspace *workspace
	// result is nil for a mistake in the settings that keeps the tree from being checked.
	result *lint.Result
}

// publishAll brings the editor up to date, unless a newer edit cancels that.
func (s *server) publishAll(ctx context.Context) {
	stale := slices.DeleteFunc(s.trees(), func(w *workspace) bool { return !w.stale })
	if len(stale) == 0 && !s.owesDiagnostics {
		return
	}
	s.publishPreviews(ctx)
	for _, w := range stale {
		if w.current(ctx) == nil && ctx.Err() != nil {
			return
		}
	}
	for _, w := range stale {
		w.stale = false
		s.warnOfFault(w)
	}
	s.owesDiagnostics = false
	s.publish()
	for _, w := range stale {
		s.publishCoverage(w)
	}
	for _, doc := range s.documents {
		doc.noteIfParsable()
	}
}

func (s *server) findings() []finding {
	return s.findingsIn(func(w *workspace) *lint.Result { return w.result })
}

// findingsIn joins the findings in a result of each tree. What two of them find is listed once.
func (s *server) findingsIn(resultOf func(*workspace) *lint.Result) (all []finding) {
	type cause struct {
		rule, key, message string
		at                 diag.Span
	}
	isListed := map[cause]bool{}
	for _, w := range s.trees() {
		result := resultOf(w)
		for _, f := range s.findingsOf(w, result) {
			if c := (cause{f.Rule, f.Key, f.Message, f.At.Span}); !isListed[c] {
				all, isListed[c] = append(all, finding{f, w, result}), true
			}
		}
	}
	return all
}

func (s *server) findingsOf(w *workspace, result *lint.Result) []diag.Finding {
	findings := s.setupFindings(w)
	if result == nil {
		return findings
	}
	for _, crash := range result.Crashes {
		s.complain(bugPrefix + crash)
	}
	isOwn := func(dir string) bool { return !s.isInInnerTree(w, dir) }
	for _, f := range result.Findings {
		if slices.ContainsFunc(f.Units, isOwn) {
			findings = append(findings, f)
		}
	}
	return findings
}

// publish sends the diagnostics of the URIs whose findings have changed.
func (s *server) publish() {
	byURI, open := map[string][]finding{}, map[string]*document{}
	for uri := range s.published {
		byURI[uri] = nil
	}
	for _, doc := range s.documents {
		byURI[doc.uri], open[doc.uri] = nil, doc
	}
	all, byFile := s.findings(), map[string][]finding{}
	for _, f := range all {
		byFile[f.At.Span.Filename] = append(byFile[f.At.Span.Filename], f)
	}
	for path := range s.buffers {
		if isModuleCode(path) {
			byFile[path] = s.inModuleFile(path, byFile[path], all)
		}
	}
	for path, findings := range byFile {
		for _, uri := range s.urisOf(path) {
			byURI[uri] = findings
		}
	}
	// The edited documents go last, so that their diagnostics tell a client that the rest is up to date.
	uris := slices.Sorted(maps.Keys(byURI))
	slices.SortStableFunc(uris, func(a, b string) int { return open[a].owedVersion() - open[b].owedVersion() })
	for _, uri := range uris {
		s.publishFile(uri, open[uri], byURI[uri])
	}
}

func (d *document) owedVersion() int {
	if d == nil || !d.owed {
		return -1
	}
	return d.version
}

// publishFile is given a nil document for a file that is not open.
func (s *server) publishFile(uri string, doc *document, findings []finding) {
	digest := digestOf(findings)
	if digest == s.published[uri] && (doc == nil || !doc.owed) {
		return
	}
	params := publishParams{URI: uri, Diagnostics: []diagnostic{}}
	for _, f := range findings {
		params.Diagnostics = append(params.Diagnostics, s.diagnostic(f))
	}
	if doc != nil {
		params.Version, doc.owed = new(doc.version), false
	}
	if s.published[uri] = digest; digest == "" {
		delete(s.published, uri)
	}
	_ = s.conn.Notify(context.Background(), "textDocument/publishDiagnostics", params)
}

func digestOf(findings []finding) string {
	var digest strings.Builder
	for _, f := range findings {
		fmt.Fprint(&digest, f.Rule, f.Severity, f.Message, f.Help, f.Notes, f.Environments, f.Units)
		for _, label := range f.Labels() {
			fmt.Fprint(&digest, label.Message, label.Span.Filename, label.Span.Start, label.Span.End)
		}
	}
	return digest.String()
}

func (s *server) diagnostic(f finding) diagnostic {
	d := diagnostic{Severity: severities[f.Severity], Code: f.Rule, Source: "tglint", Message: redact.URLs(f.Message)}
	if f.workspace.session == nil {
		line := f.At.Span.Start.Line - 1
		d.Range = textRange{position{line, 0}, position{line + 1, 0}}
		return d
	}
	d.Range = s.locate(f.workspace, f.At.Span).Range
	for _, note := range f.Notes {
		d.Message += "\nnote: " + redact.URLs(note)
	}
	if len(f.Environments) > 0 {
		d.Message += "\nnote: holds in " + strings.Join(f.Environments, ", ")
	}
	if names := f.otherUnits(); len(names) > 0 {
		d.Message += "\nnote: affects " + diag.List(names, 5)
	}
	if f.Help != "" {
		d.Message += "\nhelp: " + redact.URLs(f.Help)
	}
	for _, label := range f.Related {
		// No editor can open a file that exists only in git's objects.
		if !source.InRevision(label.Span.Filename) {
			d.Related = append(d.Related, relatedInformation{s.locate(f.workspace, label.Span), redact.URLs(label.Message)})
		}
	}
	return d
}

// otherUnits names the affected units, unless the finding is in the folder of its only one.
func (f finding) otherUnits() (names []string) {
	path := f.At.Span.Filename
	if len(f.Units) == 1 && filepath.Dir(path) == f.Units[0] {
		return nil
	}
	for _, dir := range f.Units {
		names = append(names, f.workspace.session.Name(dir))
	}
	return names
}
