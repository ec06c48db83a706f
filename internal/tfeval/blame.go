package tfeval

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/modsource"
)

// blame follows the root module's variables through an evaluation. That takes time, so it is done only once something fails.
type blame struct {
	variables map[*eval.Origin]blamedVariable
	// expansion is the origin of whatever depends on the instances of a block.
	expansion eval.Origin
}

type blamedVariable struct {
	name    string
	isGiven bool
}

// marked returns the value of a root variable with an origin of its own. The blame may be nil.
func (b *blame) marked(name string, v eval.Value, isGiven bool) eval.Value {
	if b == nil {
		return v
	}
	origin := &eval.Origin{Undecided: true}
	b.variables[origin] = blamedVariable{name, isGiven}
	return v.With(eval.From(origin))
}

// ofExpansion adds a mark to what decides a block's instances. The blame may be nil.
func (b *blame) ofExpansion(cause eval.Provenance) eval.Provenance {
	if b == nil || len(cause.Taints()) == 0 {
		return cause
	}
	return cause.Join(eval.From(&b.expansion))
}

// blameFailures evaluates the module again, to find the variables that each failure depends on.
func (r *Request) blameFailures(place modsource.Place, failures []Failure) (steps int) {
	b := &blame{variables: map[*eval.Origin]blamedVariable{}}
	again, plan := r.evaluateWith(place, b)
	for i := range failures {
		f := &failures[i]
		if j := slices.IndexFunc(again.Failures, f.IsAtSamePlace); j >= 0 && !f.ForAnyInputs {
			b.describe(f, again.Failures[j].Provenance)
		}
	}
	return plan.Steps
}

func (b *blame) describe(f *Failure, provenance eval.Provenance) {
	for _, taint := range provenance.Taints() {
		switch v, isVariable := b.variables[taint.Origin]; {
		case isVariable && v.isGiven:
			f.Inputs = append(f.Inputs, v.name)
		case isVariable:
			f.Defaults = append(f.Defaults, v.name)
		case taint.Origin == &b.expansion:
			f.InputsPickInstances = true
		}
	}
	f.ForAnyInputs = len(f.Inputs)+len(f.Defaults) == 0 && len(f.Calls) == 0 && f.Kind != FileNotThere
}
