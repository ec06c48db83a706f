package simulate

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// Lost is a path that leads to no unit.
type Lost struct {
	Target config.Target
	// Label is the dependency's, or "" in a dependencies block.
	Label string
	// Found is what is there instead.
	Found source.Kind
}

// destination is what a path leads to.
type destination struct {
	node *Node
	// dir is set for a unit, a stack, or a unit that is not to be had offline.
	dir                     string
	isStack, namesFile, bad bool
}

// UnitDir returns the directory under which a path's unit is known: behind any
// symlink, but where a stack puts it.
func UnitDir(fs *source.Snapshot, stacks *config.Stacks, path string) string {
	if name := filepath.Base(path); name == terragrunt.UnitFile || name == terragrunt.UnitJSONFile || name == terragrunt.StackFile {
		path = filepath.Dir(path)
	}
	if _, placed := stacks.PlacedBy(path); placed || strings.Contains(path, terragrunt.StackDir) {
		return path
	}
	return fs.Target(path)
}

func (t *Tree) resolve(path string) destination {
	if n := t.Node(path); n != nil {
		return destination{node: n, dir: path}
	}
	stacks := t.loader.Stacks()
	dir := UnitDir(t.fs, stacks, path)
	kind := t.fs.Kind(path)
	switch {
	case t.Node(dir) != nil && kind != source.Missing:
		return destination{node: t.Node(dir), dir: dir, namesFile: kind == source.File}
	case stacks.Files[dir] != nil:
		return destination{dir: dir, isStack: true}
	case !t.fs.MayEnter(dir) || t.fs.IsUnit(dir) && kind == source.Dir:
		return destination{}
	case kind == source.File && filepath.Ext(path) == ".hcl" && t.fs.IsUnit(filepath.Dir(path)):
		return destination{} // A second config for the code of that unit.
	}
	for above, more := dir, true; more; above, more = source.Parent(above) {
		if stacks.Open[above] {
			return destination{}
		}
		for _, member := range stacks.Members[above] {
			if !member.Expanded && source.Within(dir, member.Dir) {
				return destination{dir: dir}
			}
		}
	}
	return destination{bad: !t.isInEmptyDir(dir)}
}

// isInEmptyDir reports whether a path leads into a git submodule that is not checked out.
func (t *Tree) isInEmptyDir(path string) bool {
	for t.fs.Kind(path) == source.Missing {
		path = filepath.Dir(path)
	}
	entries, err := t.fs.List(path)
	return t.fs.Kind(path) == source.Dir && (err != nil || len(entries) == 0 && t.fs.Has(t.fs.Root().Dir, ".gitmodules") == source.File)
}

// follow resolves a path, and notes it if it leads nowhere.
func (t *Tree) follow(n *Node, lost Lost, needed bool) destination {
	if lost.Target.Path == "" {
		if needed && !lost.Target.Provenance.Has(eval.Failed) {
			n.undecided(diag.UnknownPath, "the path of a dependency cannot be evaluated")
		}
		return destination{}
	}
	to := t.resolve(lost.Target.Path)
	if to.namesFile && lost.Label == "" {
		to = destination{bad: true} // A dependencies block takes directories only.
	}
	if to.bad {
		lost.Found = t.fs.Kind(lost.Target.Path)
	}
	// Older releases accept any config file as a dependency.
	tolerated := lost.Found == source.File && lost.Label != "" && !n.Version.Has(terragrunt.EdgesMatchDirectories)
	switch {
	case to.bad && needed && !tolerated && !t.MayBePlacedElsewhere(n) && !lost.Target.Provenance.Has(eval.Assumed):
		n.Lost = append(n.Lost, lost)
	case to.dir == "" && needed:
		to.bad = false
		n.undecided(diag.UnknownPath, "a dependency's path leads to no unit here, but may elsewhere")
	}
	return to
}

// NearestUnit guesses which unit a path that leads nowhere was meant to name: one
// of that name some levels up or down, or else a misspelt sibling.
func (t *Tree) NearestUnit(from *Node, path string) *Node {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if name == terragrunt.UnitFile && t.Node(parent) != nil {
		return t.Node(parent)
	}
	if t.byName == nil {
		t.byName = map[string][]*Node{}
		for _, n := range t.Nodes {
			t.byName[filepath.Base(n.Dir)] = append(t.byName[filepath.Base(n.Dir)], n)
		}
	}
	namesakes := slices.DeleteFunc(slices.Clone(t.byName[name][:min(len(t.byName[name]), maxCandidates)]), func(n *Node) bool {
		return !skipsLevels(n.Dir, path) && !skipsLevels(path, n.Dir)
	})
	if n := nearest(from, namesakes); n != nil {
		return n
	}
	var siblings []string
	entries, _ := t.fs.List(parent)
	for _, entry := range entries[:min(len(entries), maxCandidates)] {
		if n := t.Node(filepath.Join(parent, entry.Name)); n != nil && n != from {
			siblings = append(siblings, entry.Name)
		}
	}
	if near := diag.Nearest(name, siblings); near != "" {
		return t.Node(filepath.Join(parent, near))
	}
	return nil
}

// skipsLevels reports whether one path is another with some directories left out.
func skipsLevels(short, long string) bool {
	left := strings.Split(short, string(filepath.Separator))
	for name := range strings.SplitSeq(long, string(filepath.Separator)) {
		if len(left) > 0 && left[0] == name {
			left = left[1:]
		}
	}
	return len(left) == 0
}

// maxCandidates keeps many wrong paths in a large directory from being quadratic.
const maxCandidates = 200
