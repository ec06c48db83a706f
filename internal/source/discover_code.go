package source

import (
	"path/filepath"
	"slices"
	"strings"
)

// DiscoverCode lists, in order, the directories at or below dir that hold a file of an accepted name. It leaves out
// hidden directories, and those that others link such a file from, since they hold only parts of modules.
func (f *Snapshot) DiscoverCode(dir string, isCode func(name string) bool) (dirs []string) {
	isLinkedFrom := map[string]bool{}
	for pending := []string{dir}; len(pending) > 0; pending = pending[1:] {
		dir, holdsCode := pending[0], false
		for _, e := range f.list(dir).entries {
			switch {
			case e.Kind == File && isCode(e.Name):
				holdsCode = true
				isLinkedFrom[filepath.Dir(e.target)] = isLinkedFrom[filepath.Dir(e.target)] || filepath.Dir(e.target) != dir
			case e.Kind == Dir && e.target == "" && !strings.HasPrefix(e.Name, "."):
				if path := filepath.Join(dir, e.Name); path != f.cacheDir {
					pending = append(pending, path)
				}
			}
		}
		if holdsCode {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(dirs, func(dir string) bool { return isLinkedFrom[dir] })
}
