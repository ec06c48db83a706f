package rules

import (
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

var invalidConfig = &Rule{
	name:     "invalid-config",
	severity: diag.Error,
	check:    checkInvalidConfig,
	page: page{
		finds: "A file that Terragrunt would load cannot be parsed, or is wrong whatever the environment.",
		why: "This covers syntax, unknown arguments, undefined locals and expressions that fail on constants. A config that " +
			"tglint refuses, because it is unreadable or past a limit, is reported here too, so that the run does not look " +
			"clean. Other units are still " +
			"checked. A setting that newer releases refuse, such as `skip`, is a warning unless the tree names its release.",
		bad: `
# app/terragrunt.hcl
locals {
  name = "app"
}

inputs = {
  name = local.nmae
}
`,
		good: `
# app/terragrunt.hcl
locals {
  name = "app"
}

inputs = {
  name = local.name
}
`,
	},
}

func checkInvalidConfig(p *pass) {
	for n, fault := range p.faults(config.Unparsable, config.Refused, config.Malformed, config.Retired, config.Invalid) {
		f := diag.Finding{Message: fault.Detail, At: label{Span: fault.Span}, Related: slices.Clone(fault.Related), Key: fault.Subject}
		if fault.Kind == config.Refused {
			f.Message, f.Key = "not checked: "+fault.Detail, diag.RefusedKey
		}
		// A tree that uses the setting and names no release is likely run with an old one.
		if fault.Kind == config.Retired && n.Version == terragrunt.Latest {
			f.Severity = diag.Warning
		}
		p.report(n, f)
	}
	for n, l := range p.links {
		if l.Merge == "deep" && l.Supply == simulate.RealOutputs && l.HasMocksOnApply() {
			p.report(n, diag.Finding{
				Message: `Terragrunt refuses the merge strategy "deep" once the producer has outputs`,
				At:      label{Span: l.MergeSpan},
				Help:    `write "deep_map_only" or "shallow"`,
				Key:     "dependency." + l.Label,
			})
		}
	}
}
