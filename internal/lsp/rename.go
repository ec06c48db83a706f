package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/refs"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/parser"
)

// names returns the index for the latest edit, or nil if there can be none.
func (w *workspace) names() *refs.Index {
	result := w.current(context.Background())
	if result == nil {
		return nil
	}
	if w.indexed != result {
		var simulations []*simulate.Result
		for _, part := range result.ByEnvironment() {
			simulations = append(simulations, part.Simulation)
		}
		w.index, w.indexed = refs.Build(simulations, w.session.Name), result
	}
	return w.index
}

// siteAt returns the name under the cursor, or nil. The document need not be open.
func (s *server) siteAt(params documentParams) (*workspace, *refs.Site, error) {
	path, isFile := s.pathOf(params.TextDocument.URI)
	if !isFile {
		return nil, nil, nil
	}
	s.refresh()
	w := s.workspaceFor(path)
	if w.names() == nil {
		return nil, nil, w.whyNoResult()
	}
	content, skipped := s.textOf(w, path)
	if _, fault := parser.Parse(path, content); fault != nil {
		return nil, nil, fmt.Errorf("%s does not parse, at line %d", w.session.Name(path), fault.Range.Start.Line)
	}
	return w, w.index.At(path, skipped+offsetOf(content, params.Position)), nil
}

func (s *server) locateSite(w *workspace, site *refs.Site) location {
	return s.locate(w, diag.Span{Filename: site.Path, Start: hcl.Pos{Byte: site.Start}, End: hcl.Pos{Byte: site.End}})
}

func (s *server) references(params documentParams) []location {
	locations := []location{}
	w, from, _ := s.siteAt(params)
	if from == nil {
		return locations
	}
	for _, site := range w.index.References(from) {
		if (params.Context.IncludeDeclaration || !site.IsDeclaration) && !source.InRevision(site.Path) {
			locations = append(locations, s.locateSite(w, site))
		}
	}
	return locations
}

func (s *server) prepareRename(params documentParams) (*prepareRenameResult, error) {
	w, from, err := s.siteAt(params)
	if from == nil {
		return nil, err
	}
	if _, err := w.index.Renameable(from); err != nil {
		return nil, err
	}
	return &prepareRenameResult{s.locateSite(w, from).Range, from.Name}, nil
}

func (s *server) rename(params documentParams) (*workspaceEdit, error) {
	w, from, err := s.siteAt(params)
	if from == nil {
		return nil, cmp.Or(err, errors.New("only an output, a dependency's label or a local of a config can be renamed"))
	}
	sites, err := w.index.Rename(from, params.NewName)
	if err != nil {
		return nil, err
	}
	edit := &workspaceEdit{Changes: map[string][]textEdit{}}
	for _, site := range sites {
		at := s.locateSite(w, site)
		edit.Changes[at.URI] = append(edit.Changes[at.URI], textEdit{at.Range, params.NewName})
	}
	return edit, nil
}
