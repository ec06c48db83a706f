package rules

import (
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

// NeedsBase reports whether the rule judges a change, and so is silent without --base.
func (r *Rule) NeedsBase() bool { return r.checkChange != nil }

// CheckChange is Check for a rule that needs a base.
func (r *Rule) CheckChange(review *simulate.Review) []diag.Finding {
	p := &pass{Result: review.Head, review: review, rule: r}
	r.checkChange(p)
	p.bringHome()
	p.shortenPaths()
	return p.findings
}

func unitNames(units []*unit) []string {
	names := make([]string, len(units))
	for i, u := range units {
		names[i] = u.Name
	}
	return names
}
