package rules

import (
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var undeclaredReference = &Rule{
	name:     "undeclared-reference",
	severity: diag.Error,
	check:    checkModuleErrors,
	looksAt:  simulate.OwnModule,
	page: page{
		finds: "A module names a variable, local, resource, data source, module call, iterator or provider alias that it lacks.",
		why: "Terraform resolves every reference before it evaluates anything. So the plan fails even if the reference stands in " +
			"`try`, in a branch that is not taken or in a block with `count = 0`. The same holds for `each`, `count` and `self` " +
			"where they are not available. The attributes of a resource are not checked, since tglint has no provider schemas.\n\n" +
			"A name counts as declared if a `generate` block or a file beside the config declares it. For a module that no unit " +
			"uses, the generated files of any unit count. There is no finding if a hook, or generated text that is not known, may " +
			"declare the name. A `provider` block is checked only if a resource uses it. A reference in a `dynamic` block is a " +
			"warning unless the unit surely makes such a block." + aboutModules,
		bad: `
# modules/app/main.tf
variable "name" { default = "app" }
output "bucket" { value = "${var.nmae}-logs" }

# app/terragrunt.hcl
terraform {
  source = "../modules//app"
}
`,
		good: `
# modules/app/main.tf
variable "name" { default = "app" }
output "bucket" { value = "${var.name}-logs" }

# app/terragrunt.hcl
terraform {
  source = "../modules//app"
}
`,
	},
}
