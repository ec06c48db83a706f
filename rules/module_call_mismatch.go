package rules

import (
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var moduleCallMismatch = &Rule{
	name:     "module-call-mismatch",
	severity: diag.Error,
	check:    checkModuleErrors,
	looksAt:  simulate.OwnModule,
	page: page{
		finds: "A `module` block lacks a required argument or passes an unknown one, or the code reads an output that the called module lacks.",
		why: "Terraform ignores an unknown input of a unit, but an unknown argument of a `module` block stops the plan, even with " +
			"`count = 0`. The rule also finds a provider alias that the called module requires and does not get, and `count`, " +
			"`for_each` or `depends_on` on a module that configures a provider.\n\n" +
			"It checks local modules, and remote ones once `tglint fetch` has them. An unknown output is accepted within `try` or " +
			"`can`. In a branch or a loop, it is a warning unless the unit evaluates it." + aboutModules,
		bad: `
# modules/disk/main.tf
variable "size" {}

# modules/app/main.tf
module "disk" {
  source = "../disk"
  szie   = 100
}

# app/terragrunt.hcl
terraform {
  source = "../modules//app"
}
`,
		good: `
# modules/disk/main.tf
variable "size" {}

# modules/app/main.tf
module "disk" {
  source = "../disk"
  size   = 100
}

# app/terragrunt.hcl
terraform {
  source = "../modules//app"
}
`,
	},
}
