package lsp

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	"tglint/internal/lint"
	"tglint/internal/refs"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
	"tglint/parser"
)

// workspace is one directory, linted as `tglint` run there would lint it.
type workspace struct {
	dir string
	// session is nil, and fault says why, while the settings are wrong. A run may leave a fault too.
	session *lint.Session
	fault   error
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
	// published holds a digest of what the editor shows for each file.
	published map[string]string
}

// workspaceFor takes the editor's folder, or the file's repository where that lies within it.
func (s *server) workspaceFor(path string) *workspace {
	root := source.FindRoot(filepath.Dir(path))
	dir := root.Dir
	for _, folder := range s.client.folders {
		if source.Within(path, folder.dir) && (!root.IsRepository || source.Within(folder.dir, root.Dir)) {
			dir = folder.dir
		}
	}
	if s.workspaces[dir] == nil {
		s.workspaces[dir] = &workspace{dir: dir, published: map[string]string{}}
		s.open(s.workspaces[dir])
	}
	return s.workspaces[dir]
}

func (s *server) optionsFor(w *workspace) lint.Options {
	options := s.options
	options.WorkDir, options.Paths, options.Watch = w.dir, []string{"."}, true
	options.Overlay = map[string][]byte{}
	for path, doc := range s.documents {
		options.Overlay[path] = doc.text
	}
	return options
}

func (s *server) open(w *workspace) {
	w.session, w.fault = lint.Open(s.optionsFor(w))
	w.result, w.stale = nil, true
}

// refresh notices changes on disk.
func (s *server) refresh() {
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

func (s *server) edit(path string, text []byte) {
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

func (d *document) readers() []*simulate.Unit { return d.workspace.readers(d.path) }

// readers returns the units that read a file, the one whose config it is first.
func (w *workspace) readers(path string) []*simulate.Unit {
	result := w.current(context.Background())
	if result == nil {
		return nil
	}
	readers := slices.DeleteFunc(slices.Clone(result.Simulation.Units), func(n *simulate.Unit) bool { return !n.HasRead(path) })
	for i, reader := range readers {
		readers[i] = result.SimulationOf(reader.Dir).Unit(reader.Dir)
	}
	rank := func(n *simulate.Unit) int {
		if n.Config == path && n.IsDeployed() {
			return -1
		}
		if n.IsDeployed() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(readers, func(a, b *simulate.Unit) int { return rank(a) - rank(b) })
	return readers
}
