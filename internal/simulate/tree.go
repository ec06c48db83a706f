// Package simulate joins the facts of all units. For each read of one unit by
// another it decides when the read happens, whether an edge orders it, and what
// it yields under `run --all apply` on a tree with no state.
package simulate

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/graph"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// Subject is a unit's facts, and what has been worked out from them alone. It lasts until the unit changes.
type Subject struct {
	*config.Unit
	// Name is the unit's path as the user knows it.
	Name    string
	effects map[diag.Span]*Effect
}

// Role says whether a config is applied where it lies.
type Role uint8

// The roles.
const (
	Deployed Role = iota
	// Catalog configs work only once they are copied elsewhere.
	Catalog
	// Parent configs are named like a unit, but are there to be included.
	Parent
	// Scaffolding is input to a template engine.
	Scaffolding
)

// Node is a unit within its tree.
type Node struct {
	*Subject
	Role Role
	// Excluded is the setting, the unit's own or a consumer's, that keeps it out of `run --all apply`, or nil.
	Excluded *diag.Span
	// Links are the unit's dependency blocks, then those that it borrows.
	Links []Link
	// Lost are the paths that name no unit.
	Lost   []Lost
	Hidden []*HiddenRead
	// Open lists what could not be decided about the unit's place in the tree.
	Open []diag.Undecided

	index int
	// edges is the range of the declared edges in the tree. unsure is set if there may be more.
	edges                     [2]int
	unsure, settled, restless bool
	linkOf                    map[*config.Dependency]*Link
}

// Tree is the analysis of a set of units.
type Tree struct {
	// Nodes are sorted by directory. Stacks holds the stack files.
	Nodes, Stacks []*Node
	// Unsettled are the nodes that the rules must look at: all but those that had no finding and have not changed.
	Unsettled []*Node
	Edges     []Edge

	fs        *source.Snapshot
	loader    *config.Loader
	positions map[string]int
	// links holds those of all nodes.
	links   []Link
	readers map[string][]*Node
	byName  map[string][]*Node
	order   *graph.Graph
	// unsure marks the nodes that may wait for more than their edges show.
	unsure   []bool
	products *products
	// consumers lists who fetches each producer's outputs, and poisoned the producers whose outputs are cached while empty.
	consumers map[*Node][]*Node
	poisoned  map[*Node]bool
}

// Analyze joins subjects, which must be sorted by directory. It reuses what still holds of a previous tree, which may be nil.
func Analyze(fs *source.Snapshot, loader *config.Loader, units, stacks []*Subject, previous *Tree) *Tree {
	t := &Tree{fs: fs, loader: loader, order: graph.New(len(units))}
	nodes := make([]Node, len(units))
	t.Nodes = make([]*Node, len(units))
	for i, subject := range units {
		nodes[i] = Node{Subject: subject, Excluded: subject.Excluded, index: i}
		t.Nodes[i] = &nodes[i]
	}
	for _, subject := range stacks {
		t.Stacks = append(t.Stacks, &Node{Subject: subject})
	}
	from := t.inherit(previous)
	t.excludeDependencies(from)
	t.link(from)
	t.findHiddenReads()
	return t
}

// Node returns the unit in a directory, or nil.
func (t *Tree) Node(dir string) *Node {
	if i, known := t.positions[dir]; known {
		return t.Nodes[i]
	}
	return nil
}

// Relative writes a path as seen from the top of the tree.
func (t *Tree) Relative(path string) string { return source.Relative(t.fs.Root().Dir, path) }

func (t *Tree) assignRoles() {
	included, libraries := map[string]bool{}, map[string]bool{}
	for _, n := range t.Nodes {
		for _, path := range n.Includes {
			if strings.Contains(filepath.Base(path), terragrunt.UnitFile) && !included[path] {
				included[path], libraries[t.library(path)] = true, true
			}
		}
	}
	stackRoles := map[string]Role{}
	// A stack sorts before those that it generates.
	for _, n := range t.Stacks {
		n.Role = t.roleByPlace(n, stackRoles)
		stackRoles[n.Dir] = n.Role
	}
	for i, n := range t.Nodes {
		n.Role = t.roleByPlace(n, stackRoles)
		if included[n.Config] || n.Role == Deployed && n.hasNoCode() && t.hasUnitsBelow(i) {
			n.Role = Parent
		} else if len(libraries) > 0 && n.Role == Deployed && t.library(n.Dir) != "" && libraries[t.library(n.Dir)] {
			n.Role = Catalog
		}
	}
}

// library returns the folder such as _modules that a path lies in, or "". If configs
// there are included by units, those that are not yet included are no units either.
func (t *Tree) library(path string) string {
	relative := "/" + t.Relative(path)
	start := strings.Index(relative, "/_")
	if start < 0 || !t.inCatalogFolder(path) {
		return ""
	}
	name, _, _ := strings.Cut(relative[start+1:], "/")
	return relative[:start+1] + name
}

func (t *Tree) roleByPlace(n *Node, stackRoles map[string]Role) Role {
	stacks := t.loader.Stacks()
	stack, placed := stacks.PlacedBy(n.Dir)
	switch {
	case n.NotDeployable == config.Scaffolding:
		return Scaffolding
	case placed && stackRoles[stack] != Deployed:
		return stackRoles[stack]
	case n.NotDeployable != "" || stacks.Catalog[n.Dir] || n.Partial && len(n.Faults) == 0 && t.inCatalogFolder(n.Dir):
		return Catalog
	}
	return Deployed
}

// MayBePlacedElsewhere reports whether a unit lies in a catalog, where a stack that
// cannot be seen may give it its neighbours and its dependency blocks.
func (t *Tree) MayBePlacedElsewhere(n *Node) bool {
	_, placed := t.loader.Stacks().PlacedBy(n.Dir)
	return len(t.Stacks) > 0 && !placed && t.inCatalogFolder(n.Dir)
}

func (n *Node) hasNoCode() bool { return n.Module != nil && n.Module.Empty && !n.Partial }

func (t *Tree) hasUnitsBelow(i int) bool {
	prefix := t.Nodes[i].Dir + string(filepath.Separator)
	next, _ := slices.BinarySearchFunc(t.Nodes, prefix, func(n *Node, dir string) int { return strings.Compare(n.Dir, dir) })
	return next < len(t.Nodes) && strings.HasPrefix(t.Nodes[next].Dir, prefix)
}

func (n *Node) undecided(reason diag.Reason, message string) {
	n.Open = append(n.Open, diag.Undecided{Reason: reason, Message: message})
}

// PathTo writes the path to another unit as a config would.
func (n *Node) PathTo(other *Node) string { return source.Relative(n.Dir, other.Dir) }

// SuggestedLabel is a name for a dependency block on this unit.
func (n *Node) SuggestedLabel() string {
	label := strings.Trim(notInLabel.ReplaceAllString(filepath.Base(n.Dir), "_"), "_")
	if label == "" || label[0] <= '9' {
		label = strings.TrimSuffix("unit_"+label, "_")
	}
	return label
}

var notInLabel = regexp.MustCompile(`\W+`)

func (t *Tree) inCatalogFolder(dir string) bool {
	folders := strings.Split(t.Relative(dir), "/")
	return !slices.Contains(folders, terragrunt.StackDir) && slices.ContainsFunc(folders, func(name string) bool {
		return slices.Contains(strings.Fields("catalog units stacks modules templates blueprints components"), strings.TrimPrefix(name, "_"))
	})
}
