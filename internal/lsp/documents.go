package lsp

import (
	"slices"

	"tglint/parser"
)

// document is a file that the editor has open.
type document struct {
	uri, path string
	version   int
	text      []byte
	// parsable is the latest text that had no syntax error.
	parsable []byte
	// owed is set until diagnostics, even none, have been sent for this version.
	owed      bool
	workspace *workspace
}

func (d *document) owedVersion() int {
	if d == nil || !d.owed {
		return -1
	}
	return d.version
}

func (s *server) document(params documentParams) *document {
	path, _ := s.pathOf(params.TextDocument.URI)
	return s.documents[path]
}

func (s *server) didOpen(params documentParams) nothing {
	path, ok := s.pathOf(params.TextDocument.URI)
	if !ok {
		return nil
	}
	s.refresh()
	doc := &document{uri: params.TextDocument.URI, path: path, workspace: s.workspaceFor(path)}
	s.documents[path] = doc
	s.setText(doc, []byte(params.TextDocument.Text), params.TextDocument.Version)
	return nil
}

func (s *server) didChange(params documentParams) nothing {
	doc := s.document(params)
	if doc == nil {
		return nil
	}
	text := doc.text
	for _, change := range params.ContentChanges {
		start, end := 0, len(text)
		if change.Range != nil {
			start, end = offsetOf(text, change.Range.Start), offsetOf(text, change.Range.End)
		}
		text = slices.Concat(text[:start], []byte(change.Text), text[max(start, end):])
	}
	s.setText(doc, text, params.TextDocument.Version)
	return nil
}

func (s *server) setText(doc *document, text []byte, version int) {
	// An empty buffer must not be nil, which stands for the file on disk.
	doc.text, doc.version, doc.owed = append([]byte{}, text...), version, true
	if _, err := parser.Parse(doc.path, text); err == nil {
		doc.parsable = doc.text
	}
	s.edit(doc.path, doc.text)
}

func (s *server) didSave(params documentParams) nothing {
	if doc := s.document(params); doc != nil {
		doc.owed, doc.workspace.stale = true, true
	}
	s.refresh()
	return nil
}

func (s *server) didClose(params documentParams) nothing {
	if doc := s.document(params); doc != nil {
		delete(s.documents, doc.path)
		s.edit(doc.path, nil)
	}
	return nil
}
