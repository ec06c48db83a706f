package diff

import (
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// repetition is a count or a for_each that differs. The instances of one block share it, unless it is a map.
type repetition struct {
	Difference
	causes []Cause
	// variables names those of the root module that the old value was made from, and newDefault one whose default is new to the value.
	variables  []string
	newDefault string
}

// maxRepetitionCauses bounds what each instance repeats of a long list that changes all over.
const maxRepetitionCauses = 16

// repetitions returns those of the blocks on the way to an instance. It needs a traced comparison.
func (u *unitComparison) repetitions(c instanceChange) (all []*repetition) {
	old := c.at
	if c.before != nil {
		old = patternOf(c.before.Address)
	}
	for i := range max(len(old), len(c.at)) {
		before, beforeName := u.before.plan.repetition(old, i)
		after, afterName := u.after.plan.repetition(c.at, i)
		if r := u.repetitionsByName.Get([2]string{beforeName, afterName}, func() *repetition { return u.compareRepetition(before, after) }); r != nil {
			all = append(all, r)
		}
	}
	return all
}

// compareRepetition returns nil if the two are the same.
func (u *unitComparison) compareRepetition(before, after eval.Value) *repetition {
	if isSame(before, after) {
		return nil
	}
	r := &repetition{Difference: Difference{Before: before, After: after}}
	u.effects = append(u.effects, r.Difference)
	r.causes = u.causesOf([]Difference{r.Difference})
	r.causes = r.causes[:min(len(r.causes), maxRepetitionCauses)]
	if u.findsHarms {
		r.variables, r.newDefault = u.before.variablesBehind(before), u.newDefaultIn(r.Difference)
	}
	return r
}

// repetition returns what decides whether one step of an address exists, and a name for that. It leaves out the other entries of a map.
func (plan *indexedPlan) repetition(address pattern, i int) (v eval.Value, name string) {
	if i >= len(address) {
		return eval.Null, ""
	}
	address = address[:i+1]
	v, isRepeated := plan.Repetition(address.address())
	switch key := address.last().key; {
	case !isRepeated:
		return eval.Null, ""
	case key.Kind == tfconfig.ForEachKey && v.Shape() == eval.Mapping && v.IsKnown():
		entry, isThere := attribute(v, key.Name)
		return eval.Bool(isThere).With(entry.OwnProvenance()), address.String()
	}
	return v, address.withAnyLastKey().String()
}

func (u *unitComparison) repetitionCauses(c instanceChange) (causes []Cause) {
	for _, r := range u.repetitions(c) {
		causes = append(causes, r.causes...)
	}
	return sorted(causes)
}
