package simulate

import (
	"cmp"
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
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

// excludeDependencies carries out exclude_dependencies, which reaches one level down.
func (t *Tree) excludeDependencies(from inheritance) {
	for _, n := range t.Nodes {
		if !n.ExcludesDependencies || n.Role != Deployed {
			continue
		}
		targets := slices.Clone(n.DependenciesPaths)
		for _, d := range n.Dependencies {
			if d.Enabled.SurelyIs(true) {
				targets = append(targets, d.Target)
			}
		}
		for _, target := range targets {
			if producer := t.Node(target.Path); producer != nil && !target.Provenance.Has(eval.Assumed) {
				producer.Excluded = cmp.Or(producer.Excluded, n.Unit.Excluded)
			}
		}
	}
	for i := range from.changed {
		from.changed[i] = from.changed[i] || t.Nodes[i].Excluded != from.previous.Nodes[i].Excluded
	}
}

func (t *Tree) link(from inheritance) {
	if from.previous != nil {
		const room = 16
		t.links, t.Edges = make([]Link, 0, len(from.previous.links)+room), make([]Edge, 0, len(from.previous.Edges)+room)
	}
	var unsure []int
	for _, n := range t.Nodes {
		links, edges := len(t.links), len(t.Edges)
		if !t.adopt(n, from) {
			t.linkUnit(n)
		}
		n.Links, n.edges = slices.Clip(t.links[links:]), [2]int{edges, len(t.Edges)}
		if n.unsure {
			unsure = append(unsure, n.index)
		}
		if !n.settled {
			t.Unsettled = append(t.Unsettled, n)
		}
	}
	t.unsure = t.order.LeadingTo(unsure)
}

func (t *Tree) linkUnit(n *Node) {
	sure := !n.Partial
	for _, d := range n.Dependencies {
		link, to := t.newLink(n, d, false)
		sure = t.declare(n, to, DependencyEdge, d.Target, d.Enabled) && sure
		t.links = append(t.links, link)
	}
	for _, d := range n.ReadConfigDependencies {
		link, _ := t.newLink(n, d, true)
		t.links = append(t.links, link)
	}
	for _, wait := range n.DependenciesPaths {
		to := t.follow(n, Lost{Target: wait}, true)
		sure = t.declare(n, to, DependenciesEdge, wait, config.Switch{Known: true, On: true}) && sure
	}
	n.unsure = !sure
}

func (t *Tree) addEdge(e Edge) {
	if t.Edges = append(t.Edges, e); e.Orders && e.To != nil && !e.From.isDropped() {
		t.order.Add(e.From.index, e.To.index)
	}
}

// isDropped reports whether a unit leaves the queue with its edges, so that nothing waits through it.
func (n *Node) isDropped() bool {
	return n.Excluded != nil && !n.Skipped
}

// declare draws the edges for one path, and reports whether they are all that the path can give.
func (t *Tree) declare(n *Node, to destination, kind EdgeKind, target config.Target, enabled config.Switch) bool {
	if enabled.Is(false) {
		return enabled.SurelyIs(false)
	}
	certain := enabled.SurelyIs(true) && !target.Provenance.Has(eval.Assumed)
	orders := !to.namesFile || !n.Version.Has(terragrunt.EdgesMatchDirectories)
	dirs, complete := []string{to.dir}, true
	if to.isStack {
		dirs, complete = t.stackUnits(to.dir)
	}
	for _, dir := range dirs {
		if dir == "" {
			return to.bad
		}
		edge := Edge{From: n, To: t.Node(dir), ToDir: dir, Kind: kind, Span: target.Span, Orders: orders, Certain: certain, Hazard: !orders}
		t.addEdge(edge)
		complete = complete && edge.To != nil
	}
	return complete && !target.Provenance.Has(eval.Assumed)
}

func (t *Tree) stackUnits(dir string) (dirs []string, complete bool) {
	stacks := t.loader.Stacks()
	complete = stacks.KnowsAllMembers(dir)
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
