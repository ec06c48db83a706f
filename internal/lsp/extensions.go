package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/report"
	"tglint/internal/simulate"
)

// tglint's own additions to the protocol.

type coverageParams struct {
	URI     string `json:"uri"`
	Reads   int    `json:"reads"`
	Checked int    `json:"checked"`
	// Remote counts the reads that a fetch would unblock.
	Remote int    `json:"remote"`
	Text   string `json:"text"`
	// Failed is set if nothing could be checked. Text then says why.
	Failed bool `json:"failed"`
}

func (s *server) publishCoverage(w *workspace) {
	if !s.client.wantsCoverage {
		return
	}
	params := coverageParams{URI: s.uriOf(w.dir)}
	if w.result == nil {
		params.Failed, params.Text = true, "checked nothing: "+w.cause().Error()
	} else {
		coverage := w.result.Coverage()
		params.Reads, params.Checked, params.Text = coverage.Reads, coverage.Checked, report.CoverageText(coverage)
		for _, obstacle := range coverage.Obstacles {
			if obstacle.Reason == diag.RemoteModule || obstacle.Reason == diag.RemoteStack {
				params.Remote += obstacle.Reads
			}
		}
	}
	_ = s.conn.Notify(context.Background(), "tglint/coverage", params)
}

type unitChoice struct {
	Name string `json:"name"`
	URI  string `json:"uri"`
}

// units lists those that tglint/explain can be asked about for a file.
func (s *server) units(params documentParams) ([]unitChoice, error) {
	_, readers, err := s.explainable(params)
	choices := make([]unitChoice, len(readers))
	for i, r := range readers {
		choices[i] = unitChoice{r.unit.Name, s.uriOf(r.unit.Dir)}
	}
	return choices, err
}

// explainable returns the units whose config a file is, or else those that read it. There is at least one.
func (s *server) explainable(params documentParams) (file, []reader, error) {
	f, isFile := s.fileOf(params.TextDocument.URI)
	if !isFile {
		return f, nil, errors.New("only a file on disk belongs to a unit")
	}
	s.refresh()
	w := s.workspaceOf(f)
	readers := s.readers(f)
	switch {
	case len(readers) > 0:
	case w == nil:
		return f, nil, errors.New("this copy belongs to no unit")
	case w.result == nil:
		return f, nil, w.whyNoResult()
	default:
		return f, nil, fmt.Errorf("%s belongs to no unit", w.session.Name(f.opened))
	}
	first := readers[0]
	isConfig := first.unit.Config == f.path || first.isConfiguredAt(f)
	return f, slices.DeleteFunc(readers, func(r reader) bool {
		return r != first && (!r.unit.IsDeployed() || isConfig && r.unit.Config != f.path)
	}), nil
}

type explainResult struct {
	Unit string `json:"unit"`
	Text string `json:"text"`
}

func (s *server) explain(params documentParams) (*explainResult, error) {
	f, readers, err := s.explainable(params)
	if err != nil {
		return nil, err
	}
	r, err := s.chosen(f, readers, params.Unit)
	if err != nil {
		return nil, err
	}
	session := r.workspace.session
	explanation, err := session.Explain(context.Background(), r.workspace.result, r.unit.Dir, simulate.Scenario{})
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	(&report.Printer{Out: &text, Session: session, Version: s.version}).ExplainPage(explanation)
	return &explainResult{r.unit.Name, text.String()}, nil
}

// chosen returns the unit at a URI. With no URI, it returns the file's own unit or its only one.
func (s *server) chosen(f file, readers []reader, uri string) (reader, error) {
	if uri == "" && (len(readers) == 1 || readers[0].isConfiguredAt(f)) {
		return readers[0], nil
	}
	var names []string
	for _, r := range readers {
		if s.uriOf(r.unit.Dir) == uri {
			return r, nil
		}
		names = append(names, r.unit.Name)
	}
	name := readers[0].workspace.session.Name(f.opened)
	if uri != "" {
		return reader{}, fmt.Errorf("%s no longer belongs to that unit", name)
	}
	return reader{}, fmt.Errorf("%s belongs to several units, so choose one: %s", name, diag.List(names, 5))
}
