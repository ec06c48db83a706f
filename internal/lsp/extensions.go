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
}

func (s *server) publishCoverage(w *workspace) {
	if !s.client.wantsCoverage {
		return
	}
	params := coverageParams{URI: s.uriOf(w.dir)}
	if w.result == nil {
		params.Text = "checked nothing: " + w.whyNoResult().Error()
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

type explainResult struct {
	Unit string `json:"unit"`
	Text string `json:"text"`
}

func (s *server) explain(params documentParams) (*explainResult, error) {
	path, isFile := s.pathOf(params.TextDocument.URI)
	if !isFile {
		return nil, errors.New("only a file on disk belongs to a unit")
	}
	s.refresh()
	w, ctx := s.workspaceFor(path), context.Background()
	if w.current(ctx) == nil {
		return nil, w.whyNoResult()
	}
	unit, err := w.unitOf(path)
	if err != nil {
		return nil, err
	}
	explanation, err := w.session.Explain(ctx, w.result, unit.Dir, simulate.Scenario{})
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	report.ExplainFormats["text"](&report.Printer{Out: &text, Session: w.session, Version: s.version}, explanation)
	return &explainResult{unit.Name, text.String()}, nil
}

// unitOf returns the unit whose config a file is, or else the only one that reads it.
func (w *workspace) unitOf(path string) (*simulate.Unit, error) {
	readers := w.readers(path)
	deployed := slices.DeleteFunc(slices.Clone(readers), func(u *simulate.Unit) bool { return !u.IsDeployed() })
	switch {
	case len(readers) == 0:
		return nil, fmt.Errorf("%s belongs to no unit", w.session.Name(path))
	case len(deployed) <= 1 || readers[0].Config == path && deployed[1].Config != path:
		return readers[0], nil
	}
	names := make([]string, len(deployed))
	for i, u := range deployed {
		names[i] = u.Name
	}
	return nil, fmt.Errorf("%s belongs to several units, so open the config of one: %s", w.session.Name(path), diag.List(names, 5))
}
