package starter

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/simulate"
)

// Variable is one that get_env asks for with no default.
type Variable struct {
	Name string
	// Reads counts the output reads that cannot be checked without it, and Units those in which it leaves something undecided.
	Reads, Units int
}

const maxVariables = 10

// wantedVariables lists those that would gain most, the best first.
func wantedVariables(r *lint.Result) []Variable {
	obstacles, undecided := r.Coverage().Obstacles, r.AllUndecided()
	var wanted []Variable
	for name := range askedFor(deployed(slices.Concat(r.Units, r.Simulation.Stacks))) {
		v := Variable{Name: name}
		for _, obstacle := range obstacles {
			if obstacle.Reason == diag.UnsetEnv && isListed(name, obstacle.Subject) {
				v.Reads += obstacle.Reads
			}
		}
		for _, open := range undecided {
			if open.IsAboutUnset(name) {
				v.Units += len(open.Units)
			}
		}
		if v.Reads+v.Units > 0 {
			wanted = append(wanted, v)
		}
	}
	slices.SortFunc(wanted, func(a, b Variable) int { return cmp.Or(b.Reads-a.Reads, b.Units-a.Units, cmp.Compare(a.Name, b.Name)) })
	return wanted[:min(len(wanted), maxVariables)]
}

// isListed looks for a name in what diag.List wrote.
func isListed(name, list string) bool {
	list = ", " + list + ", "
	return strings.Contains(list, ", "+name+", ") || strings.Contains(list, ", "+name+" and ")
}

// askedFor counts, for each variable, the units that look it up.
func askedFor(units []*simulate.Unit) map[string]int {
	counts := map[string]int{}
	for _, u := range units {
		for _, name := range u.ReadSet.Variables() {
			counts[name]++
		}
	}
	return counts
}

// mostAskedFor returns the variable that most units look up, of those that pass a test, or "".
func mostAskedFor(units []*simulate.Unit, passes func(name string) bool) (best string) {
	counts := askedFor(units)
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if passes(name) && (best == "" || counts[name] > counts[best]) {
			best = name
		}
	}
	return best
}
