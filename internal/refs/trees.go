package refs

import (
	"fmt"
	"maps"
	"slices"
)

// Trees are the indexes of trees that may share files, as two live repositories share one of modules.
type Trees []*Index

// At is Index.At of the first tree that knows a name there.
func (t Trees) At(path string, offset int) *Site {
	for _, x := range t {
		if site := x.At(path, offset); site != nil {
			return site
		}
	}
	return nil
}

// References is Index.References over all trees.
func (t Trees) References(from *Site) []*Site {
	sites, _ := t.gather(from, func(x *Index, from *Site) ([]*Site, error) { return x.References(from), nil })
	return sites
}

// Renameable is Index.Renameable over all trees.
func (t Trees) Renameable(from *Site) ([]*Site, error) {
	sites, err := t.gather(from, (*Index).Renameable)
	if err != nil {
		return nil, err
	}
	return sites, t.checkUnreadModules(from, sites)
}

// Rename is Index.Rename over all trees.
func (t Trees) Rename(from *Site, name string) ([]*Site, error) {
	sites, err := t.gather(from, func(x *Index, from *Site) ([]*Site, error) { return x.Rename(from, name) })
	if err != nil {
		return nil, err
	}
	return sites, t.checkUnreadModules(from, sites)
}

// gather asks each tree about each place that it has in common with the answers so far. The result is in order.
func (t Trees) gather(from *Site, ask func(*Index, *Site) ([]*Site, error)) ([]*Site, error) {
	found := map[Place]*Site{}
	isAnswered := map[*Site]bool{}
	for pending := []Place{from.Place}; len(pending) > 0; pending = pending[1:] {
		for _, x := range t {
			start := x.sites[pending[0]]
			if start == nil || isAnswered[start] {
				continue
			}
			sites, err := ask(x, start)
			if err != nil {
				return nil, err
			}
			for _, site := range sites {
				isAnswered[site] = true
				if found[site.Place] == nil {
					found[site.Place], pending = site, append(pending, site.Place)
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), compareSites), nil
}

// checkUnreadModules refuses an output of a module that another tree uses, but is not allowed to read.
func (t Trees) checkUnreadModules(from *Site, sites []*Site) error {
	for _, site := range sites {
		for s := range site.symbols {
			for _, x := range t {
				if at, isUsed := x.unreadModules[s.path]; isUsed && s.kind == Output {
					const format = "cannot rename output %q: %s uses its module, which lies outside that repository; allow_paths in its settings lets tglint follow it"
					return fmt.Errorf(format, from.Name, t[0].line(at.Filename, at.Start.Line))
				}
			}
		}
	}
	return nil
}
