package rules

import (
	"tglint/internal/diag"
)

// Package lint checks this rule, since it needs to know what the others found.
var unusedIgnore = &Rule{
	name:     "unused-ignore",
	severity: diag.Warning,
	page: page{
		finds: "An ignore comment hides nothing, or names no rule that exists.",
		why: "A stale comment would hide the next real finding on its line. A comment for a rule that is turned off is left " +
			"alone, and so is one in a shared file when only some of its units were checked.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id # tglint-ignore: unknown-output -- not released yet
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
