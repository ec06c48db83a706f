package modsource

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/source"
)

// mapKey returns the entry of the source map for an address, or "". Terragrunt matches
// credentials too. A linter is not given them, so the bare URL serves as well.
func (l Locator) mapKey(a Address) string {
	if len(l.SourceMap) == 0 {
		return ""
	}
	withLogin := strings.Replace(a.Written, "://", "://"+a.login+"@", 1)
	for _, key := range []string{withLogin, a.Written, strings.TrimPrefix(a.Written, "file://")} {
		if l.SourceMap[key] != "" {
			return key
		}
	}
	for _, key := range slices.Sorted(maps.Keys(l.SourceMap)) {
		if other := Parse(key); a.Kind == Git && other.Kind == Git && other.Subdir == "" && other.Repository == a.Repository {
			return key
		}
	}
	return ""
}

// inMap reads a mapped clone at the ref, and any other directory as it is.
func (l Locator) inMap(q Query, key string) Place {
	root := source.Join(q.Dir, l.SourceMap[key])
	if q.Subdir == "" {
		root = l.withoutSubdir(root, q.Address)
	}
	if c := l.clone(root); c != nil && q.Kind == Git && q.Ref != "" && q.IsKnown() {
		if place := l.atRef(c, q, c.remotesOf(q.Address, sameName), q.Secret); place.Dir != "" {
			return place
		}
	}
	place := below(root, q.Subdir)
	place.IgnoresRef = true
	return place
}

// withoutSubdir finds a source that has no //. Terragrunt looks for it below the mapped directory,
// under the last name in its URL. People also map it to its own checkout.
func (l Locator) withoutSubdir(mapped string, a Address) string {
	last := path.Base(a.Written)
	short, _, _ := strings.Cut(last, ".")
	for _, name := range []string{short, strings.TrimSuffix(last, path.Ext(last))} {
		if dir := filepath.Join(mapped, name); l.holdsCode(dir) {
			return dir
		}
	}
	return mapped
}

// holdsCode reports whether a directory is a module, a unit or a stack.
func (l Locator) holdsCode(dir string) bool {
	return l.Files.IsUnitOrStack(dir) || len(l.Files.List(dir, func(name string) bool {
		extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
		return extension == ".tf" || extension == ".tofu"
	})) > 0
}
