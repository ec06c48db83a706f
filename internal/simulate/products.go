package simulate

import (
	"path/filepath"
	"slices"
	"strings"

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

// products holds the files by their path, by their folder and by each folder above, and the other states by their key.
type products struct {
	files, inDir, belowDir *project.Index[*product]
	states                 *project.Index[*Unit]
}

func (r *Result) findProducts() products {
	p := products{
		files:    project.NewIndex[*product]("writer of"),
		inDir:    project.NewIndex[*product]("writer in"),
		belowDir: project.NewIndex[*product]("writer below"),
		states:   project.NewIndex[*Unit]("owner of state"),
	}
	for _, u := range r.Units {
		if !u.IsDeployed() {
			continue
		}
		for _, write := range u.Writes {
			p.addFile(&product{u, write.Span, write.Path})
		}
		if state := u.State; state != nil && state.Type == "local" {
			p.addFile(&product{u, state.Span, state.Key})
		} else if state != nil {
			p.states.Add(u.Unit, state.Type+" "+state.Key, u)
		}
	}
	return p
}

func (p products) addFile(file *product) {
	p.files.Add(file.by.Unit, file.path, file)
	p.inDir.Add(file.by.Unit, filepath.Dir(file.path), file)
	known, _, _ := strings.Cut(file.path, partial.Unknown)
	for dir, more := filepath.Clean(known), true; more; dir, more = source.Parent(dir) {
		p.belowDir.Add(file.by.Unit, dir, file)
	}
}

// isWritten reports whether applying some unit creates one of the files.
func (r *Result) isWritten(asker *Unit, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return len(r.products.files.Find(asker.Unit, path)) > 0 })
}

// producerOf finds the one unit that writes a file. A file that several write belongs to none.
func (r *Result) producerOf(reader *Unit, path string) (product, bool) {
	writers := r.products.files.Find(reader.Unit, path)
	for _, w := range writers {
		if w.by != writers[0].by {
			return product{}, false
		}
	}
	if len(writers) == 0 || !partial.IsKnown(path) {
		return product{}, false
	}
	return *writers[0], true
}

func (r *Result) producerFor(reader *Unit, read *tgconfig.FileRead) (product, bool) {
	if read.Function != "fileset" {
		return r.producerOf(reader, read.Path)
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(read.Path))
	for _, p := range r.products.inDir.Find(reader.Unit, filepath.FromSlash(base)) {
		if doublestar.PathMatchUnvalidated(read.Path, p.path) && r.Files.Kind(p.path) == source.Missing {
			return r.producerOf(reader, p.path)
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
		return r.producerOf(reader, source.Join(reader.Dir, state.Key))
	}
	var fitting []*project.Unit
	for _, u := range r.products.states.Find(reader.Unit, state.Type+" "+state.Key) {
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
