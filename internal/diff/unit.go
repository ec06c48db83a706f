package diff

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// version is one unit of a pair, evaluated. For the side that an added unit lacks, all of it is empty.
type version struct {
	*tree
	unit       *simulate.Unit
	evaluation *tgconfig.Evaluation
	module     *tfeval.RootModule
	config     *config
	settings   tgconfig.Settings
	// variableReads is nil until references is asked.
	variableReads map[string][]diag.Span
}

func (t *tree) version(u *simulate.Unit, withTraces bool) *version {
	v := &version{tree: t, unit: u, evaluation: &tgconfig.Evaluation{Inputs: eval.Object(nil), Plan: &tfeval.Plan{}}}
	if u != nil {
		v.evaluation = t.evaluate(u, withTraces)
		v.module = v.evaluation.Unit.Module
	}
	v.config, v.settings = newConfig(v.evaluation.Plan), v.evaluation.Settings()
	return v
}

// isModuleRead reports whether all names that the module declares are known.
func (v *version) isModuleRead() bool {
	return v.unit == nil || v.module != nil && (v.module.Incomplete == nil || v.module.HasNoCode)
}

// unitComparison fills in the result for one pair.
type unitComparison struct {
	*Unit
	before, after *version
	edits         *edits
	isTraced      bool
	plan          *planner
	// effects holds the parts of resources and outputs that differ, with their traces.
	effects []Difference
	// unexpanded holds the blocks that come or go with instances that are not known.
	unexpanded []instanceChange
	// idle is nil until idleMoves is asked.
	idle *[]move
}

func (c *Comparison) compare(pair Pair, withTraces bool) (result *Unit) {
	result = &Unit{Pair: pair, comparison: c}
	defer func() {
		if cause := recover(); cause != nil {
			*result = Unit{Pair: pair, comparison: c, hidesOutputs: true, NotCompared: []string{"tglint failed on it: " + tgconfig.DescribePanic(cause)}}
		}
	}()
	u := &unitComparison{Unit: result, edits: c.edits, isTraced: withTraces}
	if pair.After == nil {
		u.add(State, "address", c.before.stateAddress(pair.Before), eval.Null)
		return result
	}
	if pair.After.IsStack {
		u.notCompared("the units that the stack places, of which some cannot be read")
		return result
	}
	u.before, u.after = c.before.version(pair.Before, withTraces), c.after.version(pair.After, withTraces)
	if u.isReadable() {
		u.compareAll()
	}
	u.before.keep(withTraces)
	u.after.keep(withTraces)
	u.noteGaps()
	for i := range u.Changes {
		u.Changes[i].detach()
	}
	return result
}

// isReadable reports false if one side lacks parts that the other has, which would all look changed.
func (u *unitComparison) isReadable() bool {
	isUnparsable := func(f tgconfig.Fault) bool { return f.Kind == tgconfig.Unparsable || f.Kind == tgconfig.Refused }
	return !slices.ContainsFunc(u.After.Faults, isUnparsable) && (u.Before == nil || u.Before.Partial == u.After.Partial)
}

func (u *unitComparison) compareAll() {
	u.planResources()
	u.compareSource()
	u.compareState()
	u.compareDependencies()
	u.compareInputs()
	u.addEach(Generated, u.before.settings.Generated, u.after.settings.Generated)
	u.addEach(Hook, u.before.settings.Hooks, u.after.settings.Hooks)
	u.addEach(Setting, u.before.settings.Others, u.after.settings.Others)
	u.compareModuleSettings()
	u.compareResources()
	u.compareOutputs()
	if u.isTraced && u.mayHarm {
		u.findDroppedInputs()
		u.findLosses()
	}
}

// isApplied reports whether the second unit is applied on the resources of the first.
func (u *unitComparison) isApplied() bool {
	return u.edits != nil && u.Before != nil && u.State != OtherState
}

// add records a value if it differs, and reports whether it does.
func (u *unitComparison) add(kind Kind, name string, before, after eval.Value, decidedBy ...eval.Value) bool {
	change, differs := valueChange(kind, name, before, after)
	if !differs {
		return false
	}
	if u.isTraced && u.Before != nil && u.After != nil {
		causes := slices.Clone(change.Differences)
		if len(decidedBy) == 2 {
			causes = append(causes, new(differ).differences(name, tfeval.Bounded(decidedBy[0]), tfeval.Bounded(decidedBy[1]))...)
		}
		change.Causes = u.causesOf(causes)
	}
	if after.Provenance().Has(eval.Failed) && !before.Provenance().Has(eval.Failed) {
		change.Note = "the new value cannot be evaluated"
	}
	if kind == Output && u.isTraced {
		u.effects = append(u.effects, change.Differences...)
	}
	u.Changes = append(u.Changes, change)
	return true
}

// addEach compares two objects key by key.
func (u *unitComparison) addEach(kind Kind, before, after eval.Value) {
	for _, name := range keysOf(before, after) {
		was, _ := attribute(before, name)
		is, _ := attribute(after, name)
		u.add(kind, name, was, is)
	}
}

func (u *unitComparison) compareOutputs() {
	outputs := func(v *version) eval.Value {
		if v.module == nil {
			return eval.Object(nil)
		}
		return v.module.StoredOutputs()
	}
	before, after := outputs(u.before), outputs(u.after)
	if u.after.module == nil || u.Before != nil && u.before.module == nil {
		return
	}
	for i, name := range keysOf(before, after) {
		was, isInBefore := attribute(before, name)
		is, isInAfter := attribute(after, name)
		if !isInBefore && !u.before.isModuleRead() || !isInAfter && !u.after.isModuleRead() {
			continue
		}
		if !u.before.showsOutput(name, isInBefore) || !u.after.showsOutput(name, isInAfter) {
			name = eval.MaskedKey(i + 1)
		}
		if u.add(Output, name, was, is) && u.Before != nil {
			u.addFallbackCauses(u.before.outputLines(name), u.after.outputLines(name))
		}
	}
}

func (v *version) outputLines(name string) []eval.Lines {
	if output, isDeclared := v.module.Output(name); isDeclared {
		return []eval.Lines{linesAt(output.Span)}
	}
	return nil
}

// addFallbackCauses serves the latest change if none of the lines of its value has changed: its name has, or its code.
func (u *unitComparison) addFallbackCauses(before, after []eval.Lines) {
	change := &u.Changes[len(u.Changes)-1]
	if len(change.Causes) == 0 {
		change.Causes = u.causesAt(before, after)
	}
	if len(change.Causes) == 0 {
		change.Causes = u.sourceCauses()
	}
}

// showsOutput is false for a name that the unit may generate from the environment.
func (v *version) showsOutput(name string, isThere bool) bool {
	if !isThere {
		return true
	}
	output, _ := v.module.Output(name)
	return isCodeFile(output.Span.Filename) || v.ShownName(v.unit, name) == name
}

func (u *unitComparison) notCompared(format string, args ...any) {
	if clause := fmt.Sprintf(format, args...); !slices.Contains(u.NotCompared, clause) {
		u.NotCompared = append(u.NotCompared, clause)
	}
}
