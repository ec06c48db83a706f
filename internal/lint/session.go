// Package lint is the one entry point for the command line and the editor. A
// session loads a tree, runs the rules, and applies settings, ignores and the
// baseline. After an edit it evaluates only the units that read the file.
package lint

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"tglint/internal/baseline"
	"tglint/internal/git"
	"tglint/internal/modsource"
	"tglint/internal/settings"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// Session is a tree that is kept up to date. It is not safe for concurrent use.
type Session struct {
	options  Options
	Settings *settings.Settings
	baseline []baseline.Entry
	// setup holds the settings and the baseline as they were read, by path.
	setup map[string][]byte
	// trusted is the setup that grants access, or nil if the working tree's own does.
	trusted *baseSetup
	// opened is the comparison with the base that Open made, until the first run takes it.
	opened *comparison
	// touched is what the loads of both sides keep for their comparison, or nil.
	touched *tgconfig.TouchedUnits
	// moves is what moved_states acknowledges, under --base.
	moves acknowledgedMoves
	// roots are the repositories that the paths lie in.
	roots       []string
	dirs, files []string

	// fs is the files as they are now.
	fs *source.Snapshot
	// edited lists the files that have had unsaved content, under --base.
	edited []string
	memory
	// index is nil unless the run uses the cache. leftOut is what it says of the units that are not loaded.
	index   *indexing
	leftOut leftOut
	// isProving is set in the session that tries fixes out.
	isProving bool
	// Evaluated counts the units evaluated so far.
	Evaluated int
}

// Open reads the settings and checks the paths. It loads no unit yet.
func Open(options Options) (*Session, error) {
	options.WorkDir = source.Canonical(options.WorkDir)
	s := &Session{options: options, setup: map[string][]byte{}}
	root := s.sortPaths()
	s.fs = s.newSnapshot(root, nil)
	var err error
	if s.trusted, err = s.openTrusted(); err != nil {
		return nil, err
	}
	if err := s.readSettings(); err != nil {
		return nil, err
	}
	if s.trusted != nil {
		s.useTrustedAccess()
	}
	s.fs = s.newSnapshot(root, s.allowedDirs())
	if options.Base == "" {
		s.checkReleaseAgainstPin()
	}
	for _, name := range slices.Concat(options.Enable, options.Disable) {
		if err := s.Settings.CheckRule(name); err != nil {
			return nil, err
		}
	}
	if err := s.readBaseline(); err != nil {
		return nil, err
	}
	buffers := map[string][]byte{}
	for path, content := range options.Overlay {
		buffers[s.absolute(path)] = content
	}
	s.editAll(buffers)
	return s, nil
}

func (s *Session) newSnapshot(root source.Root, allowed []string) *source.Snapshot {
	files := source.New(source.Disk{Watch: s.options.Watch}, root, allowed)
	return files.WithCache(modsource.UserCache(s.options.Env).Dir).WithEnv(s.options.Env)
}

func (s *Session) notify(format string, args ...any) {
	if s.options.Notify != nil {
		s.options.Notify(fmt.Sprintf(format, args...))
	}
}

func (s *Session) absolute(path string) string {
	return source.Canonical(source.Join(s.options.WorkDir, path))
}

// Name writes a path as the user sees it.
func (s *Session) Name(path string) string { return source.Relative(s.options.WorkDir, path) }

// Root returns the top of the tree.
func (s *Session) Root() string { return s.fs.Root().Dir }

// Read returns a file as the session sees it.
func (s *Session) Read(path string) ([]byte, error) { return s.fs.Read(path) }

// List returns a directory as the session sees it.
func (s *Session) List(dir string) []source.Entry {
	entries, _ := s.fs.List(dir)
	return entries
}

// sortPaths tells directories from files, and finds the trees that they lie in.
func (s *Session) sortPaths() source.Root {
	here := source.FindRoot(s.options.WorkDir)
	var first source.Root
	for _, path := range s.options.Paths {
		path = s.absolute(path)
		dir := path
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			s.dirs = append(s.dirs, path)
		} else {
			s.files, dir = append(s.files, path), filepath.Dir(path)
		}
		root := here
		if len(s.options.Paths) == 1 && !git.IsInSubmodule(here.Dir, path) || !source.Within(path, here.Dir) {
			if root = source.FindRoot(dir); !root.IsRepository && source.Within(root.Dir, here.Dir) {
				root = here
			}
		}
		if first = cmp.Or(first, root); !slices.Contains(s.roots, root.Dir) {
			s.roots = append(s.roots, root.Dir)
		}
	}
	if len(s.roots) == 0 {
		s.roots = []string{here.Dir}
	}
	return cmp.Or(first, here)
}

// Edit gives a file unsaved content, or takes that away again if content is nil.
func (s *Session) Edit(path string, content []byte) { s.editAll(map[string][]byte{path: content}) }

func (s *Session) editAll(contents map[string][]byte) {
	if s.fs = s.fs.WithBuffers(contents); s.options.Base != "" {
		s.edited = slices.AppendSeq(s.edited, maps.Keys(contents))
	}
}
