package simulate

import (
	"slices"

	"tglint/internal/diag"
)

// After an edit, a unit whose own facts and whose producers' facts are the same
// keeps its links and edges. If it also had no finding, the rules pass it over.

// inheritance is what a tree may take over from the one before it.
type inheritance struct {
	previous *Tree
	// changed marks the units whose facts or role are new.
	changed []bool
}

func (t *Tree) inherit(previous *Tree) inheritance {
	sameDir := func(a, b *Node) bool { return a.Subject == b.Subject || a.Dir == b.Dir }
	sameStack := func(a, b *Node) bool { return a.Subject == b.Subject }
	if previous == nil || previous.loader != t.loader || !slices.EqualFunc(previous.Nodes, t.Nodes, sameDir) || !slices.EqualFunc(previous.Stacks, t.Stacks, sameStack) {
		t.positions = make(map[string]int, len(t.Nodes))
		for i, n := range t.Nodes {
			t.positions[n.Dir] = i
		}
		t.assignRoles()
		return inheritance{}
	}
	t.positions = previous.positions
	if slices.EqualFunc(previous.Nodes, t.Nodes, haveSameRoleFacts) {
		for i, n := range t.Nodes {
			n.Role = previous.Nodes[i].Role
		}
		for i, n := range t.Stacks {
			n.Role = previous.Stacks[i].Role
		}
	} else {
		t.assignRoles()
	}
	changed := make([]bool, len(t.Nodes))
	for i, n := range t.Nodes {
		changed[i] = n.Subject != previous.Nodes[i].Subject || n.Role != previous.Nodes[i].Role
	}
	return inheritance{previous, changed}
}

func haveSameRoleFacts(a, b *Node) bool {
	return a.Subject == b.Subject ||
		a.Config == b.Config && a.NotDeployable == b.NotDeployable && a.hasNoCode() == b.hasNoCode() && slices.Equal(a.Includes, b.Includes)
}

// adopt gives a unit the links and edges that it had, and reports whether it could.
func (t *Tree) adopt(n *Node, from inheritance) bool {
	if from.previous == nil || from.changed[n.index] {
		return false
	}
	old := from.previous.Nodes[n.index]
	isOutdated := func(l Link) bool { return l.stack != "" || l.Producer != nil && from.changed[l.Producer.index] }
	if len(old.Lost)+len(old.Open) > 0 || slices.ContainsFunc(old.Links, isOutdated) {
		return false
	}
	for _, link := range old.Links {
		link.Producer = t.counterpart(link.Producer)
		t.links = append(t.links, link)
	}
	for _, e := range from.previous.Edges[old.edges[0]:old.edges[1]] {
		e.From, e.To = n, t.counterpart(e.To)
		t.addEdge(e)
	}
	n.unsure, n.settled = old.unsure, old.settled
	return true
}

func (t *Tree) counterpart(n *Node) *Node {
	if n == nil {
		return nil
	}
	return t.Nodes[n.index]
}

// KeepChecking notes that the verdict on a unit hangs on more than its producers.
func (n *Node) KeepChecking() { n.restless = true }

// Settle records which units the rules had nothing to say about, for the next tree to pass over.
func (t *Tree) Settle(findings []diag.Finding) {
	for i := range findings {
		if n := t.Node(findings[i].Units[0]); n != nil {
			n.KeepChecking()
		}
	}
	for _, n := range t.Unsettled {
		n.settled = !n.restless && len(n.Faults)+len(n.Commands) == 0 && n.Crash == "" && !n.LooksBeyondItsEdges() &&
			!slices.ContainsFunc(n.Links, func(l Link) bool { return l.NamesFile })
	}
}
