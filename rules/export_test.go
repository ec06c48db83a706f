package rules

import (
	"testing"

	"tglint/internal/diag"
)

// AddSameOutputRule lists, for one test, a rule that compares units which nothing else connects: it reports those whose
// modules have an output of one name. With bypassesPass, it keeps the units itself and so records no lookup.
func AddSameOutputRule(t *testing.T, bypassesPass bool) {
	t.Helper()
	kept := map[*checking]map[string][]*unit{}
	offers := func(p *pass, u *unit) []string {
		if kept[p.checking] == nil {
			kept[p.checking] = map[string][]*unit{}
		}
		for _, name := range u.Module.OutputNames() {
			kept[p.checking][name] = append(kept[p.checking][name], u)
		}
		return u.Module.OutputNames()
	}
	check := func(p *pass, u *unit) {
		for _, name := range u.Module.OutputNames() {
			owners := kept[p.checking][name]
			if !bypassesPass {
				owners = p.unitsOffering(name)
			}
			if len(owners) > 1 {
				p.report(diag.Finding{Message: "is not the only one", At: label{Span: diag.StartOf(u.Config)}, Key: name})
			}
		}
	}
	before := all
	all = append(All(), &Rule{name: "same-output", severity: diag.Error, offers: offers, check: check})
	t.Cleanup(func() { all = before })
}
