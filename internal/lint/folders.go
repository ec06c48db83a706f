package lint

import (
	"slices"

	"tglint/internal/source"
)

// commonFolder returns the deepest directory that holds all of some, of which there must be one.
func commonFolder(dirs []string) string {
	common := dirs[0]
	for _, dir := range dirs {
		for more := true; more && !source.Within(dir, common); {
			common, more = source.Parent(common)
		}
	}
	return common
}

// firstStep returns the folder in top that holds a directory below it, or top for top itself.
func firstStep(top, dir string) string {
	if parent, more := source.Parent(dir); more && dir != top && parent != top {
		return firstStep(top, parent)
	}
	return dir
}

func isWithinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return source.Within(path, folder) })
}

// outermost sorts folders, and drops those that lie in another.
func outermost(folders []string) (outer []string) {
	for _, folder := range slices.Sorted(slices.Values(folders)) {
		if !isWithinAny(folder, outer) {
			outer = append(outer, folder)
		}
	}
	return outer
}
