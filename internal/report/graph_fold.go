package report

import (
	"cmp"
	"slices"
	"strings"
)

// A picture with more nodes or arrows than this no longer reads on one screen.
const (
	maxPictureNodes  = 50
	maxPictureArrows = 100
)

// ancestor cuts a path down to its first few directories. Steps upward do not count.
func ancestor(path string, levels int) string {
	parts := strings.Split(path, "/")
	upward := 0
	for upward < len(parts) && parts[upward] == ".." {
		upward++
	}
	return strings.Join(parts[:upward+min(levels, len(parts)-upward)], "/")
}

// folded makes one node of the units in each directory some levels down. A unit that is alone there stays itself.
func (g graphDocument) folded(levels int) graphDocument {
	if levels == 0 {
		return g
	}
	members := map[string][]graphUnit{}
	for _, u := range g.Units {
		dir := ancestor(u.Path, levels)
		members[dir] = append(members[dir], u)
	}
	nodeOf := func(path string) string {
		if dir := ancestor(path, levels); len(members[dir]) > 1 {
			return dir
		}
		return path
	}
	folded := graphDocument{Version: g.Version, Units: []graphUnit{}, Edges: []graphEdge{}}
	hasHazard := map[string]bool{}
	for _, e := range g.Edges {
		if e.From, e.To = nodeOf(e.From), nodeOf(e.To); e.From != e.To || len(members[e.From]) < 2 {
			folded.Edges = append(folded.Edges, e)
		} else if e.Hazard {
			hasHazard[e.From] = true
		}
	}
	for dir, units := range members {
		if len(units) > 1 {
			units = []graphUnit{{Path: dir, Folded: len(units), Hazard: hasHazard[dir]}}
		}
		folded.Units = append(folded.Units, units[0])
	}
	slices.SortFunc(folded.Units, func(a, b graphUnit) int { return cmp.Compare(a.Path, b.Path) })
	folded.Edges = distinctEdges(folded.Edges)
	return folded
}

// foldThatFits returns the finest fold that makes a large graph readable, or 0 if the graph is small or no fold helps.
// It would rather be too large than hide most units in one node, or naming that directory would show no more.
func (g graphDocument) foldThatFits() (best int) {
	if len(g.Units) <= maxPictureNodes {
		return 0
	}
	isOneLump := true
	for levels := 1; ; levels++ {
		folded := g.folded(levels)
		fits := len(folded.Units) <= maxPictureNodes && len(folded.arrows()) <= maxPictureArrows
		switch {
		case !fits && !isOneLump:
			return best
		case len(folded.Units) == len(g.Units):
			return 0
		}
		best, isOneLump = levels, slices.ContainsFunc(folded.Units, func(u graphUnit) bool { return 2*u.Folded > len(g.Units) })
	}
}
