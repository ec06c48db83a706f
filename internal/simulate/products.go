package simulate

import (
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/module"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// product is a file or a state that applying a unit creates.
type product struct {
	by   *Node
	span diag.Span
	path string
}

type products struct {
	files  map[string][]product
	byDir  map[string][]product
	states map[[2]string][]*Node
}

func (t *Tree) allProducts() *products {
	if t.products != nil {
		return t.products
	}
	p := &products{files: map[string][]product{}, byDir: map[string][]product{}, states: map[[2]string][]*Node{}}
	add := func(n *Node, path string, at diag.Span) {
		p.files[path] = append(p.files[path], product{n, at, path})
		p.byDir[filepath.Dir(path)] = append(p.byDir[filepath.Dir(path)], product{n, at, path})
	}
	for _, n := range t.Nodes {
		if n.Role != Deployed {
			continue
		}
		for _, write := range n.Writes {
			add(n, write.Path, write.Span)
		}
		if state := n.State; state != nil && state.Type == "local" {
			add(n, state.Key, state.Span)
		} else if state != nil {
			p.states[[2]string{state.Type, state.Key}] = append(p.states[[2]string{state.Type, state.Key}], n)
		}
	}
	t.products = p
	return p
}

// producerOf finds the one unit that writes a file. A file that several write belongs to none.
func (t *Tree) producerOf(path string) (product, bool) {
	writers := t.allProducts().files[path]
	for _, w := range writers {
		if w.by != writers[0].by {
			return product{}, false
		}
	}
	if len(writers) == 0 || !partial.IsKnown(path) {
		return product{}, false
	}
	return writers[0], true
}

func (t *Tree) producerFor(read *config.FileRead) (product, bool) {
	if read.Function != "fileset" {
		return t.producerOf(read.Path)
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(read.Path))
	for _, p := range t.allProducts().byDir[filepath.FromSlash(base)] {
		if doublestar.PathMatchUnvalidated(read.Path, p.path) && t.fs.Kind(p.path) == source.Missing {
			return t.producerOf(p.path)
		}
	}
	return product{}, false
}

// stateOwner finds the unit whose state a data source reads. Where part of the
// bucket's name is unknown, it takes the nearest unit that fits, if one is nearest.
func (t *Tree) stateOwner(reader *Node, state module.Backend) (product, bool) {
	if !partial.IsKnown(state.Key) {
		return product{}, false
	}
	if state.Type == "local" {
		return t.producerOf(source.Join(reader.Dir, state.Key))
	}
	var fitting []*Node
	for _, n := range t.allProducts().states[[2]string{state.Type, state.Key}] {
		if partial.MayEqual(n.State.Container, state.Container) {
			fitting = append(fitting, n)
		}
	}
	owner := nearest(reader, fitting)
	if owner == nil {
		return product{}, false
	}
	return product{by: owner, span: owner.State.Span}, true
}

// nearest returns the other unit that shares the most directories with one, if no second shares as many.
func nearest(to *Node, candidates []*Node) *Node {
	var found *Node
	best := -1
	for _, n := range candidates {
		switch nearness := sharedDepth(n.Dir, to.Dir); {
		case n == to:
		case nearness > best:
			found, best = n, nearness
		case nearness == best:
			found = nil
		}
	}
	return found
}

func sharedDepth(a, b string) int {
	depth := 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == filepath.Separator {
			depth++
		}
	}
	return depth
}
