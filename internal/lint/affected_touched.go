package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// treeChange is a change as one environment has it. It tells which units it touches directly, and why.
type treeChange struct {
	*view
	name func(path string) string
	// review is nil without --base.
	review  *simulate.Review
	paths   []changedPath
	index   changedPaths
	removed []string
}

// changedPath is a file or a folder that differs.
type changedPath struct {
	*source.Change
	path, reason string
	// home is the unit or module whose code may use the file in ways that tglint does not follow, or "".
	home string
}

func (s *Session) newTreeChange(v *view, review *simulate.Review, files []string) *treeChange {
	c := &treeChange{view: v, name: s.Name, review: review}
	if review != nil {
		for _, path := range review.Changed {
			c.addDifference(path)
		}
		for _, old := range review.Removed {
			c.removed = append(c.removed, old.Dir)
		}
	}
	isListed := map[string]bool{}
	for _, p := range c.paths {
		isListed[p.path] = true
	}
	for _, file := range files {
		if path := s.changedFile(file); !isListed[path] {
			isListed[path] = true
			c.addNamed(path)
		}
	}
	slices.Sort(c.removed)
	c.index = indexPaths(c.paths)
	return c
}

func (c *treeChange) add(change *source.Change, path, event string) {
	c.paths = append(c.paths, changedPath{change, path, c.name(path) + " " + event, c.homeOf(path)})
}

func (c *treeChange) addDifference(path string) {
	before := c.review.Base.Files
	switch was, is := before.Kind(path), c.Files.Kind(path); {
	case was == source.Missing:
		c.add(c.Files.ChangeAt(path), path, "was added")
	case is == source.Missing:
		c.add(c.Files.ChangeAt(path), path, "was deleted")
	case was == source.File && is == source.File && before.Target(path) == path && c.Files.Target(path) == path:
		c.add(source.EditOf(path), path, "changed")
	default:
		c.add(c.Files.ChangeAt(path), path, "changed")
	}
}

// addNamed takes a path of which nobody knows what it was before.
func (c *treeChange) addNamed(path string) {
	if c.Files.Kind(path) != source.Missing {
		c.add(c.Files.ChangeAt(path), path, "changed")
		return
	}
	c.add(c.Files.ChangeAt(path), path, "was deleted")
	dir := filepath.Dir(path)
	if c.review == nil && strings.TrimSuffix(filepath.Base(path), ".json") == terragrunt.UnitFile && c.simulation.Unit(dir) == nil {
		c.removed = append(c.removed, dir)
	}
}

// homeOf returns the nearest unit or module around a file such as a template, a script or the lock file.
// Manuals, Terragrunt's own configs and hidden files count only where they are read.
func (c *treeChange) homeOf(path string) string {
	name := filepath.Base(path)
	if name != terragrunt.LockFile && (strings.HasPrefix(name, ".") || slices.Contains([]string{".md", ".hcl"}, filepath.Ext(name))) || c.isHome(path) {
		return ""
	}
	for dir, more := source.Parent(path); more && source.Within(dir, c.Files.Root().Dir); dir, more = source.Parent(dir) {
		if c.isHome(dir) {
			return dir
		} else if strings.HasPrefix(filepath.Base(dir), ".") {
			break
		}
	}
	return ""
}

func (c *treeChange) isHome(dir string) bool {
	entries, _ := c.Files.List(dir)
	return slices.ContainsFunc(entries, func(e source.Entry) bool { return isUnitOrModuleFile(e.Name) })
}

func isUnitOrModuleFile(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".json")
	return name == terragrunt.UnitFile || filepath.Ext(name) == ".tf" || filepath.Ext(name) == ".tofu"
}

// touched returns the reasons of each deployed unit that has some of its own.
func (c *treeChange) touched() map[string][]string {
	touched := map[string][]string{}
	note := func(dir string, reasons ...string) {
		if len(reasons) > 0 {
			touched[dir] = append(touched[dir], reasons...)
		}
	}
	for _, u := range c.simulation.Units {
		if u.IsDeployed() {
			note(u.Dir, c.reasonsOf(u)...)
		}
	}
	// A unit that a stack takes from a source that is not at hand has no read set, so that of the stack stands in.
	for _, stack := range c.simulation.Stacks {
		for _, member := range c.Loader.Stacks().Members[stack.Dir] {
			if stack.IsDeployed() && !member.IsStack && !member.Expanded {
				note(member.Dir, c.changedFilesOf(stack)...)
			}
		}
	}
	if c.review != nil && len(c.removed) > 0 {
		for _, e := range c.review.Base.Edges() {
			if u := c.simulation.Unit(e.From.Dir); u != nil && u.IsDeployed() && c.isRemoved(e.ToDir) {
				note(u.Dir, c.lost(e.ToDir))
			}
		}
	}
	return touched
}

func (c *treeChange) isRemoved(dir string) bool {
	_, found := slices.BinarySearch(c.removed, dir)
	return found
}

func (c *treeChange) lost(dir string) string { return "needed " + c.name(dir) + ", which is removed" }

func (c *treeChange) reasonsOf(u *simulate.Unit) []string {
	if c.review != nil {
		switch old := c.review.Before(u); {
		case old == nil || !old.IsDeployed():
			return []string{"is new"}
		case old.Dir != u.Dir:
			return []string{"moved from " + c.name(old.Dir)}
		}
	}
	reasons := c.changedFilesOf(u)
	for _, dir := range u.Neighbours() {
		if c.isRemoved(dir) {
			reasons = append(reasons, c.lost(dir))
		}
	}
	return reasons
}

func (c *treeChange) changedFilesOf(u *simulate.Unit) (reasons []string) {
	for _, p := range c.index.bearingOn(u) {
		reasons = append(reasons, p.reason)
	}
	return reasons
}
