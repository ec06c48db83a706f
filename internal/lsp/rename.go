package lsp

import (
	"bytes"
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

// symbol is the name under the cursor, and the trees that may use it.
type symbol struct {
	site      *refs.Site
	workspace *workspace
	trees     refs.Trees
	// unchecked is set if one more tree may use it, and cannot be read.
	unchecked error
}

// symbolAt returns nil if no name is under the cursor. The document need not be open.
func (s *server) symbolAt(params documentParams) (*symbol, error) {
	f, isFile := s.fileOf(params.TextDocument.URI)
	if !isFile {
		return nil, nil
	}
	doc := s.document(params)
	s.refresh()
	w := s.workspaceOf(f)
	if w == nil {
		return nil, nil
	}
	if w.names() == nil {
		return nil, w.whyNoResult()
	}
	content, skipped := s.textOf(w, f.path)
	if doc != nil && !bytes.Equal(doc.text, content) {
		return nil, fmt.Errorf("%s differs from this tab: it was deleted, or another tab has unsaved edits", w.session.Name(f.path))
	}
	if _, fault := parser.Parse(f.path, content); fault != nil {
		return nil, fmt.Errorf("%s does not parse, at line %d", w.session.Name(f.path), fault.Range.Start.Line)
	}
	found := &symbol{workspace: w, trees: refs.Trees{w.index}}
	for _, other := range s.trees() {
		if other.names() == nil {
			found.unchecked = fmt.Errorf("%s may use it, but %w", source.Relative(w.dir, other.dir), other.whyNoResult())
		} else if other != w {
			found.trees = append(found.trees, other.index)
		}
	}
	if found.site = found.trees.At(f.path, skipped+offsetOf(content, params.Position)); found.site == nil {
		return nil, nil
	}
	return found, nil
}

// rename returns the places to rewrite. With the name "", it only checks that all can be reached.
func (y *symbol) rename(name string) ([]*refs.Site, error) {
	if y.unchecked != nil && y.site.Kind() == refs.Output {
		return nil, fmt.Errorf("cannot rename output %q: %w", y.site.Name, y.unchecked)
	}
	if name == "" {
		return y.trees.Renameable(y.site)
	}
	return y.trees.Rename(y.site, name)
}

func (s *server) locateSite(w *workspace, site *refs.Site) location {
	return s.locate(w, diag.Span{Filename: site.Path, Start: hcl.Pos{Byte: site.Start}, End: hcl.Pos{Byte: site.End}})
}

func (s *server) references(params documentParams) []location {
	locations := []location{}
	y, _ := s.symbolAt(params)
	if y == nil {
		return locations
	}
	for _, site := range y.trees.References(y.site) {
		if (params.Context.IncludeDeclaration || !site.IsDeclaration) && !source.InRevision(site.Path) {
			locations = append(locations, s.locateSite(y.workspace, site))
		}
	}
	return locations
}

func (s *server) prepareRename(params documentParams) (*prepareRenameResult, error) {
	y, err := s.symbolAt(params)
	if y == nil {
		return nil, err
	}
	if _, err := y.rename(""); err != nil {
		return nil, err
	}
	return &prepareRenameResult{s.locateSite(y.workspace, y.site).Range, y.site.Name}, nil
}

func (s *server) rename(params documentParams) (*workspaceEdit, error) {
	y, err := s.symbolAt(params)
	if y == nil {
		return nil, cmp.Or(err, errors.New("only an output, a dependency's label or a local of a config can be renamed"))
	}
	if params.NewName == "" {
		return nil, errors.New("the new name is empty")
	}
	sites, err := y.rename(params.NewName)
	if err != nil {
		return nil, err
	}
	byFile := map[string][]*refs.Site{}
	for _, site := range sites {
		byFile[site.Path] = append(byFile[site.Path], site)
	}
	edit := &workspaceEdit{Changes: map[string][]textEdit{}}
	for path, sites := range byFile {
		edit.Changes[s.uriOf(path)] = s.renameEdits(y.workspace, sites, params.NewName)
	}
	return edit, nil
}
