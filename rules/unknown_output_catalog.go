package rules

import (
	"slices"

	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

// missingInCatalog finds the outputs that a unit which no stack uses yet reads from a neighbour whose module lacks them.
// The values of a stack are not known, so only the names of the outputs count.
func missingInCatalog(p *pass, u *unit) (found []missingOutput) {
	if !p.IsSpare(u) {
		return nil
	}
	for read := range u.Reads {
		d := read.From
		if d.Producer == nil || len(read.Path) == 0 || read.Inherited > 0 || read.Maybe || d.Enabled.Is(false) || d.SkipOutputs.Is(true) {
			continue
		}
		m := d.Producer.Module
		isMerged := d.Merge != "" && d.Mock(read.Path).Presence != simulate.Absent && !d.Allowed.Forbid(terragrunt.Apply)
		if m == nil || m.Incomplete != nil || isMerged || read.Guard != nil || slices.Contains(m.OutputNames(), read.Path[0]) {
			continue
		}
		found = append(found, missingOutput{
			Read: read, Actual: simulate.Lookup{Presence: simulate.Absent, Producer: d.Producer},
			Assumption: "the stack that comes to use this unit puts another one at that path",
		})
	}
	return found
}
