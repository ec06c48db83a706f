package check

import (
	"maps"
	"slices"

	"tglint/internal/eval"
	"tglint/internal/model"
	"tglint/internal/tgconfig"
)

// A unit's inputs and resources are large, and most units pass the checks that read them. So those checks are first
// tried while the unit loads, and only a unit that does not surely pass them has its values kept.

// maxEarlySteps leaves a costly condition to Run, which charges for it.
const maxEarlySteps = 5000

// Keep returns what must be kept of each unit as it is loaded, for some checks to run. It does not use the options' Units.
func Keep(checks []*Check, options Options) tgconfig.Keep {
	keep := keepFor(partsOf(checks))
	keep.Any = len(checks) > 0
	early := slices.DeleteFunc(slices.Clone(checks), func(c *Check) bool { return !c.needsValues })
	if len(early) == 0 || slices.ContainsFunc(early, (*Check).needsTree) {
		return keep
	}
	parts, shared := conditionPartsOf(early), &eval.Shared{}
	keep.Unless = func(e *tgconfig.Evaluation) bool {
		unit := model.OfValues(options.NameOf(e.Unit.Dir), e, parts).Operands(parts)
		return !slices.ContainsFunc(early, func(c *Check) bool { return options.Applies(c, e.Unit) && !c.surelyHolds(shared, unit) })
	}
	return keep
}

func keepFor(parts model.Parts) tgconfig.Keep {
	return tgconfig.Keep{Inputs: parts["inputs"], Plan: parts.NeedsPlan()}
}

func conditionPartsOf(checks []*Check) model.Parts {
	parts := model.Parts{}
	for _, c := range checks {
		maps.Copy(parts, c.conditionReads)
	}
	return parts
}

// takesKeptValues reports whether a check takes the inputs or the resources of a unit from what was kept of it.
func (c *Check) takesKeptValues() bool {
	keep := keepFor(c.conditionReads)
	if c.readsUnits {
		keep = keepFor(c.reads())
	}
	return keep.Inputs || keep.Plan
}

// needsTree reports whether a check cannot be decided on the values of one unit.
func (c *Check) needsTree() bool { return c.readsUnits || !c.conditionReads.AreValues() }

func (c *Check) surelyHolds(shared *eval.Shared, unit map[string]eval.Value) bool {
	ev := eval.NewWithin(shared, maxEarlySteps)
	value, problems := (&scope{check: c, unit: unit}).evaluateWith(ev, c.condition)
	holds, _ := value.AsBool()
	return holds && len(problems) == 0
}
