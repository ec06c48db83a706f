package starter

import (
	"slices"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// tally counts deployed units, those of them with an error, and the errors that no other unit has.
type tally struct{ units, failing, errors int }

// errorCounts says where in a tree the errors come from.
type errorCounts struct {
	session     *lint.Session
	settingsDir string
	// errors holds the units of each.
	errors  [][]string
	all     tally
	folders map[string]tally
	units   []*simulate.Unit
	edges   func() []simulate.Edge
}

func countErrors(s *lint.Session, r *lint.Result, settingsDir string) *errorCounts {
	c := &errorCounts{session: s, settingsDir: settingsDir, folders: map[string]tally{}, units: r.Units, edges: sync.OnceValue(r.Edges)}
	fails := map[string]bool{}
	for _, u := range r.Units {
		if u.IsDeployed() {
			fails[u.Dir] = false
		}
	}
	for _, f := range r.Findings {
		if f.Severity == diag.Error {
			c.errors = append(c.errors, f.Units)
			c.add(source.CommonDir(f.Units), tally{errors: 1})
			for _, dir := range f.Units {
				fails[dir] = true
			}
		}
	}
	for dir, isFailing := range fails {
		c.add(dir, tally{units: 1})
		if isFailing {
			c.add(dir, tally{failing: 1})
		}
	}
	return c
}

func (h tally) plus(other tally) tally {
	return tally{h.units + other.units, h.failing + other.failing, h.errors + other.errors}
}

// add counts something for a directory, and for each above it.
func (c *errorCounts) add(dir string, count tally) {
	c.all = c.all.plus(count)
	for more := true; more; dir, more = source.Parent(dir) {
		c.folders[dir] = c.folders[dir].plus(count)
	}
}

func (c *errorCounts) sum(folders []string) (sum tally) {
	for _, folder := range folders {
		sum = sum.plus(c.folders[folder])
	}
	return sum
}

func (c *errorCounts) errorsWithin(folders []string) (n int) {
	for _, units := range c.errors {
		if !slices.ContainsFunc(units, func(dir string) bool { return !isWithinAny(dir, folders) }) {
			n++
		}
	}
	return n
}
