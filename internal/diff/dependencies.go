package diff

import (
	"maps"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// compareDependencies compares where the edges lead. Neither another label nor a producer that has moved with its state changes that.
func (u *unitComparison) compareDependencies() {
	before, after := u.before.dependencies(), u.after.dependencies()
	u.addEach(Dependency, pathsOf(before.notIn(after)), pathsOf(after.notIn(before)))
}

// edges holds the dependency blocks by their labels, and the entries of dependencies.paths by their paths.
type edges map[string]edge

type edge struct {
	path eval.Value
	// owner names the producer's state. It is "" if there is no such unit.
	owner string
}

func (all edges) notIn(others edges) edges {
	isInOthers := map[string]bool{}
	for _, other := range others {
		isInOthers[other.owner] = other.owner != ""
	}
	rest := maps.Clone(all)
	maps.DeleteFunc(rest, func(_ string, e edge) bool { return isInOthers[e.owner] })
	return rest
}

func pathsOf(all edges) eval.Value {
	paths := values{}
	for name, e := range all {
		paths[name] = e.path
	}
	return eval.Object(paths)
}

func (s *side) dependencies() edges {
	all := edges{}
	if s.unit == nil {
		return all
	}
	for _, d := range s.evaluation.Unit.Dependencies {
		if !d.Enabled.Is(false) {
			all[d.Label] = s.edgeTo(d.Target)
		}
	}
	for _, target := range s.evaluation.Unit.DependenciesPaths {
		e := s.edgeTo(target)
		all[partial.Show(e.path.Shown(e.path.PartialString()))] = e
	}
	return all
}

func (s *side) edgeTo(target tgconfig.Target) edge {
	if target.Path == "" {
		return edge{path: eval.Unknown(target.Provenance).Identified(eval.IdentityOf(target.Written))}
	}
	dir := s.Loader.UnitDir(target.Path)
	e, provenance := edge{}, target.Provenance
	if producer := s.Unit(dir); producer != nil {
		e.owner, provenance = s.owner(producer), provenance.Control()
	}
	path := s.Relative(dir)
	if s.root != "" && source.Within(dir, s.root) {
		path = source.Relative(s.root, dir)
	}
	e.path = eval.String(path).With(provenance)
	return e
}
