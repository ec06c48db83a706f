package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var unusedDependency = &Rule{
	name:     "unused-dependency",
	severity: diag.Info,
	optIn:    true,
	check:    checkUnusedDependency,
	looksAt:  simulate.Syntax,
	page: page{
		finds: "A `dependency` block without `skip_outputs` is never read.",
		why: "It still orders the units, but it also fetches outputs on every command, and fails while there are none. A block " +
			"in a shared file is fine if any unit reads it.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}
`,
		good: `
# app/terragrunt.hcl
dependencies {
  paths = ["../vpc"]
}
`,
	},
}

func checkUnusedDependency(p *pass, u *unit) {
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		isFetched := d.SkipOutputs.Is(false) && d.Enabled.Is(true)
		if !isFetched || d.Referenced || u.Partial || blocksInUse(p, d.Header.Filename)[d.Header] {
			continue
		}
		p.report(diag.Finding{
			Message: fmt.Sprintf("nothing reads dependency %q", d.Label),
			At:      label{Span: d.Header, Message: "its outputs are fetched all the same"},
			Help:    "to order the units only, use a dependencies block or set skip_outputs = true",
			Key:     blockKey(d),
		})
	}
}

// blocksInUse holds the blocks that any reader of a file reads, or may read.
func blocksInUse(p *pass, file string) map[diag.Span]bool {
	type question string
	return simulate.Once(p.View, question(file), func() map[diag.Span]bool {
		inUse := map[diag.Span]bool{}
		for _, u := range p.ReadersOf(file) {
			for _, d := range u.Dependencies {
				inUse[d.Header] = inUse[d.Header] || u.IsDeployed() && (d.Referenced || u.Partial)
			}
		}
		return inUse
	})
}
