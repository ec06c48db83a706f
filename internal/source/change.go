package source

import (
	"slices"
)

// Change is a set of paths that differ between two states of a tree. It is not safe for concurrent use.
type Change struct {
	// edited holds the files whose content differs.
	edited map[string]bool
	// reshaped holds, by directory, the names that came, went or turned into something else, with all below them.
	reshaped map[string]map[string]bool

	touched      map[*ReadSet]bool
	reshapedDirs map[*listing]bool
}

func newChange() *Change {
	return &Change{edited: map[string]bool{}, reshaped: map[string]map[string]bool{}, touched: map[*ReadSet]bool{}, reshapedDirs: map[*listing]bool{}}
}

// ChangeAt returns the change in which anything may have happened to some paths.
func (f *Snapshot) ChangeAt(paths ...string) *Change {
	c := newChange()
	for _, path := range paths {
		c.reshape(path)
		c.reshape(f.Target(path))
		// The directories that held a deleted file may have gone with it.
		for dir, more := Parent(path); more && f.Kind(dir) == Missing; dir, more = Parent(dir) {
			c.reshape(dir)
		}
	}
	return c
}

func (c *Change) reshape(path string) {
	dir, name := split(path)
	if c.reshaped[dir] == nil {
		c.reshaped[dir] = map[string]bool{}
	}
	c.reshaped[dir][name] = true
}

// IsEmpty reports whether nothing differs.
func (c *Change) IsEmpty() bool { return len(c.edited) == 0 && !c.Reshapes() }

// Reshapes reports whether more differs than the content of files.
func (c *Change) Reshapes() bool { return len(c.reshaped) > 0 }

// Touches reports whether work with this read set may come out differently after the change.
func (c *Change) Touches(s *ReadSet) bool {
	if c.IsEmpty() {
		return false
	}
	return slices.ContainsFunc(s.contents, c.Covers) || slices.ContainsFunc(s.included, c.touchesShared) ||
		c.Reshapes() && (slices.ContainsFunc(s.probes, c.touchesProbe) || slices.ContainsFunc(s.listings, c.touchesListing))
}

func (c *Change) touchesShared(s *ReadSet) bool {
	if len(s.included) == 0 && !c.Reshapes() {
		return c.Touches(s) // This is quicker than to look it up.
	}
	touched, known := c.touched[s]
	if !known {
		touched = c.Touches(s)
		c.touched[s] = touched
	}
	return touched
}

// Covers reports whether a path, which passes through no symlink, is part of the change.
func (c *Change) Covers(path string) bool {
	for dir, name := split(path); name != "" && c.Reshapes(); dir, name = split(dir) {
		if c.reshaped[dir][name] {
			return true
		}
	}
	return c.edited[path]
}

func (c *Change) touchesProbe(p probe) bool {
	for l, s := p.dir, p.sought.Value(); l != nil && s.above >= 0; l, s.above = l.parent, s.above-1 {
		if c.reshapesEntry(l, s.name) {
			return true
		}
	}
	return false
}

func (c *Change) touchesListing(l listed) bool {
	for _, names := range []map[string]bool{c.reshaped[l.dir.path], c.reshaped[l.dir.target]} {
		for name := range names {
			if l.accepts(name) {
				return true
			}
		}
	}
	for name := range l.dir.hops {
		if l.accepts(name) && c.reshapesEntry(l.dir, name) {
			return true
		}
	}
	return c.reshapesDir(l.dir)
}

func (c *Change) reshapesEntry(l *listing, name string) bool {
	return c.reshaped[l.path][name] || c.reshaped[l.target][name] || slices.ContainsFunc(l.hops[name], c.Covers) || c.reshapesDir(l)
}

func (c *Change) reshapesDir(l *listing) bool {
	reshaped, known := c.reshapedDirs[l]
	if !known && l.parent != nil {
		_, name := split(l.path)
		reshaped = c.reshapesEntry(l.parent, name) || l.target != l.path && c.Covers(l.target)
		c.reshapedDirs[l] = reshaped
	}
	return reshaped
}
