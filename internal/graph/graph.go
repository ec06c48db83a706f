// Package graph answers questions of order on a directed graph whose nodes are 0 to n-1.
package graph

import "math/big"

// Graph is not safe for concurrent use.
type Graph struct {
	out, in [][]int
	// reachers caches, for a node, the set of nodes that lead to it.
	reachers map[int]*big.Int
}

// New returns a graph of n nodes and no edges.
func New(n int) *Graph { return &Graph{out: make([][]int, n)} }

// Add draws an edge.
func (g *Graph) Add(from, to int) {
	g.out[from] = append(g.out[from], to)
	g.in, g.reachers = nil, nil
}

// Reaches reports whether one or more edges lead from one node to another.
func (g *Graph) Reaches(from, to int) bool {
	for _, next := range g.out[from] {
		if next == to {
			return true
		}
	}
	if g.reachers[to] == nil {
		set := new(big.Int)
		g.walkBack([]int{to}, func(node int) { set.SetBit(set, node, 1) })
		if g.reachers == nil {
			g.reachers = map[int]*big.Int{}
		}
		g.reachers[to] = set
	}
	return g.reachers[to].Bit(from) == 1
}

// LeadingTo returns, for each node, whether it is one of the targets or leads to one.
func (g *Graph) LeadingTo(targets []int) []bool {
	leads := make([]bool, len(g.out))
	for _, target := range targets {
		leads[target] = true
	}
	if len(targets) > 0 {
		g.walkBack(targets, func(node int) { leads[node] = true })
	}
	return leads
}

func (g *Graph) walkBack(targets []int, visit func(int)) {
	if g.in == nil {
		g.in = make([][]int, len(g.out))
		for from, edges := range g.out {
			for _, to := range edges {
				g.in[to] = append(g.in[to], from)
			}
		}
	}
	seen := make([]bool, len(g.out))
	for pending := append([]int(nil), targets...); len(pending) > 0; {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, before := range g.in[node] {
			if !seen[before] {
				seen[before] = true
				visit(before)
				pending = append(pending, before)
			}
		}
	}
}

// Components numbers the strongly connected components. An edge lies on a cycle
// exactly if both of its ends have the same number.
func (g *Graph) Components() []int {
	component, _ := g.components()
	return component
}

// components is Tarjan's algorithm, with a stack of its own so that a long chain cannot overflow Go's.
// It also lists the nodes in the order in which their components are closed.
func (g *Graph) components() (component, closed []int) {
	type frame struct{ node, next int }
	n := len(g.out)
	order, low := make([]int, n), make([]int, n)
	component, closed = make([]int, n), make([]int, 0, n)
	var open []int
	var calls []frame
	visited := 0
	enter := func(node int) {
		visited++
		order[node], low[node] = visited, visited
		open, calls = append(open, node), append(calls, frame{node: node})
	}
	for start := range n {
		if order[start] == 0 {
			enter(start)
		}
		for len(calls) > 0 {
			top := &calls[len(calls)-1]
			node := top.node
			if top.next < len(g.out[node]) {
				next := g.out[node][top.next]
				if top.next++; order[next] == 0 {
					enter(next)
				} else if component[next] == 0 {
					low[node] = min(low[node], order[next])
				}
				continue
			}
			if calls = calls[:len(calls)-1]; len(calls) > 0 {
				parent := calls[len(calls)-1].node
				low[parent] = min(low[parent], low[node])
			}
			for low[node] == order[node] && component[node] == 0 {
				component[open[len(open)-1]] = order[node]
				open, closed = open[:len(open)-1], append(closed, open[len(open)-1])
			}
		}
	}
	return component, closed
}

// Levels numbers each node above all that it leads to, from 0. Nodes on a cycle share a level.
func (g *Graph) Levels() []int {
	component, closed := g.components()
	byComponent, levels := make([]int, len(g.out)+1), make([]int, len(g.out))
	// Tarjan's algorithm closes a component after all that it leads to.
	for _, node := range closed {
		for _, next := range g.out[node] {
			if component[next] != component[node] {
				byComponent[component[node]] = max(byComponent[component[node]], byComponent[component[next]]+1)
			}
		}
	}
	for node := range levels {
		levels[node] = byComponent[component[node]]
	}
	return levels
}
