package diff

import (
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// side is one unit of a pair, evaluated. For the side that an added unit lacks, all of it is empty.
type side struct {
	*tree
	unit       *simulate.Unit
	evaluation *tgconfig.Evaluation
	module     *tfeval.RootModule
	plan       *indexedPlan
	settings   tgconfig.Settings
	// variableReads is nil until references is asked.
	variableReads map[string][]diag.Span
}

func (t *tree) side(u *simulate.Unit, withTraces bool) *side {
	if u == nil {
		return t.sideOf(nil, &tgconfig.Evaluation{Inputs: eval.Object(nil), Plan: &tfeval.Plan{}})
	}
	return t.sideOf(u, t.evaluate(u, withTraces))
}

func (t *tree) sideOf(u *simulate.Unit, e *tgconfig.Evaluation) *side {
	s := &side{tree: t, unit: u, evaluation: e, plan: indexPlan(e.Plan), settings: e.Settings()}
	if u != nil {
		s.module = e.Unit.Module
	}
	return s
}

// isModuleRead reports whether all names that the module declares are known.
func (s *side) isModuleRead() bool {
	return s.unit == nil || s.module != nil && (s.module.Incomplete == nil || s.module.HasNoCode)
}

// keep spares the readers of a unit another evaluation of it.
func (s *side) keep(withTraces bool) {
	if s.unit != nil && (!withTraces || s.hasOtherOutputs(s.unit)) {
		s.states(withTraces).Put(s.unit, s.owned(s.unit, s.evaluation))
	}
}
