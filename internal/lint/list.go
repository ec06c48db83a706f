package lint

import (
	"iter"

	"tglint/internal/model"
	"tglint/internal/simulate"
)

// Models yields the selected units that are deployed, each as its environment has it once all is applied.
// A model is large, so each is built only when its turn comes.
func (s *Session) Models(r *Result) iter.Seq[*model.Unit] {
	return func(yield func(*model.Unit) bool) {
		runs := map[*simulate.Result]*simulate.Run{}
		for _, selected := range r.Units {
			simulation := r.SimulationOf(selected.Dir)
			u := simulation.Unit(selected.Dir)
			if !u.IsDeployed() {
				continue
			}
			if runs[simulation] == nil {
				runs[simulation] = simulation.Settle()
			}
			if !yield(model.Describe(simulation, u, runs[simulation].Evaluate(u), s.Name)) {
				return
			}
		}
	}
}
