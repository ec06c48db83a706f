package source

// CommonDir returns the deepest directory that holds all of some, of which there must be one.
func CommonDir(dirs []string) string {
	common := dirs[0]
	for _, dir := range dirs {
		for more := true; more && !Within(dir, common); {
			common, more = Parent(common)
		}
	}
	return common
}
