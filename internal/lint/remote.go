package lint

import (
	"context"
	"fmt"
	"slices"

	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/modsource"
	"tglint/internal/project"
)

// Batch is some sources to download, and what limits that.
type Batch struct {
	Sources []modsource.Address
	// Checkout is the top of the tree.
	Checkout string
	// Hosts is fetch_hosts.
	Hosts []string
	// IsUnderReview is set if the change under --base may have chosen the sources. BaseSources are those that it cannot have.
	IsUnderReview bool
	BaseSources   []modsource.Address
}

// Download puts a batch in the cache, and reports whether the cache has changed.
type Download func(Batch) (hasChanged bool)

// maxFetchRounds is as deep as stacks, and then modules, are followed: first in the base, then in the change.
const maxFetchRounds = 2 * (limit.StackDepth + limit.ModuleDepth + 2)

// FetchSources lints and has what is named downloaded, until nothing new is named: a remote stack names units,
// a unit its module, and a module those that it calls. Each source is handed over once.
func FetchSources(ctx context.Context, options Options, download Download) error {
	options.IgnoreBaseline, options.Watch, options.Progress = true, false, nil
	// A trusted ref tells which hosts are known, just as a base does.
	if options.Base == "" && options.TrustedRef != trustNone {
		options.Base = options.TrustedRef
	}
	asked := map[modsource.Address]bool{}
	downloadNew := func(batch Batch) (hasChanged bool) {
		batch.Sources = slices.DeleteFunc(batch.Sources, func(a modsource.Address) bool {
			a.Subdir = ""
			wasAsked := asked[a]
			asked[a] = true
			return wasAsked
		})
		return len(batch.Sources) > 0 && download(batch)
	}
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
		if !slices.ContainsFunc(s.batches(a), downloadNew) {
			// Only now is a path wrong: until then a remote stack might have generated it.
			_, err = s.selectPaths(a)
			return err
		}
	}
	return fmt.Errorf("remote sources name each other more than %d deep", maxFetchRounds)
}

// batches puts the base before the change, since a host that the base names may show only once its stacks are fetched.
func (s *Session) batches(a *analysis) []Batch {
	head := Batch{Sources: s.remoteSources(a), Checkout: s.Root(), Hosts: s.Settings.FetchHosts}
	if a.base == nil {
		head.IsUnderReview = s.options.TrustedRef == trustNone
		return []Batch{head}
	}
	// The settings give environment variables and feature flags to the base too, and so can redirect its sources.
	changesSettings := slices.Contains(a.base.changed, s.Settings.Path) || slices.Contains(a.base.changed, s.fs.Target(s.Settings.Path))
	head.IsUnderReview, head.BaseSources = true, s.sourcesOfBase(a.base, changesSettings)
	base := head
	base.Sources, base.IsUnderReview = s.remoteSources(a.base.analysis), changesSettings
	return []Batch{base, head}
}

// sourcesOfBase lists the sources of all the units of the base, or of only those that no variable can redirect.
func (s *Session) sourcesOfBase(b *base, onlyFixed bool) (sources []modsource.Address) {
	for _, v := range b.views {
		tree := v.simulation.Project
		units := slices.DeleteFunc(slices.Concat(tree.Stacks, tree.Units), func(u *project.Unit) bool {
			isFixed := !u.IsStack && u.PlacedAt.Filename == "" && !u.SourceProvenance.Has(eval.Changeable)
			return onlyFixed && !isFixed
		})
		sources = append(sources, sourcesOf(units)...)
	}
	return sources
}

// remoteSources lists, with repeats, what the selection needs in any environment.
func (s *Session) remoteSources(a *analysis) (sources []modsource.Address) {
	for _, v := range a.views {
		sources = append(sources, sourcesOf(s.neededUnits(v))...)
	}
	return sources
}

func sourcesOf(units []*project.Unit) (sources []modsource.Address) {
	for _, u := range units {
		sources = append(sources, u.RemoteSources...)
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
