package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/redact"
	"tglint/internal/source"
)

var severities = map[diag.Severity]int{diag.Error: 1, diag.Warning: 2, diag.Info: 3}

func (s *server) publishAll(ctx context.Context) {
	for _, w := range s.workspaces {
		if w.stale && (w.current(ctx) != nil || ctx.Err() == nil) {
			w.stale = false
			s.publish(w)
			s.publishCoverage(w)
		}
	}
}

// publish sends the diagnostics of the files whose findings have changed.
func (s *server) publish(w *workspace) {
	byFile := map[string][]diag.Finding{}
	for _, f := range s.findings(w) {
		byFile[f.At.Span.Filename] = append(byFile[f.At.Span.Filename], f)
	}
	for path := range w.published {
		byFile[path] = append(byFile[path], nil...)
	}
	for path, doc := range s.documents {
		if doc.owed && doc.workspace == w {
			byFile[path] = append(byFile[path], nil...)
		}
	}
	// The edited documents go last, so that their diagnostics tell a client that the rest is up to date.
	paths := slices.Sorted(maps.Keys(byFile))
	slices.SortStableFunc(paths, func(a, b string) int { return s.documents[a].owedVersion() - s.documents[b].owedVersion() })
	for _, path := range paths {
		doc, digest := s.documents[path], digestOf(byFile[path])
		if digest == w.published[path] && (doc == nil || !doc.owed) {
			continue
		}
		params := publishParams{URI: s.uriOf(path), Diagnostics: []diagnostic{}}
		for _, f := range byFile[path] {
			params.Diagnostics = append(params.Diagnostics, s.diagnostic(w, f))
		}
		if doc != nil {
			params.Version, doc.owed = new(doc.version), false
		}
		if w.published[path] = digest; digest == "" {
			delete(w.published, path)
		}
		_ = s.conn.Notify(context.Background(), "textDocument/publishDiagnostics", params)
	}
}

func (s *server) findings(w *workspace) []diag.Finding {
	if w.result == nil {
		return s.setupFindings(w)
	}
	for _, crash := range w.result.Crashes {
		s.complain("this is a bug in tglint, please report it: " + crash)
	}
	return append(s.setupFindings(w), w.result.Findings...)
}

func digestOf(findings []diag.Finding) string {
	var digest strings.Builder
	for _, f := range findings {
		fmt.Fprint(&digest, f.Rule, f.Severity, f.Message, f.Help, f.Notes, f.Environments, len(f.Units))
		for _, label := range f.Labels() {
			fmt.Fprint(&digest, label.Message, label.Span.Filename, label.Span.Start, label.Span.End)
		}
	}
	return digest.String()
}

func (s *server) diagnostic(w *workspace, f diag.Finding) diagnostic {
	d := diagnostic{Severity: severities[f.Severity], Code: f.Rule, Source: "tglint", Message: redact.URLs(f.Message)}
	if w.session == nil {
		line := f.At.Span.Start.Line - 1
		d.Range = textRange{position{line, 0}, position{line + 1, 0}}
		return d
	}
	d.Range = s.locate(w, f.At.Span).Range
	for _, note := range f.Notes {
		d.Message += "\nnote: " + redact.URLs(note)
	}
	if len(f.Environments) > 0 {
		d.Message += "\nnote: holds in " + strings.Join(f.Environments, ", ")
	}
	if len(f.Units) > 1 {
		d.Message += "\nnote: affects " + diag.Count(len(f.Units), "unit")
	}
	if f.Help != "" {
		d.Message += "\nhelp: " + redact.URLs(f.Help)
	}
	for _, label := range f.Related {
		// No editor can open a file that exists only in git's objects.
		if !source.InRevision(label.Span.Filename) {
			d.Related = append(d.Related, relatedInformation{s.locate(w, label.Span), redact.URLs(label.Message)})
		}
	}
	return d
}
