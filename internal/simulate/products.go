package simulate

import (
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"tglint/internal/backend"
	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// product is a file or a state that applying a unit creates.
type product struct {
	by   *Unit
	span diag.Span
	path string
}

type products struct {
	files  map[string][]product
	byDir  map[string][]product
	states map[[2]string][]*Unit
}

func (r *Result) findProducts() *products {
	p := &products{files: map[string][]product{}, byDir: map[string][]product{}, states: map[[2]string][]*Unit{}}
	add := func(u *Unit, path string, at diag.Span) {
		p.files[path] = append(p.files[path], product{u, at, path})
		p.byDir[filepath.Dir(path)] = append(p.byDir[filepath.Dir(path)], product{u, at, path})
	}
	for _, u := range r.Units {
		if !u.IsDeployed() {
			continue
		}
		for _, write := range u.Writes {
			add(u, write.Path, write.Span)
		}
		if state := u.State; state != nil && state.Type == "local" {
			add(u, state.Key, state.Span)
		} else if state != nil {
			p.states[[2]string{state.Type, state.Key}] = append(p.states[[2]string{state.Type, state.Key}], u)
		}
	}
	return p
}

// producerOf finds the one unit that writes a file. A file that several write belongs to none.
func (r *Result) producerOf(path string) (product, bool) {
	writers := r.products().files[path]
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

func (r *Result) producerFor(read *tgconfig.FileRead) (product, bool) {
	if read.Function != "fileset" {
		return r.producerOf(read.Path)
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(read.Path))
	for _, p := range r.products().byDir[filepath.FromSlash(base)] {
		if doublestar.PathMatchUnvalidated(read.Path, p.path) && r.Files.Kind(p.path) == source.Missing {
			return r.producerOf(p.path)
		}
	}
	return product{}, false
}

// stateOwner finds the unit whose state a data source reads. Where part of the
// bucket's name is unknown, it takes the nearest unit that fits, if one is nearest.
func (r *Result) stateOwner(reader *Unit, state tfeval.Backend) (product, bool) {
	if !partial.IsKnown(state.Key) {
		return product{}, false
	}
	if state.Type == "local" {
		return r.producerOf(source.Join(reader.Dir, state.Key))
	}
	var fitting []*project.Unit
	for _, u := range r.products().states[[2]string{state.Type, state.Key}] {
		if partial.MayEqual(u.State.Container, state.Container) && !backend.InOtherPartitions(u.State.Config, state.Config) {
			fitting = append(fitting, u.Unit)
		}
	}
	owner := r.of(project.Nearest(reader.Unit, fitting))
	if owner == nil {
		return product{}, false
	}
	return product{by: owner, span: owner.State.Span}, true
}
