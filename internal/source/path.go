package source

import (
	"os"
	"path/filepath"
	"strings"
)

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == filepath.Separator || strings.HasSuffix(dir, string(filepath.Separator)))
}

// Join resolves a path, as written in a config, against a directory.
func Join(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Child is filepath.Join for a clean directory. It spares a plain name the cleaning.
func Child(dir, name string) string {
	if !isPlainName(name) || dir == "" || dir == "." || os.IsPathSeparator(dir[len(dir)-1]) {
		return filepath.Join(dir, name)
	}
	return dir + string(filepath.Separator) + name
}

// Relative returns path as seen from dir, with forward slashes. From outside its revision, a path is repository@ref/path.
func Relative(dir, path string) string {
	if top := revisionOf(path); top != "" && !Within(dir, top) {
		return nameInRevision(top, path)
	}
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Relative writes a path as seen from the top of the tree.
func (r Root) Relative(path string) string { return Relative(r.Dir, path) }

// Canonical resolves the symlinks in as much of an absolute path as exists, and gives each name the case that it has on disk.
func Canonical(path string) string { return CanonicalOn(Disk{}, path) }

// CanonicalOn is Canonical with the case that a backend stores.
func CanonicalOn(backend Backend, path string) string {
	return InStoredCase(backend, withoutSymlinks(path))
}

func withoutSymlinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(withoutSymlinks(parent), filepath.Base(path))
}

// split is filepath.Dir and Base for a path that is already clean.
func split(path string) (dir, name string) {
	dir, name = filepath.Split(path)
	if len(dir) > len(filepath.VolumeName(dir))+1 {
		dir = dir[:len(dir)-1]
	}
	return dir, name
}

// Parent returns the directory above a clean path, and false at the top.
func Parent(path string) (string, bool) {
	dir, name := split(path)
	return dir, name != "" && dir != ""
}
