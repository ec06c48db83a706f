package lint

import "tglint/internal/source"

// firstStep returns the folder in top that holds a directory below it, or top for top itself.
func firstStep(top, dir string) string {
	if parent, more := source.Parent(dir); more && dir != top && parent != top {
		return firstStep(top, parent)
	}
	return dir
}
