package tfeval

import (
	"cmp"
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// Each limit here leaves one block unknown, and the rest of the module is still evaluated.

// noteLimitAt says which limit the block around a place passes.
func (m *moduleInstance) noteLimitAt(at diag.Span, format string, most int) {
	m.noteLimit(diag.LargeValue, cmp.Or(blockAt(m.Module, at), "a block")+" "+fmt.Sprintf(format, most))
}

// noteOutOfSteps follows work that has run out of steps.
func (e *evaluation) noteOutOfSteps() {
	if e.ev.Spent() > limit.Steps {
		e.noteLimit(diag.LargeValue, fmt.Sprintf("the module takes more steps than the limit of %d for one unit", limit.Steps))
	} else {
		e.noteLimit(diag.LargeValue, fmt.Sprintf("an expression of the module takes more steps than the limit of %d", limit.BlockSteps))
	}
}

// mayRepeat charges for the instances that a count or for_each asks for, and reports whether they may be made.
func (s *scope) mayRepeat(a *parser.Attribute, instances int) bool {
	switch {
	case instances > limit.Instances:
		s.noteLimitAt(a.Range, "has more instances than the limit of %d", limit.Instances)
		return false
	case instances > 1 && s.repeated+instances > limit.UnitInstances:
		s.noteLimitAt(a.Range, "would give the unit more instances than the limit of %d", limit.UnitInstances)
		return false
	}
	s.repeated += instances
	isAffordable := false
	s.collect(func() { isAffordable = s.ev.Spend(instances*limit.StepsPerInstance, diag.Span{}) })
	return isAffordable
}

// mayNest is mayRepeat for a dynamic block, which counts together with those around it and within it.
func (s *scope) mayNest(a *parser.Attribute, blocks int) bool {
	if *s.dynamicBlocks+blocks > limit.Instances {
		s.noteLimitAt(a.Range, "has a dynamic block that makes more blocks than the limit of %d", limit.Instances)
		return false
	}
	*s.dynamicBlocks += blocks
	return s.mayRepeat(a, blocks)
}

// mayCall counts the instances of a call together with all that come of the same call in the root module.
func (m *moduleInstance) mayCall(call *tfconfig.Call, instances int) bool {
	for ; m.call != nil; m = m.caller.moduleInstance {
		call = m.call
	}
	count := once(&m.moduleInstances, call, nil, func() *int { return new(int) })
	if *count+instances > limit.ModuleInstances {
		m.noteLimitAt(call.Header, "and the modules below it have more instances than the limit of %d", limit.ModuleInstances)
		return false
	}
	*count += instances
	return true
}

// hasStepsLeft reports whether a block, whose first instance began at some step, may have another evaluated.
func (m *moduleInstance) hasStepsLeft(block *parser.Block, start int) bool {
	hasLeft := m.ev.Spent()-start <= limit.BlockSteps
	if !hasLeft {
		m.noteLimitAt(block.Header, "takes more steps for its instances than the limit of %d", limit.BlockSteps)
	}
	return hasLeft
}

// withinSteps is Evaluator.Collect for work that must not use up the steps of the whole module.
func (e *evaluation) withinSteps(work func()) (problems []eval.Problem) {
	if !e.ev.Allow(limit.BlockSteps, func() { problems = e.ev.Collect(work) }) {
		e.noteOutOfSteps()
		return nil // What failed may have done so only for being cut short.
	}
	return problems
}
