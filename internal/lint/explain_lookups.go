package lint

import (
	"fmt"
	"slices"

	"tglint/internal/simulate"
)

// EarlyLookups lists the data sources that ask for another unit's object before it is there, on the first apply.
func (e *Explanation) EarlyLookups() []*simulate.HiddenRead {
	return slices.DeleteFunc(slices.Clone(e.Unit.HiddenReads), func(h *simulate.HiddenRead) bool { return h.Lookup == nil || !e.isEarly(h) })
}

func (e *Explanation) isEarly(h *simulate.HiddenRead) bool {
	return h.Verdict == simulate.Racing && e.Scenario == simulate.Scenario{} && !e.IsAppliedInBase(h)
}

// lookupRemarks says what the other lookups find.
func (e *Explanation) lookupRemarks() (remarks []string) {
	for _, h := range e.Unit.HiddenReads {
		if h.Lookup != nil && !e.isEarly(h) {
			remarks = append(remarks, fmt.Sprintf("%s finds %s of %s, once that is applied.", h.Text, h.Lookup.Resource, h.Producer.Name))
		}
	}
	return remarks
}
