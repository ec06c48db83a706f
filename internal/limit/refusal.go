package limit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tglint/internal/diag"
)

// Refusal is the error of a run that has spent its budget.
type Refusal struct {
	Units int
	// Afforded counts the units, from the first on, that the last Spend had charged when the budget ran out.
	Afforded int
	// Costliest holds the units and files that took most until then, the worst first.
	Costliest []Spender
}

// Spender is a unit or a file, and its steps.
type Spender struct {
	Name  string
	Steps int
}

// maxNamed bounds the list in a refusal.
const maxNamed = 5

func (b *Budget) refusal(afforded int) *Refusal {
	steps := map[string]int{}
	for _, c := range b.charges {
		steps[c.path] += c.steps
	}
	paths := slices.SortedFunc(maps.Keys(steps), func(a, b string) int { return cmp.Or(cmp.Compare(steps[b], steps[a]), cmp.Compare(a, b)) })
	r := &Refusal{Units: b.units, Afforded: afforded}
	for _, path := range paths[:min(len(paths), maxNamed)] {
		r.Costliest = append(r.Costliest, Spender{b.name(path), steps[path]})
	}
	return r
}

func (r *Refusal) Error() string {
	named := make([]string, len(r.Costliest))
	for i, spender := range r.Costliest {
		named[i] = fmt.Sprintf("%s (%d)", spender.Name, spender.Steps)
	}
	return fmt.Sprintf("not checked: the run takes more steps than the limit of %d, its budget for %s (%d, and %d a unit). Most went to %s. Simplify the loops and large values there",
		StepsOfRun(r.Units), diag.Count(r.Units, "unit"), RunSteps, RunStepsPerUnit, strings.Join(named, ", "))
}
