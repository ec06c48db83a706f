package refs

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// Renameable returns the places to rewrite for a site to take another name, or why not all of them can be reached.
func (x *Index) Renameable(from *Site) ([]*Site, error) {
	family := x.family(from)
	sites := x.sitesOf(family)
	checks := []func(*Site, []symbol, []*Site) error{
		x.checkObstacles, x.checkWritable, x.checkParsed, x.checkDeclared, x.checkShared, x.checkUnfollowed, x.checkCheckedOut,
	}
	for _, check := range checks {
		if err := check(from, family, sites); err != nil {
			return nil, fmt.Errorf("cannot rename %s %q: %w", from.Kind(), from.Name, err)
		}
	}
	return sites, nil
}

// Rename is Renameable, if the new name is valid and free.
func (x *Index) Rename(from *Site, name string) ([]*Site, error) {
	sites, err := x.Renameable(from)
	switch {
	case err != nil || name == from.Name:
		return nil, err
	case !hclsyntax.ValidIdentifier(name):
		return nil, fmt.Errorf("%q is not a valid name: start with a letter or _, and go on with letters, digits, _ or -", name)
	case name == "for" && from.Kind() != Label:
		return nil, fmt.Errorf("%q is not a valid name: as the first key of an object it starts a loop", name)
	}
	for _, s := range x.family(from) {
		for _, near := range append([]scope{s.scope}, x.neighbours[s.scope]...) {
			if at, isTaken := x.whereNamed(symbol{near, name}); isTaken {
				return nil, fmt.Errorf("cannot rename %s %q: the name %q is already taken, at %s", from.Kind(), from.Name, name, at)
			}
		}
	}
	return sites, nil
}

func (x *Index) whereNamed(s symbol) (string, bool) {
	if sites := x.sitesOf([]symbol{s}); len(sites) > 0 {
		return x.where(sites[max(0, slices.IndexFunc(sites, isDeclaration))]), true
	}
	o, isNamed := x.obstacles[s]
	return x.line(o.at.Filename, o.at.Start.Line), isNamed
}

func isDeclaration(s *Site) bool { return s.IsDeclaration }

func (x *Index) where(s *Site) string { return x.line(s.Path, s.line) }

func (x *Index) line(path string, line int) string { return fmt.Sprintf("%s:%d", x.shown(path), line) }

func (x *Index) checkObstacles(_ *Site, family []symbol, _ []*Site) error {
	for _, s := range family {
		for _, concerned := range []symbol{s, {s.scope, ""}} {
			if o, has := x.obstacles[concerned]; has {
				return fmt.Errorf("%s, at %s", o.why, x.line(o.at.Filename, o.at.Start.Line))
			}
		}
		for _, unknown := range x.unknownScopes(s.scope) {
			for _, name := range []string{s.name, ""} {
				if at, isNamed := x.whereNamed(symbol{unknown, name}); isNamed {
					return fmt.Errorf("%s may read it, through a path that cannot be worked out", at)
				}
			}
		}
	}
	return nil
}

// unknownScopes lists the placeholders, for producers and configs that cannot be worked out, that may be a scope.
func (x *Index) unknownScopes(s scope) (scopes []scope) {
	if s.kind == Output {
		return []scope{{kind: Output}}
	}
	for _, u := range x.unresolved {
		if s.kind != key && u.mayBe(s.path) {
			scopes = append(scopes, u.scope(s.kind))
		}
	}
	return scopes
}

func (x *Index) checkWritable(_ *Site, _ []symbol, sites []*Site) error {
	for _, site := range sites {
		if x.isCopy(site.Path) {
			return fmt.Errorf("it is named in %s, which is remote or generated", filepath.Base(site.Path))
		}
	}
	return nil
}

// isCopy reports whether a file was downloaded or generated, so that an edit to it would not last.
func (x *Index) isCopy(path string) bool {
	isCached := x.files.CacheDir() != "" && source.Within(path, x.files.CacheDir())
	isGeneratedDir := func(name string) bool { return source.IsPassedOver(name) || name == terragrunt.StackDir }
	return isCached || source.InRevision(path) || slices.ContainsFunc(strings.Split(source.Relative(x.files.Root().Dir, path), "/"), isGeneratedDir)
}

func (x *Index) checkDeclared(from *Site, family []symbol, _ []*Site) error {
	for _, s := range family {
		if s.kind == from.Kind() && slices.ContainsFunc(x.bySymbol[s], isDeclaration) {
			return nil
		}
	}
	return fmt.Errorf("nothing in the tree declares it for %s", x.where(from))
}

// checkShared refuses a line that names another module's output too, or another file's local.
// Locals can all be renamed together, from the line that they share.
func (x *Index) checkShared(from *Site, family []symbol, sites []*Site) error {
	if from.Kind() == Output {
		first := slices.IndexFunc(family, func(s symbol) bool { return s.kind == Output && slices.ContainsFunc(x.bySymbol[s], isDeclaration) })
		family = family[first : first+1]
	}
	for _, site := range sites {
		for _, other := range slices.SortedFunc(maps.Keys(site.symbols), compareSymbols) {
			switch {
			case other.kind == Label || other.kind == key || slices.Contains(family, other):
			case other.kind == Output:
				return fmt.Errorf("the shared line %s serves another producer too, in %s", x.where(site), x.shown(other.path))
			case from.Kind() == Output:
				return fmt.Errorf("%s names a local of %s too", x.where(site), x.shown(other.path))
			default:
				return fmt.Errorf("the shared line %s reads it from %s too; start the rename on that line to rename both", x.where(site), x.shown(other.path))
			}
		}
	}
	return nil
}
