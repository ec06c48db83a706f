package lint

import (
	"slices"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// headcount counts deployed units, those of them with an error, and the errors that no other unit has.
type headcount struct{ units, failing, errors int }

// errorCensus says where in a tree the errors come from.
type errorCensus struct {
	session     *Session
	settingsDir string
	// errors holds the units of each.
	errors  [][]string
	all     headcount
	folders map[string]headcount
	edges   func() []simulate.Edge
}

func (s *Session) newErrorCensus(r *Result, settingsDir string) *errorCensus {
	c := &errorCensus{session: s, settingsDir: settingsDir, folders: map[string]headcount{}, edges: sync.OnceValue(r.Edges)}
	fails := map[string]bool{}
	for _, u := range r.Units {
		if u.IsDeployed() {
			fails[u.Dir] = false
		}
	}
	for _, f := range r.Findings {
		if f.Severity == diag.Error {
			c.errors = append(c.errors, f.Units)
			c.add(commonFolder(f.Units), headcount{errors: 1})
			for _, dir := range f.Units {
				fails[dir] = true
			}
		}
	}
	for dir, isFailing := range fails {
		c.add(dir, headcount{units: 1})
		if isFailing {
			c.add(dir, headcount{failing: 1})
		}
	}
	return c
}

func (h headcount) plus(other headcount) headcount {
	return headcount{h.units + other.units, h.failing + other.failing, h.errors + other.errors}
}

// add counts something for a directory, and for each above it.
func (c *errorCensus) add(dir string, count headcount) {
	c.all = c.all.plus(count)
	for more := true; more; dir, more = source.Parent(dir) {
		c.folders[dir] = c.folders[dir].plus(count)
	}
}

func (c *errorCensus) sum(folders []string) (sum headcount) {
	for _, folder := range folders {
		sum = sum.plus(c.folders[folder])
	}
	return sum
}

func (c *errorCensus) errorsWithin(folders []string) (n int) {
	for _, units := range c.errors {
		if !slices.ContainsFunc(units, func(dir string) bool { return !isWithinAny(dir, folders) }) {
			n++
		}
	}
	return n
}
