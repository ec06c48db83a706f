package rules

import (
	"tglint/internal/config"
	"tglint/internal/eval"
	"tglint/internal/module"
)

// misfit is a value that a variable cannot take as it is meant.
type misfit struct {
	use           config.Use
	variable      *module.Variable
	given, wanted string
}

func shapesDiffer(a, b eval.Value) bool {
	return a.Shape() > eval.NullShape && b.Shape() > eval.NullShape && a.Shape() != b.Shape()
}

// findMisfit tries a value for a read against each variable that the read feeds.
func findMisfit(r outputRead, value eval.Value) (misfit, bool) {
	m := r.node.Module
	for _, use := range r.Uses {
		name, path := use.Input, use.Path
		if use.Place != config.InInput || m == nil || m.Incomplete != nil || m.DecodesJSON(name) {
			continue
		}
		variable := m.Variable(name)
		shape := use.Shape
		if use.Whole && len(path) == 0 {
			shape = value.Shape()
		}
		switch {
		case variable == nil:
		case !variable.Typed && shape.IsCollection():
			return misfit{use, variable, shape.String(), "a string"}, true
		case use.Whole:
			if wanted, fits := variable.Accepts(path, value); !fits {
				return misfit{use, variable, value.Describe(), wanted}, true
			}
		}
	}
	return misfit{}, false
}
