package lint

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"tglint/internal/cache"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// unitPlace tells a unit from the stack file beside it.
type unitPlace struct {
	dir     string
	isStack bool
}

// unitInView is a unit as one environment has it.
type unitInView struct {
	view *view
	unit *simulate.Unit
}

// describe yields what an index would say of the units of an analysis. Without a table it leaves out what they have read.
func (x *indexing) describe(a *analysis, table *source.TableWriter) iter.Seq[*cache.Unit] {
	count := len(a.views[0].Units) + len(a.views[0].Stacks)
	places, byPlace := make([]unitPlace, 0, count), make(map[unitPlace][]unitInView, count)
	for _, v := range a.views {
		for _, u := range slices.Concat(v.simulation.Stacks, v.simulation.Units) {
			at := unitPlace{u.Dir, u.IsStack}
			if byPlace[at] = append(byPlace[at], unitInView{v, u}); len(byPlace[at]) == 1 {
				places = append(places, at)
			}
		}
	}
	withFindings := map[unitPlace]*cache.Unit{}
	x.addFindings(a, func(dir string) *cache.Unit {
		at := unitPlace{dir, byPlace[unitPlace{dir, false}] == nil}
		if withFindings[at] == nil && byPlace[at] != nil {
			withFindings[at] = &cache.Unit{}
		}
		return withFindings[at]
	})
	return func(yield func(*cache.Unit) bool) {
		for _, at := range places {
			described := cmp.Or(withFindings[at], &cache.Unit{})
			described.Dir, described.IsStack = at.dir, at.isStack
			if addViews(described, byPlace[at], table); !yield(described) {
				return
			}
		}
	}
}

func addViews(described *cache.Unit, views []unitInView, table *source.TableWriter) {
	var reads []*source.ReadSet
	var paths []string
	for _, in := range views {
		u, simulation := in.unit, in.view.simulation
		described.Costs = append(described.Costs, in.view.costOf(u))
		record := u.Record()
		described.Needs, described.Offers = append(described.Needs, record.Needs...), append(described.Offers, record.Offers...)
		described.Outlines = append(described.Outlines, cache.Outline{Environment: in.view.Name, Outline: simulation.OutlineOf(u.Unit)})
		reads, paths = slices.AppendSeq(reads, u.ReadSets), append(paths, u.PathsToUnits()...)
	}
	if table != nil {
		described.Reads = table.Add(reads, paths)
	}
}

// addFindings notes what other units' findings take from each unit's.
func (x *indexing) addFindings(a *analysis, unitIn func(dir string) *cache.Unit) {
	for i := range a.shown {
		if f := &a.shown[i]; unitIn(f.Units[0]) != nil {
			unitIn(f.Units[0]).Causes = append(unitIn(f.Units[0]).Causes, causeOf(f, x.session.nameOf(f)))
		}
	}
	for dir, uses := range a.usedIgnores {
		for _, use := range uses {
			if u := unitIn(dir); u != nil {
				u.UsedIgnores = append(u.UsedIgnores, use.stored())
			}
		}
	}
}

func (use usedIgnore) stored() cache.UsedIgnore {
	at := use.comment
	return cache.UsedIgnore{Readers: project.ReaderKey(at.Filename), Digest: digest(fmt.Appendf(nil, "%q %d %s", at.Filename, at.Start.Byte, use.rule))}
}
