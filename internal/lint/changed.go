package lint

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/git"
	"tglint/internal/project"
	"tglint/internal/settings"
	"tglint/internal/source"
)

// commit is what --changed is about.
type commit struct {
	// base is nil outside a repository, and where unreadable says why git cannot tell.
	base       *git.Base
	unreadable error
	// named are the paths that were given, with those that are deleted.
	named []string
}

// readCommit returns nil without --changed.
func (s *Session) readCommit() *commit {
	if s.options.Changed == nil {
		return nil
	}
	c := &commit{}
	for _, path := range s.options.Changed {
		c.named = append(c.named, s.changedFile(path))
	}
	if s.fs.Root().IsRepository {
		c.base, c.unreadable = git.OpenBase(s.fs)
	}
	if c.base != nil {
		c.named = append(c.named, c.base.Deleted...)
	}
	return c
}

// changedFile is absolute, but that a symlink is itself what has changed.
func (s *Session) changedFile(path string) string {
	path = source.Join(s.options.WorkDir, path)
	return filepath.Join(source.Canonical(filepath.Dir(path)), filepath.Base(path))
}

func (c *commit) paths(files *source.Snapshot) []string {
	if c.base == nil {
		return c.named
	}
	return withNewDirs(files, c.base, c.named)
}

// selectChanged adds the units that a commit bears on. Where git cannot tell, that is all of them.
func (s *Session) selectChanged(ctx context.Context, c *commit, a *analysis, r *Result) (err error) {
	if r.BaseUnreadable = c.unreadable; r.BaseUnreadable == nil {
		err = s.selectSince(ctx, c, a, r.selected)
	}
	// An object that a partial clone lacks shows only once it is asked for.
	if c.base != nil {
		r.BaseUnreadable = c.base.Err()
	}
	if r.BaseUnreadable != nil {
		s.selectEverything(a, r.selected)
	}
	return err
}

func (s *Session) selectSince(ctx context.Context, c *commit, a *analysis, selected selection) error {
	paths := c.paths(a.Files)
	selected.addReaders(a, paths)
	s.selectModulesReading(a, paths, selected)
	if slices.ContainsFunc(paths, s.isSetup) {
		s.selectEverything(a, selected)
	}
	isUnselected := func(dir string) bool { return !selected[dir] }
	if c.base == nil || selected.hasAll(a) && !slices.ContainsFunc(s.unreached(a).dirs, isUnselected) {
		return nil
	}
	return s.selectDifferences(ctx, a, a.Files.WithTree(c.base, paths...), selected)
}

// isSetup reports whether a path is, or may have been, the settings or the baseline, which bear on every unit.
func (s *Session) isSetup(path string) bool {
	_, isRead := s.setup[path]
	return isRead || s.options.Config == "" && filepath.Base(path) == settings.FileName && source.Within(s.options.WorkDir, filepath.Dir(path))
}

// withNewDirs adds the directories that hold nothing but the new files among some paths, since git lists no directory.
func withNewDirs(files *source.Snapshot, base source.Backend, paths []string) []string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	listed := map[string]int{}
	for i := 0; i < len(paths); i++ {
		dir := filepath.Dir(paths[i])
		if !source.Within(dir, files.Root().Dir) || base.Stat(dir).Kind != source.Missing {
			continue
		}
		entries, _ := files.List(dir)
		if listed[dir]++; listed[dir] == len(entries) && !slices.Contains(paths, dir) {
			paths = append(paths, dir)
		}
	}
	return paths
}

// selectDifferences adds the units whose findings were other ones before. A unit that reads no changed file
// can still gain or lose one: by its role, by an edge that ordered it, or by a line that it shares.
func (s *Session) selectDifferences(ctx context.Context, now *analysis, before *source.Snapshot, selected selection) error {
	if now.commitChange = before.ChangeSince(now.Files); now.commitChange.IsEmpty() {
		return nil
	}
	then, err := s.analyze(func(e environment) (*project.Configs, error) {
		options := s.loadOptions(e)
		options.Progress = nil
		return project.Load(ctx, before, options, s.configs[e.Name])
	}, now, nil)
	if err != nil {
		return err
	}
	now.beforeCommit = then
	s.selectModuleDifferences(now, then, selected)
	was, is := findingsByUnit(then.shown), findingsByUnit(now.shown)
	for _, dir := range now.dirs() {
		if !maps.Equal(was[dir], is[dir]) {
			selected[dir] = true
		}
	}
	return nil
}

// gist is what a user would compare two findings by.
type gist struct {
	rule, key, message, help string
	severity                 diag.Severity
	at                       diag.Span
}

func findingsByUnit(findings []diag.Finding) map[string]map[gist]bool {
	byUnit := map[string]map[gist]bool{}
	for _, f := range findings {
		for _, dir := range f.Units {
			if byUnit[dir] == nil {
				byUnit[dir] = map[gist]bool{}
			}
			byUnit[dir][gist{f.Rule, f.Key, f.Message, f.Help, f.Severity, f.At.Span}] = true
		}
	}
	return byUnit
}
