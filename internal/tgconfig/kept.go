package tgconfig

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfeval"
)

// Keep says which values of a unit outlive its evaluation, so that a check need not evaluate the unit again.
type Keep struct {
	// Any keeps the source, and must be set for the others to be kept.
	Any, Inputs, Plan bool
}

// Kept returns some of the values, with no tie to the syntax trees or to the evaluator.
func (e *Evaluation) Kept(keep Keep) *Evaluation {
	kept := &Evaluation{Unit: e.Unit, Source: e.Source, Inputs: eval.Unknown(eval.Provenance{})}
	if keep.Inputs && e.root != nil && !e.root.ev.Exhausted() {
		kept.Inputs = e.Inputs.Detached()
	}
	if keep.Plan && e.Plan != nil {
		kept.Plan = keptPlan(e.Plan)
	}
	return kept
}

func keptPlan(plan *tfeval.Plan) *tfeval.Plan {
	kept := &tfeval.Plan{
		Unexpanded: plan.Unexpanded, Moves: plan.Moves,
		Providers: slices.Clone(plan.Providers), Imports: slices.Clone(plan.Imports), Removals: plan.Removals,
	}
	for _, instance := range plan.Resources {
		copied := *instance
		copied.Arguments = instance.Arguments.Detached()
		kept.Resources = append(kept.Resources, &copied)
	}
	for i, provider := range kept.Providers {
		kept.Providers[i].Arguments = provider.Arguments.Detached()
	}
	for i, entry := range kept.Imports {
		kept.Imports[i].ID = entry.ID.Detached()
	}
	return kept
}

// keepValues is the last step of loading a unit.
func (e *Evaluation) keepValues(keep Keep) *Unit {
	if keep.Any {
		e.Unit.Kept = e.Kept(keep)
	}
	return e.Unit
}

// ValueAt returns the value of the attribute whose expression stands at a span, in the unit's config or a file that it includes.
func (e *Evaluation) ValueAt(at diag.Span) (eval.Value, bool) {
	if e.root == nil {
		return eval.Value{}, false
	}
	for _, l := range e.root.allLayers() {
		for a, m := range l.memos {
			if m.done && a.Expr.Range() == at {
				return m.value, true
			}
		}
	}
	return eval.Value{}, false
}

// FirstStatement returns the first block or attribute of the unit's config, on which an ignore comment can stand.
func (e *Evaluation) FirstStatement() diag.Span {
	var starts []diag.Span
	if e.root != nil && e.root.own != nil && e.root.own.doc.body != nil {
		for _, block := range e.root.own.doc.body.Blocks {
			starts = append(starts, block.Header)
		}
		for _, a := range e.root.own.doc.body.Attributes {
			starts = append(starts, a.NameRange)
		}
	}
	if len(starts) == 0 {
		return diag.StartOf(e.Unit.Config)
	}
	return slices.MinFunc(starts, diag.CompareSpans)
}
