package rules

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var outputsUnavailable = &Rule{
	name:     "outputs-unavailable",
	severity: diag.Error,
	check:    checkOutputsUnavailable,
	looksAt:  simulate.Blocks | simulate.ProducerModules | simulate.Reads,
	page: page{
		finds: "Outputs are needed, but are never fetched or never exist, and no mock stands in.",
		why: "With `skip_outputs` or `enabled = false` the block has no `outputs`. A producer without outputs looks unapplied " +
			"for ever, and fails its consumers even if they read nothing. Terraform started in a unit's directory finds no " +
			"state when the unit runs in `.terragrunt-cache`, as all do from 1.0 on.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  skip_outputs                            = true
  mock_outputs                            = { id = "mock" }
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
		good: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  mock_outputs                            = { id = "mock" }
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkOutputsUnavailable(p *pass) {
	for u := range p.units {
		for _, unavailable := range u.Unavailable {
			p.report(u, unavailableFinding(u, unavailable))
		}
		for _, read := range u.EndlessFallbacks {
			p.report(u, diag.Finding{
				Severity: diag.Info,
				Message:  fmt.Sprintf("dependency %q never has outputs on apply, so %s always takes its fallback", read.From.Label, setting(read.Uses)),
				At:       cause(read.From),
				Related:  chain(read.Uses, "never gets the real value"),
				Help:     unavailableHelp[read.From.Cause],
				Key:      blockKey(read.From) + " -> fallback",
			})
		}
	}
	for h := range p.hiddenReads(simulate.Misdirected) {
		f := hazard(h, "finds no state, however often the producer is applied")
		f.Message = fmt.Sprintf("%s looks for the state of %s in its directory, but the unit runs in .terragrunt-cache", h.Call.Tool, h.Producer.Name)
		f.Related, f.Help, f.SuggestedFix = append(f.Related, chain(h.Uses, "never gets the real value")...), dependencyHelp(h), useDependency(h)
		p.report(h.Consumer, f)
	}
}

func unavailableFinding(u *unit, unavailable simulate.Unavailable) diag.Finding {
	d, read := unavailable.Dependency, unavailable.Read
	f := diag.Finding{
		Message: fmt.Sprintf("dependency %q never has outputs on apply, so %s fails", d.Label, u.Name),
		At:      cause(d),
		Help:    unavailableHelp[d.Cause],
		Key:     blockKey(d),
	}
	if d.Cause == simulate.ProducerExcluded {
		f.At, f.Related = label{Span: d.Target.Span, Message: "has no state to read"}, []label{f.At}
	}
	if d.Source == simulate.OnlyMocks {
		f.Related = append(f.Related, label{Span: d.MocksSpan, Message: "these are all there is, and lack " + strings.Join(read.Path, ".")})
	} else if d.HasMocks() {
		f.Related = append(f.Related, label{Span: d.Allowed.Span, Message: "keeps the mocks from apply"})
	}
	if read != nil {
		f.Related = append(f.Related, label{Span: read.Span, Message: "needed here"})
	}
	unless(&f, d.Doubt())
	return f
}

var unavailableHelp = map[simulate.Cause]string{
	simulate.Disabled:          "put the read behind the same condition as enabled, or inside try",
	simulate.Skipped:           "remove skip_outputs",
	simulate.ProducerExcluded:  "exclude this unit too, or apply the producer on its own first",
	simulate.NoOutputsDeclared: "declare the outputs in the producer's module; to order the units only, set skip_outputs = true",
}
