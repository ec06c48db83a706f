package lsp

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"

	"tglint/internal/source"
	"tglint/internal/text"
	"tglint/parser"
)

// document is a file that the editor has open. Several lead to one file if they are symlinks to it.
type document struct {
	uri string
	file
	version int
	text    []byte
	// parsable is the latest text that had no syntax error, as far as noteIfParsable has looked. isTried is set once it has looked at text.
	parsable []byte
	isTried  bool
	// isSaved is set if the disk has held this very text, and isDeleted if the file has gone since.
	isSaved, isDeleted bool
	// lastUsed orders the documents by the client's latest message about each.
	lastUsed int
	// owed is set until diagnostics, even none, have been sent for this version.
	owed      bool
	workspace *workspace
}

func (s *server) document(params documentParams) *document {
	f, _ := s.fileOf(params.TextDocument.URI)
	doc := s.documents[f.opened]
	if doc != nil {
		s.uses++
		doc.lastUsed = s.uses
	}
	return doc
}

// documentOf returns the document that stands for a file, or nil. Unsaved text goes first, then the latest in use.
func (s *server) documentOf(path string) (found *document) {
	for _, doc := range s.documents {
		switch {
		case doc.path != path || doc.isDeleted:
		case found == nil, found.isSaved && !doc.isSaved, found.isSaved == doc.isSaved && found.lastUsed < doc.lastUsed:
			found = doc
		}
	}
	return found
}

func (s *server) updateBuffer(path string) {
	if doc := s.documentOf(path); doc != nil {
		s.setBuffer(path, doc.text)
	} else {
		s.setBuffer(path, nil)
	}
}

// compareWithDisk finds a tab that has outlived its file, as after a branch switch. One with unsaved edits still counts.
func (d *document) compareWithDisk() {
	content, err := source.ReadFile(d.path)
	if err == nil && bytes.Equal(text.Decode(content).Bytes, d.text) {
		d.isSaved = true
	}
	d.isDeleted = d.isSaved && errors.Is(err, fs.ErrNotExist)
}

func (s *server) didOpen(params documentParams) nothing {
	f, isFile := s.fileOf(params.TextDocument.URI)
	if !isFile {
		return nil
	}
	s.refresh()
	s.documents[f.opened] = &document{uri: params.TextDocument.URI, file: f, workspace: s.workspaceOf(f)}
	s.setText(s.document(params), []byte(params.TextDocument.Text), params.TextDocument.Version)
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
	doc.noteIfParsable()
	// An empty buffer must not be nil, which stands for the file on disk.
	doc.text, doc.version, doc.isSaved, doc.isTried = append([]byte{}, text...), version, false, false
	doc.owed, s.owesDiagnostics = true, true
	doc.compareWithDisk()
	s.updateBuffer(doc.path)
}

// noteIfParsable is put off until the findings are out, since a large file takes long to parse.
func (d *document) noteIfParsable() {
	if d.isTried || d.text == nil {
		return
	}
	d.isTried = true
	if _, err := parser.Parse(d.path, d.text); err == nil {
		d.parsable = d.text
	}
}

func (s *server) didSave(params documentParams) nothing {
	if doc := s.document(params); doc != nil {
		doc.owed, s.owesDiagnostics = true, true
	}
	s.refresh()
	return nil
}

func (s *server) didClose(params documentParams) nothing {
	if doc := s.document(params); doc != nil {
		delete(s.documents, doc.opened)
		s.owesDiagnostics = true
		s.updateBuffer(doc.path)
		s.closeIdleTrees()
	}
	return nil
}
