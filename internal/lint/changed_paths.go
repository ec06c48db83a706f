package lint

import (
	"path/filepath"
	"slices"

	"tglint/internal/simulate"
	"tglint/internal/source"
)

// changedPaths finds the paths that bear on a unit, in a time that does not grow with the number of the others.
type changedPaths struct {
	all     []changedPath
	changes *source.ChangeIndex
	// byHome holds positions in all.
	byHome map[string][]int
}

func indexPaths(all []changedPath) changedPaths {
	changes, byHome := make([]*source.Change, len(all)), map[string][]int{}
	for i, p := range all {
		changes[i] = p.Change
		if p.home != "" {
			byHome[p.home] = append(byHome[p.home], i)
		}
	}
	return changedPaths{all, source.NewChangeIndex(changes), byHome}
}

// bearingOn lists the paths that a unit reads, or that lie among its code.
func (c changedPaths) bearingOn(u *simulate.Unit) []changedPath {
	read := c.changes.Find(func(change *source.Change) bool { return u.IsTouched(change.Touches) })
	return c.at(append(read, c.positionsAmongCode(u)...))
}

// amongCodeOf lists the paths whose home is the unit's own folder, or that of a module which it runs.
func (c changedPaths) amongCodeOf(u *simulate.Unit) []changedPath {
	return c.at(c.positionsAmongCode(u))
}

func (c changedPaths) positionsAmongCode(u *simulate.Unit) (positions []int) {
	var homes []string
	if !u.IsStack {
		homes = append(homes, u.Dir, filepath.Dir(u.Config))
	}
	if u.Module != nil {
		homes = append(append(homes, u.Module.SourceDir), u.Module.CalledDirs...)
	}
	for _, home := range homes {
		positions = append(positions, c.byHome[home]...)
	}
	return positions
}

func (c changedPaths) at(positions []int) (paths []changedPath) {
	slices.Sort(positions)
	for _, i := range slices.Compact(positions) {
		paths = append(paths, c.all[i])
	}
	return paths
}
