package firstapply

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/graph"
	"tglint/internal/release"
	"tglint/internal/source"
	"tglint/internal/unit"
)

// EdgeKind says what makes one unit need another.
type EdgeKind string

// The kinds of edge, as they appear in JSON.
const (
	DependencyEdge   EdgeKind = "dependency"
	DependenciesEdge EdgeKind = "dependencies"
	RunCmdEdge       EdgeKind = "run_cmd"
	ReadConfigEdge   EdgeKind = "read_terragrunt_config"
	FileEdge         EdgeKind = "file"
	RemoteStateEdge  EdgeKind = "remote_state"
)

// Edge runs from a consumer to a producer.
type Edge struct {
	From *Node
	// To is nil for a unit that a stack takes from a remote source. ToDir is always set.
	To    *Node
	ToDir string
	Kind  EdgeKind
	Span  diag.Span
	// Orders is set if Terragrunt waits on the edge, and Certain if it does so in every environment.
	Orders, Certain bool
	// Hazard is set if the first apply can go wrong along the edge.
	Hazard bool
}

// Lost is a path that leads to no unit.
type Lost struct {
	Target unit.Target
	// Label is the dependency's, or "" in a dependencies block.
	Label  string
	Header diag.Span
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
func UnitDir(fs *source.FS, stacks *unit.Stacks, path string) string {
	if name := filepath.Base(path); name == source.UnitFile || name == source.UnitJSONFile || name == source.StackFile {
		path = filepath.Dir(path)
	}
	if _, placed := stacks.PlacedBy(path); placed || strings.Contains(path, source.StackDir) {
		return path
	}
	return fs.Target(path)
}

func (t *Tree) resolve(path string) destination {
	if n := t.byDir[path]; n != nil {
		return destination{node: n, dir: path}
	}
	stacks := t.loader.Stacks()
	dir := UnitDir(t.fs, stacks, path)
	kind := t.fs.Kind(path)
	switch {
	case t.byDir[dir] != nil && kind != source.Missing:
		return destination{node: t.byDir[dir], dir: dir, namesFile: kind == source.File}
	case stacks.Files[dir] != nil:
		return destination{dir: dir, isStack: true}
	case !t.fs.MayEnter(dir) || t.fs.IsUnit(dir) && kind == source.Dir:
		return destination{}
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

func (t *Tree) link() {
	var unsure []int
	total := 0
	for _, n := range t.Nodes {
		total += len(n.Dependencies) + len(n.Borrowed)
	}
	links := make([]Link, 0, total)
	t.Edges = make([]Edge, 0, total)
	for _, n := range t.Nodes {
		sure := !n.Partial
		start := len(links)
		for _, d := range n.Dependencies {
			link, to := t.newLink(n, d, false)
			sure = t.declare(n, to, DependencyEdge, d.Target, d.Enabled) && sure
			links = append(links, link)
		}
		for _, d := range n.Borrowed {
			link, _ := t.newLink(n, d, true)
			links = append(links, link)
		}
		n.Links = links[start:len(links):len(links)]
		for _, wait := range n.Waits {
			to := t.follow(n, Lost{Target: wait, Header: wait.Span}, true)
			sure = t.declare(n, to, DependenciesEdge, wait, unit.Switch{Known: true, On: true}) && sure
		}
		if !sure {
			unsure = append(unsure, n.index)
		}
	}
	t.unsure = t.order.LeadingTo(unsure)
}

// follow resolves a path, and notes it if it leads nowhere.
func (t *Tree) follow(n *Node, lost Lost, needed bool) destination {
	if lost.Target.Path == "" {
		if needed && !lost.Target.Flow.Has(eval.Failed) {
			n.undecided(diag.UnknownPath, "the path of a dependency cannot be evaluated")
		}
		return destination{}
	}
	to := t.resolve(lost.Target.Path)
	lost.Found = source.Missing
	if to.bad {
		lost.Found = t.fs.Kind(lost.Target.Path)
	}
	// Older releases accept any config file as a dependency.
	tolerated := lost.Found == source.File && !n.Version.Has(release.EdgesMatchDirectories)
	if to.bad && len(t.Stacks) > 0 && t.loader.InCatalogFolder(n.Dir) {
		_, placed := t.loader.Stacks().PlacedBy(n.Dir)
		tolerated = tolerated || !placed // Some stack that is not here may give it its neighbours.
	}
	switch {
	case to.bad && needed && !tolerated && !lost.Target.Flow.Has(eval.Assumed):
		n.Lost = append(n.Lost, lost)
	case to.dir == "" && needed:
		to.bad = false
		n.undecided(diag.UnknownPath, "a dependency's path leads to no unit here, but may elsewhere")
	}
	return to
}

// declare draws the edges for one path, and reports whether they are all that the path can give.
func (t *Tree) declare(n *Node, to destination, kind EdgeKind, target unit.Target, enabled unit.Switch) bool {
	if enabled.Is(false) {
		return enabled.SurelyIs(false)
	}
	certain := enabled.SurelyIs(true) && !target.Flow.Has(eval.Assumed)
	orders := !to.namesFile || !n.Version.Has(release.EdgesMatchDirectories)
	dirs, complete := []string{to.dir}, true
	if to.isStack {
		dirs, complete = t.stackUnits(to.dir)
	}
	for _, dir := range dirs {
		if dir == "" {
			return to.bad
		}
		edge := Edge{From: n, To: t.byDir[dir], ToDir: dir, Kind: kind, Span: target.Span, Orders: orders, Certain: certain, Hazard: !orders}
		if t.Edges = append(t.Edges, edge); orders && edge.To != nil {
			t.order.Add(n.index, edge.To.index)
		}
		complete = complete && edge.To != nil
	}
	return complete && !target.Flow.Has(eval.Assumed)
}

func (t *Tree) stackUnits(dir string) (dirs []string, complete bool) {
	stacks := t.loader.Stacks()
	complete = stacks.Files[dir] != nil && !stacks.Open[dir]
	for _, member := range stacks.Members[dir] {
		if !member.IsStack {
			dirs = append(dirs, member.Dir)
			continue
		}
		inner, whole := t.stackUnits(member.Dir)
		dirs, complete = append(dirs, inner...), complete && whole
	}
	return dirs, complete
}

// Order says whether Terragrunt applies a producer before its consumer.
type Order uint8

// The answers.
const (
	Unordered Order = iota
	Ordered
	// MaybeOrdered is the answer where an edge that cannot be evaluated might do it.
	MaybeOrdered
)

// Order says whether edges put the producer first.
func (t *Tree) Order(consumer, producer *Node) Order {
	switch {
	case t.order.Reaches(consumer.index, producer.index):
		return Ordered
	case t.unsure[consumer.index]:
		return MaybeOrdered
	}
	return Unordered
}

// Cycles returns the edges of each group of units that wait for each other.
func (t *Tree) Cycles() [][]*Edge {
	counts := func(e *Edge) bool { return e.Orders && e.Certain && e.To != nil && e.From.Role == Deployed }
	g := t.order
	if slices.ContainsFunc(t.Edges, func(e Edge) bool { return e.Orders && e.To != nil && !counts(&e) }) {
		g = t.graphOf(counts)
	}
	components := g.Components()
	var cycles [][]*Edge
	position := map[int]int{}
	for i := range t.Edges {
		e := &t.Edges[i]
		if component := components[e.From.index]; counts(e) && component == components[e.To.index] {
			if _, seen := position[component]; !seen {
				position[component], cycles = len(cycles), append(cycles, nil)
			}
			cycles[position[component]] = append(cycles[position[component]], e)
		}
	}
	return cycles
}

// Dependents returns the given units, and all that need one of them by any kind of edge, however remotely.
func (t *Tree) Dependents(nodes []*Node) []*Node {
	targets := make([]int, len(nodes))
	for i, n := range nodes {
		targets[i] = n.index
	}
	leads := t.graphOf(func(e *Edge) bool { return e.To != nil }).LeadingTo(targets)
	return slices.DeleteFunc(slices.Clone(t.Nodes), func(n *Node) bool { return !leads[n.index] })
}

func (t *Tree) graphOf(keep func(*Edge) bool) *graph.Graph {
	g := graph.New(len(t.Nodes))
	for i := range t.Edges {
		if e := &t.Edges[i]; keep(e) {
			g.Add(e.From.index, e.To.index)
		}
	}
	return g
}

// NearestUnit guesses which unit a path that leads nowhere was meant to name: a
// misspelt sibling, or the nearest unit of that name elsewhere.
func (t *Tree) NearestUnit(from *Node, path string) *Node {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if t.byName == nil {
		t.byName = map[string][]*Node{}
		for _, n := range t.Nodes {
			t.byName[filepath.Base(n.Dir)] = append(t.byName[filepath.Base(n.Dir)], n)
		}
	}
	var siblings []string
	entries, _ := t.fs.List(parent)
	for _, entry := range entries[:min(len(entries), maxCandidates)] {
		if n := t.byDir[filepath.Join(parent, entry.Name)]; n != nil && n != from {
			siblings = append(siblings, entry.Name)
		}
	}
	if near := diag.Nearest(name, siblings); near != "" {
		return t.byDir[filepath.Join(parent, near)]
	}
	return nearest(from, t.byName[name][:min(len(t.byName[name]), maxCandidates)])
}

// maxCandidates keeps many wrong paths in a large directory from being quadratic.
const maxCandidates = 200
