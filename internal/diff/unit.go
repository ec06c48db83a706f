package diff

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// unitComparison fills in the result for one pair.
type unitComparison struct {
	*Unit
	before, after *side
	edits         *edits
	// findsHarms is set, with isTraced, if the rules ask.
	findsHarms bool
	isTraced   bool
	planner    *planner
	// effects holds the parts of resources and outputs that differ, with their traces.
	effects           []Difference
	repetitionsByName source.Cache[[2]string, *repetition]
	// updated holds the instances whose arguments differ, if harms are asked for.
	updated []instanceChange
	// unexpanded holds the blocks that come or go with instances that are not known.
	unexpanded []instanceChange
	// idle is nil until idleMoves is asked.
	idle *index[move]
	// likenessChecks counts the pairs of instances that were held against each other.
	likenessChecks int
}

// depth says how much a comparison works out.
type depth uint8

const (
	onlyValues depth = iota
	withCauses
	withHarms
)

func (c *Comparison) compare(pair Pair, wanted depth) (result *Unit) {
	defer func() {
		if cause := recover(); cause != nil {
			result = &Unit{Pair: pair, comparison: c, hidesOutputs: true, NotCompared: []string{"tglint failed on it: " + tgconfig.DescribePanic(cause)}}
		}
	}()
	if wanted == onlyValues {
		if result = c.compareAsLoaded(pair); result != nil {
			return result
		}
	}
	u := c.newUnitComparison(pair, wanted)
	switch {
	case pair.After == nil:
		u.add(State, "address", c.before.stateAddress(pair.Before), eval.Null)
	case pair.After.IsStack:
		u.notCompared("the units that the stack places, of which some cannot be read")
	default:
		u.compareSides(c.before.side(pair.Before, u.isTraced), c.after.side(pair.After, u.isTraced))
		u.finish()
	}
	return u.Unit
}

func (c *Comparison) newUnitComparison(pair Pair, wanted depth) *unitComparison {
	return &unitComparison{Unit: &Unit{Pair: pair, comparison: c}, edits: c.edits, isTraced: wanted != onlyValues, findsHarms: wanted == withHarms}
}

func (u *unitComparison) compareSides(before, after *side) {
	if u.before, u.after = before, after; u.isReadable() {
		u.compareAll()
		u.noteGaps()
	} else {
		u.hideOutputs("all of it, since its config cannot be read")
	}
	u.compareErrors()
}

// finish keeps the outputs for the unit's readers, and lets the evaluations go.
func (u *unitComparison) finish() *Unit {
	u.forgiveMovedCode()
	u.before.keep(u.isTraced)
	u.after.keep(u.isTraced)
	for i := range u.Changes {
		u.Changes[i].detach()
	}
	return u.Unit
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
	u.compareLockedProviders()
	u.compareResources()
	u.compareOutputs()
	u.compareDataSources()
	if u.findsHarms && u.mayHarm {
		u.findDroppedInputs()
		u.findLosses()
	}
}

// isApplied reports whether the second unit is applied on the resources of the first.
func (u *unitComparison) isApplied() bool {
	return u.edits != nil && u.Before != nil && u.State != OtherState
}

// add records a value if it differs, and else returns nil. The result may be edited until the next change is recorded.
func (u *unitComparison) add(kind Kind, name string, before, after eval.Value) *Change {
	d := differ{showsLines: kind == Generated}
	differences := d.differences(name, before, after)
	if len(differences) == 0 {
		return nil
	}
	change := Change{Kind: kind, Name: name, Differences: differences, IsCertain: isCertain(differences), Before: eval.Null, After: eval.Null}
	if u.isTraced {
		change.Before, change.After = d.wholeValues(name, before, after)
	}
	if u.isTraced && u.Before != nil && u.After != nil {
		change.Causes = u.causesOf(differences)
	}
	u.Changes = append(u.Changes, change)
	return &u.Changes[len(u.Changes)-1]
}

// addEach compares two objects key by key.
func (u *unitComparison) addEach(kind Kind, before, after eval.Value) {
	for _, name := range keysOf(before, after) {
		was, _ := attribute(before, name)
		is, _ := attribute(after, name)
		u.add(kind, name, was, is)
	}
}
