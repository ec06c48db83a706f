package lsp

import (
	"bytes"
	"context"
	"maps"

	"tglint/internal/lint"
	"tglint/internal/refs"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
	"tglint/parser"
)

// workspace is one directory, linted as `tglint` run there would lint it.
type workspace struct {
	// root is the repository around dir.
	dir, root string
	// isInFolder is false for a tree that is linted only while one of its files is open.
	isInFolder bool
	// session is nil, and fault says why, while the settings are wrong. A run may leave a fault too.
	session *lint.Session
	fault   error
	// warning is the latest fault that the user was told of.
	warning string
	result  *lint.Result
	// index is built when it is first asked for, and holds as long as indexed is the result.
	index   *refs.Index
	indexed *lint.Result
	parsed  struct {
		path    string
		content []byte
		body    *parser.Block
	}
	// stale is set until the diagnostics for the latest change are out.
	stale bool
}

func (s *server) optionsFor(dir string) lint.Options {
	options := s.options
	options.WorkDir, options.Paths, options.Watch = dir, []string{"."}, true
	options.Overlay = maps.Clone(s.buffers)
	// A folder of modules beside the live tree names no environment.
	if options.Environment != "" && len(configDirs(dir)) == 0 {
		options.Environment = ""
	}
	return options
}

func (s *server) open(w *workspace) {
	w.session, w.fault = lint.Open(s.optionsFor(w.dir))
	w.result, w.stale = nil, true
}

// refresh notices changes on disk.
func (s *server) refresh() {
	for _, doc := range s.documents {
		doc.compareWithDisk()
	}
	for _, doc := range s.documents {
		s.updateBuffer(doc.path)
	}
	for _, w := range s.workspaces {
		if fault, wasStale := w.fault, w.stale; w.session == nil {
			s.open(w)
			w.stale = wasStale || w.fault == nil || w.fault.Error() != fault.Error()
		} else if w.session.SetupChanged() {
			s.open(w)
		} else if w.session.Refresh() {
			w.result, w.stale = nil, true
		}
	}
}

// setBuffer has every tree see a text in place of a file, or the file again for nil.
func (s *server) setBuffer(path string, text []byte) {
	old, hadBuffer := s.buffers[path]
	if source.InRevision(path) || hadBuffer == (text != nil) && bytes.Equal(old, text) {
		return
	}
	if s.buffers[path] = text; text == nil {
		delete(s.buffers, path)
	}
	for _, w := range s.workspaces {
		if w.stale = true; w.session != nil {
			w.session.Edit(path, text)
			w.result = nil
		}
	}
}

// current returns the result for the latest edit, or nil if there can be none.
func (w *workspace) current(ctx context.Context) *lint.Result {
	if w.result == nil && w.session != nil {
		if w.result, w.fault = w.session.Run(ctx); ctx.Err() != nil {
			w.fault = nil
		}
	}
	return w.result
}

// syntaxOf returns a file parsed, or nil. It keeps the latest, since a module's variables are asked for one by one.
func (w *workspace) syntaxOf(path string) *parser.Block {
	content, _ := w.session.Read(path)
	if last := &w.parsed; last.path != path || !bytes.Equal(last.content, content) {
		last.path, last.content = path, content
		last.body, _ = tgconfig.SyntaxOf(path).Parse(path, content)
	}
	return w.parsed.body
}
