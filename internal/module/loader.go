package module

import (
	"path/filepath"
	"slices"

	"tglint/internal/source"
)

// Loader reads modules for one unit.
type Loader struct {
	FS *source.Reader
	*Parsed
}

// Parsed holds the files that units share, so that each is parsed once. The zero value is ready to use.
type Parsed struct {
	dirs      source.Memo[string, *code]
	generated source.Cache[Generated, *file]
	lazy      source.Cache[lazyKey, *lazyOutputs]
}

// Inherit takes over what a change leaves of the files of an earlier snapshot.
func (p *Parsed) Inherit(earlier *Parsed, change *source.Change) {
	p.dirs.Inherit(&earlier.dirs, change)
}

func (l *Loader) sharedDir(dir string) *code {
	target := l.FS.Target(dir)
	return l.dirs.Get(l.FS, target, func() *code { return newCode(target, l.readDir(target)) })
}

func (l *Loader) readDir(dir string) []*file {
	var files []*file
	for _, entry := range l.FS.List(dir, IsCode) {
		if entry.Kind == source.Dir {
			continue
		}
		path := l.FS.NoteFile(filepath.Join(dir, entry.Name))
		content, err := l.FS.Read(path)
		if err != nil {
			files = append(files, &file{name: entry.Name, path: path, unread: err})
			continue
		}
		files = append(files, parseFile(entry.Name, path, content))
	}
	return files
}

// layOver copies files into a directory, replacing those of the same name.
func layOver(files []*file, above ...*file) []*file {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool {
		return slices.ContainsFunc(above, func(other *file) bool { return other.name == f.name })
	})
	return append(files, above...)
}
