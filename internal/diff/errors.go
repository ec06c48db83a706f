package diff

import (
	"maps"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

// compareErrors keeps a unit from being called unchanged if it stops working, or starts to. The rules say what is wrong.
func (u *unitComparison) compareErrors() {
	if u.edits == nil || u.Before == nil {
		return
	}
	before, after := u.before.errors(), u.after.errors()
	for _, key := range slices.Sorted(maps.Keys(after)) {
		at := after[key]
		isListed := slices.ContainsFunc(u.Failures, func(f Failure) bool { return f.Covers(at) })
		if _, isOld := before[key]; !isOld && !isListed && !slices.Contains(u.NewErrors, at) {
			u.NewErrors = append(u.NewErrors, at)
		}
	}
	if len(after) < len(before) && u.IsSame() {
		u.notCompared("what its state holds, since the base has an error that the change mends")
	}
}

// errors holds the places at which the unit surely stops, by keys that have no line numbers.
func (s *side) errors() map[string]diag.Span {
	errors := map[string]diag.Span{}
	for _, p := range s.evaluation.Failures {
		if p.Message != "" {
			errors["expression "+p.Message] = p.Span
		}
	}
	if s.Fails(s.unit, simulate.SecondApply) {
		errors["config"] = diag.StartOf(s.unit.Config)
		if len(s.unit.Faults) > 0 {
			errors["config"] = s.unit.Faults[0].Span
		}
	}
	if s.module == nil {
		return errors
	}
	for _, e := range s.module.Errors {
		if e.Assumption == "" {
			errors["module "+e.Key] = e.Span
		}
	}
	for _, f := range s.module.Failures {
		if f.Assumption == "" {
			errors["block "+f.Block] = f.Span
		}
	}
	for _, input := range s.module.Rejected {
		errors["input "+input.Variable.Name] = input.Span
	}
	return errors
}
