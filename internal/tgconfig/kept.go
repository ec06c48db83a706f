package tgconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfeval"
)

// Keep says which values of a unit outlive its evaluation, so that a check need not evaluate the unit again.
type Keep struct {
	// Any keeps the source, and must be set for the others to be kept.
	Any, Inputs, Plan bool
	// Unless, if set, is shown each unit that loads. It reports whether the inputs and the plan can be dropped after all.
	Unless func(*Evaluation) bool
}

// Kept returns some of the values, with no tie to the syntax trees or to the evaluator.
func (e *Evaluation) Kept(keep Keep) *Evaluation {
	kept := &Evaluation{Unit: e.Unit, Source: e.Source, Inputs: eval.Unknown(eval.Provenance{})}
	if keep.Inputs && e.root != nil && !e.root.ev.Exhausted() {
		kept.Inputs, kept.kept = e.Inputs.Detached(), keptSyntax{e.FirstStatement(), e.root.inputLayers()}
	}
	if keep.Plan && e.Plan != nil {
		kept.Plan = keptPlan(e.Plan)
	}
	return kept
}

type keptSyntax struct {
	firstStatement diag.Span
	inputs         []inputLayer
}

// inputLayer is the inputs attribute of one file.
type inputLayer struct {
	path, strategy string
	keys           cty.Type
	// isOwn is set if it may be another for the units beside this one.
	isOwn bool
}

func (c *config) inputLayers() (layers []inputLayer) {
	for _, l := range c.mergedLayers() {
		if a := l.doc.body.Attribute("inputs"); a != nil {
			layers = append(layers, inputLayer{l.path, l.strategy, l.memoOf(a).value.Type(), l.siblings == nil || l.memoOf(a).isOwn})
		}
	}
	return layers
}

// SharedInput returns a key that is equal for the units that get an input by the same way from the same lines.
// It is "" unless the evaluation is kept, and only included files that do not depend on the unit set the input.
func (e *Evaluation) SharedInput(name string) (key string) {
	for _, l := range e.kept.inputs {
		switch {
		case l.keys.IsObjectType() && !l.keys.HasAttribute(name):
		case l.isOwn || e.Unit.Partial:
			return ""
		default:
			key += strings.Join([]string{filepath.Dir(e.Unit.Dir), l.path, l.strategy, ""}, "\x00")
		}
	}
	return key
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
	switch {
	case keep.Unless != nil && e.Plan != nil && !e.root.ev.Exhausted() && keep.Unless(e):
		e.Unit.Kept = e.Kept(Keep{})
		e.Unit.Kept.IsDropped = true
	case keep.Any:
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
		if l.doc.body == nil {
			continue
		}
		for a := range l.doc.body.AllAttributes {
			if m := l.memoOf(a); m.done && a.Expr.Range() == at {
				return m.value, true
			}
		}
	}
	return eval.Value{}, false
}

// FirstStatement returns the first block or attribute of the unit's config, on which an ignore comment can stand.
func (e *Evaluation) FirstStatement() diag.Span {
	if e.kept.firstStatement.Filename != "" {
		return e.kept.firstStatement
	}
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
