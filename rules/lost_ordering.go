package rules

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

var lostOrdering = &Rule{
	name:     "lost-ordering",
	severity: diag.Error,
	check:    checkLostOrdering,
	page: page{
		finds: "A `dependency` block makes no edge on the first run.",
		why: "From 0.89 on, a `config_path` that names the config file gives outputs but orders nothing. An `enabled` that " +
			"hangs on a file which the producer writes is false when the graph is built. Either way the unit races its " +
			"producer, and gets the mock or fails. As an info, the rule also points out a producer that has only " +
			"`terragrunt.hcl.json`, which `run --all` does not find from 0.89 on.",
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

func checkLostOrdering(p *pass) {
	for n, l := range p.links {
		switch {
		case l.Borrowed || l.Producer == nil || !l.Enabled.Is(true):
		case l.NamesFile && p.Order(n, l.Producer) == simulate.Unordered:
			p.report(n, diag.Finding{
				Message:      fmt.Sprintf("%s does not wait for %s, because config_path names a file", n.Name, l.Producer.Name),
				At:           label{Span: l.Target.Span, Message: "gives outputs, but makes no edge"},
				Related:      []label{{Span: l.MocksSpan, Message: "may be applied in place of the real outputs"}},
				Help:         fmt.Sprintf("name the directory: %q", n.PathTo(l.Producer)),
				Key:          "dependency." + l.Label,
				SuggestedFix: &diag.SuggestedFix{Kind: diag.NameDirectory, Span: l.Target.Span},
			})
		case strings.HasSuffix(l.Producer.Config, ".json") && n.Version.Has(terragrunt.JSONUnitsUndiscovered):
			p.report(n, diag.Finding{
				Severity: diag.Info,
				Message:  fmt.Sprintf("`run --all` does not find %s, which has only a JSON config", l.Producer.Name),
				At:       label{Span: l.Target.Span, Message: "must be applied on its own first"},
				Help:     "give the producer a terragrunt.hcl",
				Key:      "dependency." + l.Label,
			})
		}
	}
	for h := range p.hidden(simulate.GatesEdge) {
		d := h.GatedDependency()
		p.report(h.Consumer, diag.Finding{
			Message: fmt.Sprintf("dependency %q is disabled until %s has been applied, so the first run has no edge", d.Label, h.Producer.Name),
			At:      label{Span: d.Enabled.Span, Message: "decided once, while the graph is built"},
			Related: append(route(h), label{Span: h.Span, Message: "finds nothing on the first run"}, label{Span: d.MocksSpan, Message: "applied in place of the real outputs"}),
			Help:    "remove enabled, and limit the mocks to validate and plan",
			Key:     "dependency." + d.Label,
		})
	}
}
