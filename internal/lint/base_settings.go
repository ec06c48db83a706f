package lint

import (
	"path/filepath"

	"tglint/internal/settings"
	"tglint/internal/source"
)

// baseSetup is the machine as it would be without the change: the checkout holds the base, and all else is as on disk.
// A path is resolved with the base's symlinks, so the change cannot redirect it.
type baseSetup struct {
	files    *source.Snapshot
	settings *settings.Settings
	// err says why the base's settings cannot be read. They are then empty.
	err error
}

func (s *Session) readBaseSetup(tree source.Backend) *baseSetup {
	b := &baseSetup{files: s.fs.WithTree(tree, s.Root()), settings: &settings.Settings{}}
	path := b.nearestSettings(s.options.WorkDir)
	if s.options.Config != "" && b.files.Kind(s.settingsPath()) != source.Missing {
		path = s.settingsPath()
	}
	if path == "" {
		return b
	}
	if parsed, err := b.parseSettings(path); err == nil {
		b.settings = parsed
	} else {
		b.err = err
	}
	return b
}

func (b *baseSetup) nearestSettings(dir string) string {
	for more := true; more; dir, more = source.Parent(dir) {
		if b.files.Has(dir, settings.FileName) != source.Missing {
			return filepath.Join(dir, settings.FileName)
		}
	}
	return ""
}

func (b *baseSetup) parseSettings(path string) (*settings.Settings, error) {
	read := source.ReadFile
	if b.isInCheckout(path) {
		read = b.files.Read
	}
	content, err := read(b.files.Target(path))
	if err != nil {
		return nil, err
	}
	return settings.Parse(path, content)
}

func (b *baseSetup) isInCheckout(path string) bool {
	return source.Within(b.files.Target(path), b.files.Root().Dir)
}

// isRedirected reports whether a symlink of the change leads a path out of the checkout.
func (b *baseSetup) isRedirected(path string) bool {
	target := source.Canonical(path)
	return !source.Within(target, b.files.Root().Dir) && target != source.Canonical(b.outsideTarget(path))
}

// outsideTarget returns where a path leads without the change, or the top of the checkout if it stays inside.
func (b *baseSetup) outsideTarget(path string) string {
	if b.isInCheckout(path) {
		return b.files.Root().Dir
	}
	return b.files.Target(path)
}
