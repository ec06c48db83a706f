package git

import (
	"bytes"
	"path/filepath"

	"tglint/internal/source"
)

// IsIgnored reports whether .gitignore files, .git/info/exclude or the user's global ignore file keep a path out of git.
func IsIgnored(files Files, path string) bool {
	path = files.Target(path)
	return isIgnored(files, path, files.Kind(path) == source.Dir)
}

// isIgnored does not follow the path, which may be a symlink.
func isIgnored(files Files, path string, isDir bool) bool {
	l, isFound := checkoutAround(files, path)
	if !isFound {
		return false
	}
	settings, _ := l.readConfig() // What can be read still counts.
	foldCase := func(text []byte) []byte { return text }
	if settings.isOn("core.ignorecase") {
		foldCase = bytes.ToLower
	}
	list := parsePatterns(foldCase(l.readUserFile(settings, "core.excludesfile", "ignore")), 0)
	list = append(list, parsePatterns(foldCase(l.read(l.File("info/exclude"))), 0)...)
	dir, names := l.Dir, l.namesBelow(path)
	for depth, name := range names {
		content, _ := files.Read(filepath.Join(dir, ".gitignore"))
		list = append(list, parsePatterns(foldCase(content), depth)...)
		names[depth] = string(foldCase([]byte(name)))
		// Git does not look into a directory that it ignores, so nothing there can be let in again.
		if ignored, _ := list.match(names[:depth+1], isDir || depth < len(names)-1); ignored {
			return true
		}
		dir = filepath.Join(dir, name)
	}
	return false
}
