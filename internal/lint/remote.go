package lint

import (
	"context"
	"fmt"
	"slices"

	"tglint/internal/limit"
	"tglint/internal/modsource"
	"tglint/internal/project"
)

// Download puts sources in the cache, from no other hosts than the settings allow, and reports whether the cache has changed.
type Download func(sources []modsource.Address, hosts []string) (hasChanged bool)

// maxFetchRounds is as deep as stacks, and then modules, are followed.
const maxFetchRounds = limit.StackDepth + limit.ModuleDepth + 2

// FetchSources lints and has what is named downloaded, until nothing new is named: a remote stack names units,
// a unit its module, and a module those that it calls. Each source is handed over once.
func FetchSources(ctx context.Context, options Options, download Download) error {
	options.IgnoreBaseline, options.Watch, options.Progress = true, false, nil
	asked := map[modsource.Address]bool{}
	for range maxFetchRounds {
		// A snapshot never sees a change to the cache, so each round needs a session of its own.
		s, err := Open(options)
		if err != nil {
			return err
		}
		a, err := s.analyzeAll(ctx)
		if err != nil {
			return err
		}
		var fresh []modsource.Address
		for _, address := range s.remoteSources(a) {
			if !asked[address] {
				asked[address], fresh = true, append(fresh, address)
			}
		}
		if len(fresh) == 0 || !download(fresh, s.Settings.FetchHosts) {
			// Only now is a path wrong: until then a remote stack might have generated it.
			_, err = s.selectPaths(a)
			return err
		}
	}
	return fmt.Errorf("remote sources name each other more than %d deep", maxFetchRounds)
}

// remoteSources lists, with repeats, what the selection needs in any environment.
func (s *Session) remoteSources(a *analysis) (sources []modsource.Address) {
	if a.base != nil {
		sources = s.remoteSources(a.base.analysis)
	}
	for _, v := range a.views {
		for _, u := range s.neededUnits(v) {
			sources = append(sources, u.RemoteSources...)
		}
	}
	return sources
}

// neededUnits returns the deployed units below the paths, their producers, and every deployed stack, since any may generate a producer.
// Files select by what is read, which is not known until all is fetched, so they stand for the whole tree.
func (s *Session) neededUnits(v *view) (needed []*project.Unit) {
	isWholeTree := len(s.dirs) == 0 || len(s.files) > 0
	isChecked := func(u *project.Unit) bool { return u.Role == project.Deployed && !s.Settings.Excludes(u.Dir) }
	seen := map[*project.Unit]bool{}
	add := func(u *project.Unit) {
		if u != nil && !seen[u] {
			seen[u], needed = true, append(needed, u)
		}
	}
	tree := v.simulation.Project
	for _, u := range slices.Concat(tree.Stacks, tree.Units) {
		if isStack := tree.Unit(u.Dir) != u; isChecked(u) && (isStack || v.covers(u.Dir) && (isWholeTree || s.isBelowPaths(u.Dir))) {
			add(u)
		}
	}
	for i := 0; i < len(needed); i++ {
		for _, edge := range needed[i].Edges {
			add(edge.To)
		}
	}
	return needed
}
