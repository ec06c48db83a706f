package refs

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// unplacedConfig is a config whose path cannot be worked out, or is another in another environment.
type unplacedConfig struct {
	// path may hold a partial.Unknown.
	path string
}

func (w *walker) unplacedAt(from *configuration, path eval.Value) value {
	if w.isAside {
		return nil
	}
	u := unplacedConfig{path.PartialString()}
	if !partial.StartsUnknown(u.path) {
		u.path = source.Join(from.Dir(), u.path)
	}
	if !slices.Contains(w.unplaced, u) {
		w.unplaced = append(w.unplaced, u)
	}
	return value{u}
}

func (w *walker) unplacedInclude(f *configFile) value {
	if a := f.Include.Attribute("path"); a != nil {
		if path := f.Includer.Evaluate(a.Expr); !path.Provenance().Has(eval.Failed) {
			return w.unplacedAt(f.config, path)
		}
	}
	return nil
}

// mayBe takes a path that varies to lead to a namesake of the file, or to a file beside it.
func (u unplacedConfig) mayBe(path string) bool {
	name := filepath.Base(u.path)
	switch {
	case name == filepath.Base(path):
		return true
	case isUnitFile(path):
		return false
	case partial.IsKnown(u.path):
		return filepath.Dir(u.path) == filepath.Dir(path)
	}
	return partial.MayEqual(name, filepath.Base(path))
}

func (u unplacedConfig) scope(kind Kind) scope {
	return scope{kind: kind, path: partial.Unknown + u.path}
}

func (u unplacedConfig) member(_ *walker, name string, _ diag.Span) value {
	switch name {
	case "locals":
		return value{unplacedNames{u.scope(Local)}}
	case "dependency":
		return value{unplacedNames{u.scope(Label)}}
	}
	return value{unknown}
}

func (u unplacedConfig) members(*walker, diag.Span, string) value {
	return value{unplacedNames{u.scope(Local)}}
}

// unplacedNames are the locals or the labels of such a config.
type unplacedNames struct{ scope }

func (u unplacedNames) member(w *walker, name string, at diag.Span) value {
	if w.obstruct(symbol{u.scope, name}, at, ""); u.kind == Label {
		return value{&record{map[string]value{"outputs": {unknownProducer}}}}
	}
	return value{unknown}
}

func (u unplacedNames) members(w *walker, at diag.Span, _ string) value { return u.member(w, "", at) }
