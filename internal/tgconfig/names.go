package tgconfig

import (
	"bytes"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// ShownName returns a computed name, or the mask if it may hold the value of an environment
// variable: the unit calls get_env, and none of its files contains the name.
func (u *Unit) ShownName(fs *source.Snapshot, name string) string {
	if u.CallsGetEnv(fs) && !slices.ContainsFunc(u.Sources, func(path string) bool { return SpellsOut(fs, path, name) }) {
		return diag.Masked
	}
	return name
}

// shownName is ShownName while the unit is being evaluated.
func (r *run) shownName(name string) string {
	return (&Unit{Sources: r.fs.Files()}).ShownName(r.loader.snapshot, name)
}

// CallsGetEnv reports whether a config that the unit reads names get_env.
func (u *Unit) CallsGetEnv(fs *source.Snapshot) bool {
	return slices.ContainsFunc(u.Sources, func(path string) bool {
		isConfig := filepath.Ext(path) == ".hcl" || filepath.Base(path) == terragrunt.UnitJSONFile
		return isConfig && SpellsOut(fs, path, "get_env")
	})
}

// SpellsOut reports whether a file holds a name, other than as part of a longer one.
func SpellsOut(fs *source.Snapshot, path, name string) bool {
	content, _ := fs.Read(path)
	for from := 0; name != ""; {
		i := bytes.Index(content[from:], []byte(name))
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(name)
		if (start == 0 || !isInName(content[start-1])) && (end == len(content) || !isInName(content[end])) {
			return true
		}
		from = end
	}
	return false
}

func isInName(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
