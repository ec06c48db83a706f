package source

// EditOf returns the change in which a file stays where it is, and only its content differs.
func EditOf(path string) *Change {
	c := newChange()
	c.edited[path] = true
	return c
}
