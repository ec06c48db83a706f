package rules

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

var unknownDependency = &Rule{
	name:        "unknown-dependency",
	severity:    diag.Error,
	check:       checkUnknownDependency,
	everyConfig: true,
	looksAt:     simulate.Labels,
	page: page{
		finds: "A reference names no declared dependency, or uses `.output` or `.inputs`.",
		why: "The unit fails. Under `try` it is worse, because every apply silently deploys the fallback. Note that a config which " +
			"`read_terragrunt_config` loads sees only its own `dependency` blocks.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = try(dependency.vcp.outputs.id, null)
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

func checkUnknownDependency(p *pass, u *unit) {
	for _, fault := range faults(u, tgconfig.UnknownLabel, tgconfig.UnknownField) {
		if isDeclaredForAnother(p, u, fault) {
			continue
		}
		f := diag.Finding{At: label{Span: fault.Span}, Related: slices.Clone(fault.Related), Key: "dependency." + fault.Subject}
		switch {
		case fault.Kind == tgconfig.UnknownLabel:
			f.Message, f.At.Message = fmt.Sprintf("there is no dependency named %q", fault.Subject), "not declared"
			followMisplaced(&f, u, configFiles(u)...)
			if f.Help = fmt.Sprintf("declare dependency %q", fault.Subject); fault.Detail != "" {
				f.Help = fmt.Sprintf("did you mean %q?", fault.Detail)
			}
		case fault.Detail == "inputs":
			f.Message = fmt.Sprintf("Terragrunt no longer offers the inputs of dependency %q", fault.Subject)
			f.At.Message, f.Help = fmt.Sprintf("refused from %s on", terragrunt.DependencyInputsRemoved), "make the value an output of the producer's module"
			unless(&f, u.Version.AssumingAtLeast(terragrunt.DependencyInputsRemoved))
		default:
			f.Message = fmt.Sprintf("dependency %q has no attribute %q", fault.Subject, fault.Detail)
			f.At.Message, f.Help = "only outputs can be read", fmt.Sprintf("write dependency.%s.outputs.%s", fault.Subject, fault.Detail)
			if fault.Detail == "output" {
				f.Help, f.SuggestedFix = "write outputs", &diag.SuggestedFix{Kind: diag.PluralOutputs, Span: fault.Span, ChangesValue: fault.Guarded}
			}
		}
		if fault.Kind == tgconfig.UnknownField {
			f.Key += "." + fault.Detail
		}
		if fault.Guarded {
			f.Notes = append(f.Notes, "the guard around it hides the mistake, so its fallback is used on every apply")
		}
		p.report(f)
	}
}

// isDeclaredForAnother reports whether a guarded read in a shared file finds its block in another unit.
func isDeclaredForAnother(p *pass, u *unit, fault tgconfig.Fault) bool {
	if fault.Kind != tgconfig.UnknownLabel || !fault.Guarded || fault.Span.Filename == u.Config {
		return false
	}
	_, isRead := bestPresences(p, fault.Span.Filename)[fault.Span]
	return isRead
}
