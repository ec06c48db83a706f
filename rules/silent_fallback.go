package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var silentFallback = &Rule{
	name:     "silent-fallback",
	severity: diag.Info,
	check:    checkSilentFallback,
	looksAt:  simulate.Blocks | simulate.Reads | simulate.HiddenReads,
	page: page{
		finds: "A read is right under `run --all`, but its fallback would hide an apply out of order.",
		why: "A `dependencies` block protects only `run --all`. Someone who applies the unit by itself, before its producer, " +
			"silently deploys the fallback. With a `dependency` block, that apply would stop with an error.",
		bad: `
# app/terragrunt.hcl
dependencies {
  paths = ["../vpc"]
}

inputs = {
  vpc_id = try(jsondecode(run_cmd("terragrunt", "output", "-json", "--working-dir", "../vpc")).id.value, null)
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

func checkSilentFallback(p *pass, u *unit) {
	for _, h := range hiddenReads(u, simulate.SilentFallback) {
		fallback := "a fallback"
		if h.Effect.Value != "" && h.Effect.Input == h.Uses[0].Name {
			fallback = h.Effect.Value
		}
		p.report(diag.Finding{
			Message: fmt.Sprintf("%s would hold %s if %s were applied before %s", setting(h.Uses), fallback, h.Consumer.Name, h.Producer.Name),
			At:      label{Span: h.Span, Message: "right under `run --all`, and silent when it finds nothing"},
			Related: append(route(h), chain(h.Uses, "takes the fallback")...),
			Help:    dependencyHelp(h),
			Key:     readKey(h),
		})
	}
}
