package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

var recursiveRunCmd = &Rule{
	name:     "recursive-run-cmd",
	severity: diag.Error,
	check:    checkRecursiveRunCmd,
	looksAt:  simulate.Blocks | simulate.Reads | simulate.HiddenReads,
	page: page{
		finds: "A `run_cmd` starts Terragrunt on a unit that evaluates the same call again.",
		why: "Each process starts another, until the machine runs out of memory or processes. The usual cause is a root config " +
			"that reads the outputs of a unit which includes that root config. A conditional around the call does not help, since " +
			"HCL evaluates both branches.",
		bad: `
# root.hcl
locals {
  vpc_id = run_cmd("terragrunt", "output", "-raw", "id", "--working-dir", "${get_parent_terragrunt_dir()}/vpc")
}

# vpc/terragrunt.hcl
include "root" {
  path = find_in_parent_folders("root.hcl")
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

func checkRecursiveRunCmd(p *pass, u *unit) {
	for _, h := range hiddenReads(u, simulate.Recursive) {
		f := diag.Finding{
			Message: fmt.Sprintf("this command starts Terragrunt on %s, which comes to run it again, without end", h.Producer.Name),
			At:      label{Span: h.Span, Message: "each run of this starts another"},
			Related: route(h),
			Help:    "take the call out of what " + h.Producer.Name + " evaluates, and give its readers a dependency block",
			Key:     h.Text,
		}
		if h.Command.Discarded {
			f.Notes = append(f.Notes, "HCL evaluates both branches of a conditional, so the condition does not stop it")
		}
		if h.Producer == h.Consumer && !h.Consumer.Version.Has(terragrunt.WorkingDirFlag) {
			f.Notes = append(f.Notes, fmt.Sprintf("before %s, Terragrunt ignores --working-dir; it knows --terragrunt-working-dir", terragrunt.WorkingDirFlag))
		}
		p.report(f)
	}
}
