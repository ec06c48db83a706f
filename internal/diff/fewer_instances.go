package diff

import (
	"cmp"
	"path/filepath"
	"slices"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// describeFewerInstances says why a block that stays loses an instance.
func (u *unitComparison) describeFewerInstances(loss *Loss, c *instanceChange, causes []Cause) {
	changed := u.repetitionCauses(*c)
	isShared := func(cause Cause) bool { return u.isShared(cause.File) }
	dropped, defaulted := u.droppedInputBehind(c), u.defaultBehind(c)
	switch shifted := u.shiftedInto(c); {
	case shifted != nil:
		loss.Reason, loss.Successors = Shifted, []string{shifted.name()}
	case dropped != nil:
		loss.blame(dropped)
	case defaulted != "":
		loss.Reason, loss.Variable = FallsToDefault, defaulted
	case slices.ContainsFunc(changed, isShared):
		shared := changed[slices.IndexFunc(changed, isShared)]
		loss.Reason, loss.At = SharedFile, u.edits.span(shared.File, shared.place)
	case len(changed) > 0:
		loss.Reason = Deleted
	case len(causes) > 0:
		loss.Reason = NewSource
	default:
		loss.Reason = Unexplained
	}
}

// isShared reports whether a file gives values to the unit from outside. Its module and its stack file speak of it directly.
func (u *unitComparison) isShared(path string) bool {
	switch {
	case source.Within(path, u.After.Dir) || path == u.After.Config && len(u.after.ReadersOf(path)) == 1 || path == u.After.PlacedAt.Filename:
		return false
	case isCodeFile(path):
		return !slices.Contains(u.After.Sources, path) // It is a producer's.
	}
	return filepath.Ext(path) == ".hcl" || len(u.after.ReadersOf(path)) != 1 || !slices.Contains(u.After.Sources, path)
}

// shiftedInto returns the earlier instance of a counted block that takes on the values of a destroyed one, or nil.
func (u *unitComparison) shiftedInto(lost *instanceChange) *instanceChange {
	if !slices.ContainsFunc(keysIn(lost.at), func(k tfconfig.InstanceKey) bool { return k.Kind == tfconfig.CountKey && k.Index > 0 }) {
		return nil
	}
	for _, c := range slices.Backward(u.updated) {
		if c.before.Block != lost.before.Block || !u.mayCheckLikeness() {
			continue
		}
		// An argument that set the two apart now has the value of the lost one.
		stillDiffer := argumentDifferences(lost.before.Arguments, c.after.Arguments)
		for _, d := range argumentDifferences(lost.before.Arguments, c.before.Arguments) {
			if !slices.ContainsFunc(stillDiffer, func(other Difference) bool { return other.argument() == d.argument() }) {
				return &c
			}
		}
	}
	return nil
}

// droppedInputBehind returns the dropped input that the count or for_each of an instance was made from, or nil.
func (u *unitComparison) droppedInputBehind(c *instanceChange) *DroppedInput {
	for _, r := range u.repetitions(*c) {
		if i := slices.IndexFunc(u.DroppedInputs, func(d DroppedInput) bool { return slices.Contains(r.variables, d.Name) }); i >= 0 {
			return &u.DroppedInputs[i]
		}
	}
	return nil
}

// defaultBehind names a variable whose default is new to the count or for_each of an instance, or returns "".
func (u *unitComparison) defaultBehind(c *instanceChange) (name string) {
	for _, r := range u.repetitions(*c) {
		name = cmp.Or(name, r.newDefault)
	}
	return name
}

func (u *unitComparison) newDefaultIn(repetition Difference) string {
	before := u.before.plan.defaultsBehind(repetition.Before)
	for _, d := range u.after.plan.defaultsBehind(repetition.After) {
		i := slices.IndexFunc(before, func(old variableDefault) bool { return old.module == d.module && old.name == d.name })
		old := u.before.plan.code[d.module]
		wasDeclared := old != nil && old.Variables.Find(d.name) != nil
		switch {
		case i >= 0 && isSame(before[i].value, d.value):
		case !wasDeclared && u.has(Source):
			// The new version decides in another way, and no value of this variable need bring the instance back.
		case i < 0 && d.module == "" && wasDeclared && !u.before.input(d.name).isSet:
			// A condition has turned to a variable that had its default all along.
		default:
			return d.name
		}
	}
	return ""
}

// variableDefault is the default of a variable in the module at an address.
type variableDefault struct {
	module, name string
	value        eval.Value
}

func (plan *indexedPlan) defaultsBehind(v eval.Value) (defaults []variableDefault) {
	causes := v.Causes()
	for _, m := range plan.modules {
		for _, block := range variableBlocks(m.Module) {
			if a := block.Attribute("default"); a != nil && covers(causes, a.Range) {
				defaults = append(defaults, variableDefault{tfconfig.Address{Module: m.Path}.String(), block.Label(), constant(a)})
			}
		}
	}
	return defaults
}
