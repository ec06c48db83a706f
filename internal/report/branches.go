package report

import "tglint/internal/lint"

// Branches says, under --verbose, at which commit each branch was read, and at which version each constraint.
func (p *Printer) Branches(r *lint.Result) {
	if !p.Verbose {
		return
	}
	for _, branch := range r.Branches() {
		p.printf("Read %s at %s.\n", Plain(branch.Name), Plain(branch.ReadAt))
	}
}
