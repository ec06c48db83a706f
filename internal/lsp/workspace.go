package lsp

import (
	"context"
	"path/filepath"
	"slices"

	"tglint/internal/lint"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// workspace is one directory, linted as `tglint` run there would lint it.
type workspace struct {
	dir string
	// session is nil, and fault says why, while the settings are wrong.
	session *lint.Session
	fault   error
	result  *lint.Result
	// stale is set until the diagnostics for the latest change are out.
	stale bool
	// published holds a digest of what the editor shows for each file.
	published map[string]string
}

// workspaceFor takes the editor's folder, or the file's repository where that lies within it.
func (s *server) workspaceFor(path string) *workspace {
	root := source.FindRoot(filepath.Dir(path))
	dir := root.Dir
	for _, folder := range s.folders {
		if source.Within(path, folder) && (!root.IsRepository || source.Within(folder, root.Dir)) {
			dir = folder
		}
	}
	if s.workspaces[dir] == nil {
		s.workspaces[dir] = &workspace{dir: dir, published: map[string]string{}}
		s.open(s.workspaces[dir])
	}
	return s.workspaces[dir]
}

func (s *server) open(w *workspace) {
	options := s.options
	options.WorkDir, options.Paths, options.Watch = w.dir, []string{"."}, true
	options.Overlay = map[string][]byte{}
	for path, doc := range s.documents {
		options.Overlay[path] = doc.text
	}
	w.session, w.fault = lint.Open(options)
	w.result, w.stale = nil, true
}

// refresh notices changes on disk.
func (s *server) refresh() {
	for _, w := range s.workspaces {
		if fault := w.fault; w.session == nil {
			s.open(w)
			w.stale = w.fault == nil || w.fault.Error() != fault.Error()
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
		w.result, _ = w.session.Run(ctx)
	}
	return w.result
}

// readers returns the unit whose config a document is, or else those that read it.
func (d *document) readers() []*simulate.Unit {
	result := d.workspace.current(context.Background())
	if result == nil {
		return nil
	}
	readers := slices.DeleteFunc(slices.Clone(result.Simulation.Units), func(n *simulate.Unit) bool { return !n.HasRead(d.path) })
	for i, reader := range readers {
		readers[i] = result.SimulationOf(reader.Dir).Unit(reader.Dir)
	}
	rank := func(n *simulate.Unit) int {
		if n.Config == d.path && n.IsDeployed() {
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
