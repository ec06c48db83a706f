package diff

import (
	"cmp"
	"slices"
	"strings"

	"tglint/internal/simulate"
)

// Most units only hand the outputs of their producers on to resources. Where those outputs stay the same, they cannot
// be part of a difference. So the evaluations with which both sides were loaded serve, although the outputs are unknown there.

// compareAsLoaded returns nil if the pair has to be evaluated with its producers' values.
func (c *Comparison) compareAsLoaded(pair Pair) *Unit {
	if pair.Before == nil || pair.After == nil || pair.State != SameState {
		return nil
	}
	before, after := c.before.Loader.TakeEvaluation(pair.Before.Unit.Unit), c.after.Loader.TakeEvaluation(pair.After.Unit.Unit)
	if before == nil || after == nil || !c.before.OnlyPassesOutputsOn(pair.Before) || !c.after.OnlyPassesOutputsOn(pair.After) ||
		!slices.EqualFunc(pair.Before.Dependencies, pair.After.Dependencies, c.givesTheSame) {
		return nil
	}
	u := c.newUnitComparison(pair, onlyValues)
	u.compareSides(c.before.sideOf(pair.Before, before), c.after.sideOf(pair.After, after))
	if len(pair.After.Unit.Reads)+len(pair.Before.Unit.Reads) > 0 && !u.holdsForAnyOutputs() {
		return nil
	}
	return u.finish()
}

// givesTheSame takes a block of each side. Its producer has been compared already, unless nothing in it can differ.
func (c *Comparison) givesTheSame(before, after simulate.Dependency) bool {
	result := c.after.results[after.Producer]
	isSameProducer := c.before.owner(before.Producer) == c.after.owner(after.Producer) && c.before.results[before.Producer] == result
	return before.Label == after.Label && isSameProducer && (result == nil || !result.has(Output) && !result.hidesOutputs && !result.hasOtherOutputTypes)
}

// holdsForAnyOutputs reports whether the module takes the outputs as it did, and all that differs is known without them.
func (u *unitComparison) holdsForAnyOutputs() bool {
	needsOutputs := func(c Change) bool {
		isOpen := func(d Difference) bool { return !d.Before.IsWhollyKnown() || !d.After.IsWhollyKnown() }
		return c.Kind == Resource && c.Action != Update || slices.ContainsFunc(c.Differences, isOpen)
	}
	return !slices.ContainsFunc(u.Changes, needsOutputs) && u.hasSameDeclarations()
}

// hasSameDeclarations lets generated code differ as long as it only sets up providers and the backend.
func (u *unitComparison) hasSameDeclarations() bool {
	files := u.after.declaringFiles()
	declaresOtherwise := func(c Change) bool {
		return c.Kind == Source || c.Kind == Generated && (strings.Contains(c.Name, "/") || slices.Contains(files, c.Name))
	}
	return !u.editsModuleFiles() && slices.Equal(u.before.declaringFiles(), files) && !slices.ContainsFunc(u.Changes, declaresOtherwise)
}

// declaringFiles lists the files of the root module that declare names: each by its path, or by its name if it is generated.
func (s *side) declaringFiles() (files []string) {
	if root := s.plan.root(); root != nil {
		for _, f := range root.Files {
			if f.DeclaresNames() {
				files = append(files, cmp.Or(f.Path, f.Name))
			}
		}
	}
	return files
}
