package rules

import (
	"fmt"
	"path/filepath"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

var lostOrdering = &Rule{
	name:     "lost-ordering",
	severity: diag.Error,
	check:    checkLostOrdering,
	looksAt:  simulate.Blocks | simulate.Reads | simulate.HiddenReads,
	page: page{
		finds: "A `dependency` block does not make Terragrunt wait on the first run.",
		why: "From 0.89 on, a `config_path` that names the config file gives outputs but does not order the units. The same " +
			"happens if `enabled` depends on a file that the producer writes, because that file is absent when the graph is " +
			"built. Either way the unit races its producer, and gets the mock or fails.\n\n" +
			"The rule also gives an info for a producer that has only `terragrunt.hcl.json`, which `run --all` does not find from " +
			"0.89 on.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc/terragrunt.hcl"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
		good: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkLostOrdering(p *pass, u *unit) {
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		switch {
		case d.InReadConfig() || d.Producer == nil || !d.Enabled.Is(true):
		case p.IsUnordered(d):
			p.report(diag.Finding{
				Message:      fmt.Sprintf("%s does not wait for %s, because config_path names a file", u.Name, d.Producer.Name),
				At:           label{Span: d.Target.Span, Message: "gives outputs, but does not make the unit wait"},
				Related:      []label{{Span: d.MocksSpan, Message: "may be applied in place of the real outputs"}},
				Help:         fmt.Sprintf("name the directory: %q", u.PathTo(d.Producer.Dir)),
				Key:          blockKey(d),
				SuggestedFix: &diag.SuggestedFix{Kind: diag.NameDirectory, Span: d.Target.Span},
			})
		case filepath.Ext(d.Producer.Config) == ".json" && u.Version.Has(terragrunt.JSONUnitsUndiscovered):
			p.report(diag.Finding{
				Severity: diag.Info,
				Message:  fmt.Sprintf("`run --all` does not find %s, which has only a JSON config", d.Producer.Name),
				At:       label{Span: d.Target.Span, Message: "must be applied on its own first"},
				Help:     "give the producer a terragrunt.hcl",
				Key:      blockKey(d),
			})
		}
	}
	for _, h := range hiddenReads(u, simulate.GatesEdge) {
		d := h.GatedDependency()
		p.report(diag.Finding{
			Message: fmt.Sprintf("dependency %q is disabled until %s has been applied, so the first run does not wait for it", d.Label, h.Producer.Name),
			At:      label{Span: d.Enabled.Span, Message: "decided once, while the graph is built"},
			Related: append(route(h), label{Span: h.Span, Message: "finds nothing on the first run"}, label{Span: d.MocksSpan, Message: "applied in place of the real outputs"}),
			Help:    "remove enabled, and limit the mocks to validate and plan",
			Key:     "dependency." + d.Label,
		})
	}
}
