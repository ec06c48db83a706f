package simulate

import "tglint/internal/tgconfig"

// Level is above that of each producer of the unit, unless the two are on a cycle.
func (u *Unit) Level() int { return u.level }

// ProducersOf lists the units whose values a unit may read. One may be listed twice.
func (r *Result) ProducersOf(u *Unit) (producers []*Unit) {
	for i := range u.Dependencies {
		for producer := range r.producersOf(&u.Dependencies[i]) {
			if u.Dependencies[i].Referenced {
				producers = append(producers, producer)
			}
		}
	}
	for _, h := range u.HiddenReads {
		producers = append(producers, h.Producer)
	}
	return producers
}

// ProducersIn returns what a unit is given in a tree where all is applied. Unlike a Run, it keeps nothing.
func (r *Result) ProducersIn(state State, u *Unit) tgconfig.Producers {
	return producers{&Run{Result: r, Scenario: r.Scenario, From: state, After: state}, u}
}

// AppliedAfter returns what a unit leaves in its state. With no evaluation, that is what its code tells without its producers.
func AppliedAfter(u *Unit, e *tgconfig.Evaluation) Applied {
	if e == nil {
		return appliedBy(u, u.Module)
	}
	return appliedBy(u, moduleAfter(u, e))
}

// OnlyPassesOutputsOn reports whether all that a unit gets from others is real outputs, which go into its resources as they are.
// Its own outputs then do not depend on them.
func (r *Result) OnlyPassesOutputsOn(u *Unit) bool {
	isPlainBlock := func(d Dependency) bool {
		return d.Source == RealOutputs && d.Merge == "" && !d.InReadConfig() && d.Producer != nil && d.Producer.level < u.level
	}
	for _, d := range u.Dependencies {
		if !isPlainBlock(d) {
			return false
		}
	}
	for _, read := range u.Unit.Reads {
		if read.Route != tgconfig.Directly || !u.onlyPassesOn(Read{OutputRead: read}) {
			return false
		}
	}
	return len(withoutLookups(u.HiddenReads)) == 0 && !r.needsEvaluation(u)
}
