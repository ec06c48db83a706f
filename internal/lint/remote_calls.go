package lint

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/module"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/parser"
)

// callSearch finds the remote sources of module blocks, at any depth of what is on disk or in the cache.
type callSearch struct {
	locator modsource.Locator
	visited map[string]bool
	sources []modsource.Address
}

// calledSources lists the remote modules that the code of some units calls.
func calledSources(files *source.Snapshot, cache modsource.Cache, units []*project.Unit) []modsource.Address {
	search := callSearch{locator: modsource.Locator{Files: files.NewReader(), Cache: cache, Clones: &modsource.Clones{}}, visited: map[string]bool{}}
	for _, u := range units {
		if u.Module != nil {
			search.visit(u.Module.SourceDir(), u.Dir)
			search.visit(u.Dir, u.Dir)
		}
	}
	return search.sources
}

func (c *callSearch) visit(dir, unitDir string) {
	files := c.locator.Files
	if dir == "" || !files.MayEnter(dir) || c.visited[files.Target(dir)] {
		return
	}
	dir = files.Target(dir)
	c.visited[dir] = true
	calls := readCalls(files, dir)
	for _, name := range slices.Sorted(maps.Keys(calls)) {
		call := calls[name]
		call.ModuleDir, call.UnitDir = dir, unitDir
		place := c.locator.LocateCall(call)
		if place.Fetchable {
			c.sources = append(c.sources, place.Address)
		}
		c.visit(place.Dir, unitDir)
	}
}

// readCalls returns the module blocks of a directory by name, with override files applied.
func readCalls(files *source.Reader, dir string) map[string]modsource.Call {
	var primary, overrides []*parser.Block
	for _, entry := range files.List(dir, module.IsCode) {
		name := strings.TrimSuffix(entry.Name, ".json")
		stem := strings.TrimSuffix(name, filepath.Ext(name))
		tofuName := stem + ".tofu" + strings.TrimPrefix(entry.Name, name)
		if tofuName != entry.Name && files.Has(dir, tofuName) == source.File {
			continue
		}
		// A file that cannot be read or parsed is for the linter to report.
		content, _ := files.Read(filepath.Join(dir, entry.Name))
		root, err := parser.Parse(entry.Name, content)
		switch {
		case err != nil:
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, root.Blocks...)
		default:
			primary = append(primary, root.Blocks...)
		}
	}
	calls := map[string]modsource.Call{}
	for _, block := range slices.Concat(primary, overrides) {
		if block.Type == "module" {
			earlier := calls[block.Label()]
			calls[block.Label()] = modsource.Call{
				Source:  literalOr(block.Attribute("source"), earlier.Source),
				Version: literalOr(block.Attribute("version"), earlier.Version),
			}
		}
	}
	return calls
}

// literalOr returns an argument's text, or the fallback if the argument is not set.
func literalOr(a *parser.Attribute, fallback string) string {
	if a == nil {
		return fallback
	}
	if text, isLiteral := eval.LiteralKey(a.Expr); isLiteral {
		return text
	}
	return partial.Unknown
}
