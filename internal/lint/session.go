// Package lint is the one entry point for the command line and the editor. A
// session loads a tree, runs the rules, and applies settings, ignores and the
// baseline. After an edit it evaluates only the units that read the file.
package lint

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"tglint/internal/baseline"
	"tglint/internal/config"
	"tglint/internal/ignore"
	"tglint/internal/settings"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// Options say what to lint and how. Relative paths start at WorkDir.
type Options struct {
	WorkDir string
	// Paths are directories, whose units are checked, and files, whose readers are.
	Paths []string
	// Changed are the absolute paths of a commit's files. Unlike Paths, they need not exist or mean anything to the tree.
	Changed []string
	// Overlay holds unsaved content, by path.
	Overlay map[string][]byte
	// Config is the settings file. If it is "", the nearest one is used.
	Config   string
	Baseline string
	// IgnoreBaseline is set while a baseline is being written.
	IgnoreBaseline    bool
	TerragruntVersion *terragrunt.Release
	SourceMap         map[string]string
	Enable, Disable   []string
	Env               func(name string) (string, bool)
	// WholeTree loads every unit of the repository, however few are selected.
	WholeTree bool
	// AtDefaults passes over what the settings say about rules and excluded paths.
	AtDefaults bool
	// Watch prepares for Refresh.
	Watch bool
	// Progress, if set, is told of each unit loaded, from any goroutine.
	Progress func(done, total int)
}

// Session is a tree that is kept up to date. It is not safe for concurrent use.
type Session struct {
	options  Options
	Settings *settings.Settings
	baseline []baseline.Entry
	// setup holds the settings and the baseline as they were read, by path.
	setup map[string][]byte
	// roots are the repositories that the paths lie in.
	roots       []string
	dirs, files []string

	// buffers holds the unsaved content, by path.
	buffers  map[string][]byte
	fs       *source.Snapshot
	loader   *config.Loader
	comments source.Cache[string, []ignore.Comment]
	found    discovery
	// subjects holds every unit that has been loaded; a nil entry is out of date.
	subjects map[string]*simulate.Subject
	sorted   []string
	// checked is the latest tree that the rules have been run on.
	checked *simulate.Tree
	// Evaluated counts the units evaluated so far.
	Evaluated int
}

// Open reads the settings and checks the paths. It loads no unit yet.
func Open(options Options) (*Session, error) {
	options.WorkDir = source.Canonical(options.WorkDir)
	s := &Session{options: options, setup: map[string][]byte{}, buffers: map[string][]byte{}}
	if err := s.readSettings(); err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(options.Enable, options.Disable) {
		if err := settings.CheckRule(name); err != nil {
			return nil, err
		}
	}
	if err := s.readBaseline(); err != nil {
		return nil, err
	}
	root := s.sortPaths()
	allowed := slices.Concat(s.roots, s.Settings.AllowPaths, slices.Collect(maps.Values(s.sourceMap())))
	s.fs = source.New(root, slices.DeleteFunc(allowed, func(dir string) bool { return !filepath.IsAbs(dir) }))
	s.fs.OnRead = func(target string, content []byte) {
		if comments := ignore.Scan(target, content); len(comments) > 0 {
			s.comments.Put(target, comments)
		}
	}
	if options.Watch {
		s.fs.Watch()
	}
	for path, content := range options.Overlay {
		s.buffers[s.absolute(path)] = content
		s.fs.SetOverlay(s.absolute(path), content)
	}
	s.reset()
	return s, nil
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
		if len(s.options.Paths) == 1 || !source.Within(path, here.Dir) {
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

func (s *Session) env(name string) (string, bool) {
	if value, set := s.options.Env(name); set {
		return value, true
	}
	value, set := s.Settings.Env[name]
	return value, set
}

// reset forgets the shape of the tree, after files have come or gone.
func (s *Session) reset() {
	s.fs.Reset()
	s.comments.Clear()
	s.loader = config.NewLoader(s.fs, config.Context{
		Env: s.env, Version: cmp.Or(s.options.TerragruntVersion, s.Settings.TerragruntVersion), SourceMap: s.sourceMap(),
	})
	s.subjects, s.sorted, s.found = map[string]*simulate.Subject{}, nil, discovery{}
}

// Edit gives a file unsaved content, or takes that away again if content is nil.
func (s *Session) Edit(path string, content []byte) {
	if s.buffers[path] = content; content == nil {
		delete(s.buffers, path)
	}
	if s.fs.SetOverlay(path, content) {
		s.reset()
		return
	}
	s.forget(s.fs.Target(path))
}

// Refresh notices what has changed on disk, and reports whether anything has.
func (s *Session) Refresh() bool {
	files, reshaped := s.fs.Changes()
	if reshaped {
		s.reset()
	}
	for _, path := range files {
		s.forget(path)
	}
	return reshaped || len(files) > 0
}

func (s *Session) forget(path string) {
	for _, stack := range s.loader.Stacks().Files {
		if stack.HasRead(path) {
			s.reset()
			return
		}
	}
	s.loader.Forget(path)
	s.comments.Delete(path)
	for dir, subject := range s.subjects {
		if subject != nil && subject.HasRead(path) {
			s.subjects[dir] = nil
		}
	}
}

// Run lints the selected units. It stops early, with the context's error, if that is cancelled.
func (s *Session) Run(ctx context.Context) (*Result, error) {
	if err := s.discoverSelection(); err != nil {
		return nil, err
	}
	for {
		tree, err := s.load(ctx)
		if err != nil {
			return nil, err
		}
		result, err := s.check(tree)
		if err != nil || s.found.whole || !result.needsWholeTree() {
			return result, err
		}
		s.discoverWholeTree()
	}
}
