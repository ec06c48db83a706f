package refs

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// unresolvedConfig is a config whose path cannot be worked out, or is another in another environment.
type unresolvedConfig struct {
	// path may hold a partial.Unknown.
	path string
}

func (w *walker) unresolvedAt(from *configuration, path eval.Value) value {
	if w.isUndeployed {
		return nil
	}
	u := unresolvedConfig{path.PartialString()}
	if !partial.StartsUnknown(u.path) {
		u.path = source.Join(from.Dir(), u.path)
	}
	if !slices.Contains(w.unresolved, u) {
		w.unresolved = append(w.unresolved, u)
	}
	return value{u}
}

func (w *walker) unresolvedInclude(f *configFile) value {
	if a := f.Include.Attribute("path"); a != nil {
		if path := f.Includer.Evaluate(a.Expr); !path.Provenance().Has(eval.Failed) {
			return w.unresolvedAt(f.config, path)
		}
	}
	return nil
}

// mayBe takes a path that varies to lead to a file of the same name, or to a file beside it.
func (u unresolvedConfig) mayBe(path string) bool {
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

func (u unresolvedConfig) scope(kind Kind) scope {
	return scope{kind: kind, path: partial.Unknown + u.path}
}

func (u unresolvedConfig) member(_ *walker, name string, _ diag.Span) value {
	switch name {
	case "locals":
		return value{unresolvedNames{u.scope(Local)}}
	case "dependency":
		return value{unresolvedNames{u.scope(Label)}}
	}
	return value{unknown}
}

func (u unresolvedConfig) members(*walker, diag.Span, string) value {
	return value{unresolvedNames{u.scope(Local)}}
}

// unresolvedNames are the locals or the labels of such a config.
type unresolvedNames struct{ scope }

func (u unresolvedNames) member(w *walker, name string, at diag.Span) value {
	w.obstruct(symbol{u.scope, name}, at, "")
	if u.kind == Label {
		return value{&record{map[string]value{"outputs": {unknownProducer}}}}
	}
	return value{unknown}
}

func (u unresolvedNames) members(w *walker, at diag.Span, _ string) value { return u.member(w, "", at) }
