package simulate

import (
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/tgconfig"
)

// storedFor returns what a block finds in a state: its producer's outputs, or those of each unit of its stack.
func (r *Result) storedFor(d *Dependency, state State) Applied {
	stacks := r.Loader.Stacks()
	switch {
	case d.Producer != nil:
		return state(d.Producer)
	case d.Stack == "" || !stacks.KnowsAllMembers(d.Stack):
		return unknownApplied
	}
	outputs := map[string]eval.Value{}
	for _, member := range stacks.Members[d.Stack] {
		applied := unknownApplied
		if u := r.Unit(member.Dir); u != nil {
			applied = state(u)
		}
		if !member.IsStack && applied.Exists {
			outputs[member.Name] = applied.Outputs
		}
	}
	return Applied{Exists: len(outputs) > 0, Outputs: eval.Object(outputs).Flagged(eval.Real)}
}

// Give returns what dependency.NAME.outputs holds when the block finds some outputs stored. It is the one place that
// decides between real outputs and mocks. It reports false if that cannot be told.
func (d *Dependency) Give(stored Applied) (answer tgconfig.Answer, isKnown bool) {
	source := d.Source
	switch {
	case d.IsUnresolved || d.HasRefusedMerge() && !stored.IsEmpty():
		source = FetchFails
	case source == RealOutputs && stored.IsEmpty():
		source = d.sourceWithoutOutputs()
	}
	switch source {
	case UnknownSource:
		return answer, false
	case RealOutputs:
		answer.Value = d.mergeMocks(stored.Outputs)
	case OnlyMocks:
		answer.Value = d.Mocks.Flagged(eval.Mock)
	case NoOutputs:
		answer = tgconfig.Answer{Value: eval.Null, Fails: true}
	case FetchFails:
		answer = fatal
	}
	answer.Value = answer.Value.With(d.restsOn())
	return answer, true
}

// HasRefusedMerge reports whether Terragrunt stops at the block's merge strategy, which it does once there are outputs.
func (d *Dependency) HasRefusedMerge() bool {
	return d.Merge == "deep" && d.Source == RealOutputs && d.usesMocks()
}

// mergeMocks applies mock_outputs_merge_strategy_with_state. Where it is not sure that a mock is merged, its key is there but unknown.
func (d *Dependency) mergeMocks(stored eval.Value) eval.Value {
	switch {
	case d.Merge == "" || d.refusesMocks():
		return stored
	case !d.Mocks.IsKnown():
		return realValue
	case !d.usesMocks() || !partial.IsKnown(d.Merge):
		return fill(stored, d.Mocks, d.Merge != "shallow", func(eval.Value) eval.Value { return realValue.Flagged(eval.Assumed) })
	}
	return fill(stored, d.Mocks, d.Merge != "shallow", func(mock eval.Value) eval.Value { return mock.Flagged(eval.Mock) })
}

// fill adds a value for each mock whose key the real outputs lack.
func fill(actual, mocks eval.Value, deep bool, valueFor func(mock eval.Value) eval.Value) eval.Value {
	if !actual.IsKnown() || actual.Shape() != eval.Mapping || mocks.Shape() != eval.Mapping {
		return actual
	}
	merged := actual.Attributes()
	for name, mock := range mocks.Attributes() {
		if have, exists := merged[name]; !exists {
			merged[name] = valueFor(mock)
		} else if deep {
			merged[name] = fill(have, mock, true, valueFor)
		}
	}
	return eval.Object(merged).Flagged(eval.Real)
}

// mergedMock says whether the merge strategy supplies a mock for what the real outputs lack.
func (r *Result) mergedMock(read Read, actual Lookup) Presence {
	if read.From.Merge == "" {
		return Absent
	}
	given := read.From.mergeMocks(r.storedFor(read.From, r.Second.After).Outputs)
	found := walk(given, read.Path[:actual.Depth+1], 0)
	if found.Presence == Present && !found.Value.Provenance().Has(eval.Mock) {
		return Undecided
	}
	return found.Presence
}
