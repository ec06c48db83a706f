package eval

import (
	"cmp"
	"slices"

	"tglint/internal/diag"
)

// causes is a set of places in the code: one span, or the union of two sets. Values share their sets, so a union costs
// one node. It is nil unless the evaluator is tracing.
type causes struct {
	span        diag.Span
	left, right *causes
}

func (c *causes) join(other *causes) *causes {
	switch {
	case c == nil:
		return other
	case other == nil || other == c || other == c.right:
		return c
	}
	return &causes{left: c, right: other}
}

// first returns the place that was recorded first.
func (c *causes) first() diag.Span {
	for c.left != nil {
		c = c.left
	}
	return c.span
}

// leaves lists the single places of the set, less those that are reached only through one subset, which may be nil.
func (c *causes) leaves(except *causes) (leaves []*causes) {
	seen := map[*causes]bool{nil: true, except: true}
	for pending := []*causes{c}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch {
		case seen[next]:
		case next.left == nil:
			leaves = append(leaves, next)
		default:
			pending = append(pending, next.right, next.left)
		}
		seen[next] = true
	}
	return leaves
}

func (c *causes) without(subset *causes) (rest *causes) {
	for _, leaf := range c.leaves(subset) {
		rest = rest.join(leaf)
	}
	return rest
}

// Lines is a range of lines in a file, both ends included.
type Lines struct {
	File        string
	First, Last int
}

func linesOf(span diag.Span) Lines {
	lines := Lines{span.Filename, span.Start.Line, span.End.Line}
	if lines.Last > lines.First && span.End.Column == 1 {
		lines.Last-- // The span ends with a line break.
	}
	return lines
}

// Causes lists, in order, all the lines whose change may change the value: literals, references, calls, and the conditions
// and keys that chose them. What the value overrides is not among them. The list is empty unless the value is traced.
func (v Value) Causes() []Lines { return v.Provenance().Causes() }

// Causes is Value.Causes for a value of which only the provenance is kept.
func (f Provenance) Causes() []Lines {
	var all []Lines
	for _, leaf := range f.causes.leaves(nil) {
		all = append(all, linesOf(leaf.span))
	}
	slices.SortFunc(all, func(a, b Lines) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.First, b.First), cmp.Compare(a.Last, b.Last))
	})
	return slices.Compact(all)
}

func (f Provenance) onlyCauses() Provenance { return Provenance{causes: f.causes} }

func (f Provenance) withoutCauses() Provenance {
	f.causes = nil
	return f
}
