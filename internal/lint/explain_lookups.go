package lint

import (
	"fmt"

	"tglint/internal/simulate"
)

// lookupRemarks says what each data source that asks for another unit's object gets on the two applies.
func (e *Explanation) lookupRemarks() (remarks []string) {
	for _, h := range e.Unit.HiddenReads {
		if h.Lookup == nil {
			continue
		}
		found := h.Lookup.Resource + " of " + h.Producer.Name
		switch {
		case h.Verdict != simulate.Racing || e.Change != nil || e.Scenario != simulate.Scenario{}:
			remarks = append(remarks, fmt.Sprintf("%s finds %s, once that is applied.", h.Text, found))
		case h.Lookup.MayBeEmpty:
			remarks = append(remarks, fmt.Sprintf("%s is empty on the first apply, and finds %s on the second.", h.Text, found))
		default:
			remarks = append(remarks, fmt.Sprintf("%s fails on the first apply, and finds %s on the second.", h.Text, found))
		}
	}
	return remarks
}
