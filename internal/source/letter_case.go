package source

import (
	"path/filepath"
	"slices"
	"strings"
)

// InStoredCase returns a path with each name as its directory lists it. On macOS, `cd ~/Infra` also leads to ~/infra,
// and the working directory keeps what was typed. A snapshot finds names in listings, so it needs the stored ones.
func InStoredCase(backend Backend, path string) string {
	dir, name := split(path)
	if name == "" || dir == "" {
		return path
	}
	dir = InStoredCase(backend, dir)
	return filepath.Join(dir, storedName(backend, dir, name))
}

func storedName(backend Backend, dir, name string) string {
	// Only a directory that folds case has a name in both, so any other is not listed.
	for _, variant := range []string{strings.ToUpper(name), strings.ToLower(name)} {
		if backend.Stat(filepath.Join(dir, variant)).Kind == Missing {
			return name
		}
	}
	entries, _ := backend.List(dir)
	i := slices.IndexFunc(entries, func(e Entry) bool { return strings.EqualFold(e.Name, name) })
	if i < 0 || find(entries, name).Name != "" || backend.Stat(filepath.Join(dir, name)).Kind == Missing {
		return name
	}
	return entries[i].Name
}
