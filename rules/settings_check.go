package rules

import (
	"cmp"
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

// ForCheck returns the rule that stands for a check block of the settings. Package check finds what fails it.
func ForCheck(name string, severity diag.Severity, description, block string) *Rule {
	summary := cmp.Or(strings.Join(strings.Fields(description), " "), "A check of the settings.")
	r := &Rule{name: name, severity: severity, looksAt: simulate.Everything, page: page{finds: summary, block: block}}
	if severity == diag.Off {
		r.severity, r.optIn = diag.Error, true
	}
	return r
}

func (r *Rule) checkPage(level string) string {
	return fmt.Sprintf("## %s\n\n%s Default: %s.\n\n```hcl\n%s\n```\n", r.name, r.page.finds, level, r.page.block)
}
