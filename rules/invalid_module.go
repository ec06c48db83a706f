package rules

import (
	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/tfeval"
)

var invalidModule = &Rule{
	name:     "invalid-module",
	severity: diag.Error,
	check:    checkInvalidModule,
	looksAt:  simulate.OwnModule,
	page: page{
		finds: "Terraform refuses the module that Terragrunt assembles, whatever its inputs.",
		why: "The rule reads the source together with the generated files and the files beside the config. It finds syntax errors, " +
			"blocks of the wrong shape, unknown functions, bad types and defaults, and references where a constant is needed, as " +
			"in a variable file. It finds bad `moved`, `import` and `removed` blocks, cycles, a resource with `count` or " +
			"`for_each` that is read without an index, and an output that needs `sensitive`. It also finds what is declared " +
			"twice, such as a generated backend, provider or `required_providers` beside the module's own.\n\n" +
			"Where OpenTofu and Terraform differ, the rule follows the one that the tree runs, and accepts both if that is not " +
			"known. An unknown function in a branch or a loop is a warning unless the unit evaluates it. Unknown arguments of " +
			"resources, data sources and providers are not checked, since tglint has no provider schemas." + aboutModules,
		bad: `
# modules/app/versions.tf
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# app/terragrunt.hcl
terraform {
  source = "../modules//app"
}
generate "pins" {
  path      = "pins.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    terraform {
      required_providers {
        aws = { source = "hashicorp/aws", version = "~> 6.0" }
      }
    }
  EOT
}
`,
		good: `
# modules/app/versions.tf
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# app/terragrunt.hcl
terraform {
  source = "../modules//app"
}
generate "pins" {
  path      = "pins_override.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    terraform {
      required_providers {
        aws = { source = "hashicorp/aws", version = "~> 6.0" }
      }
    }
  EOT
}
`,
	},
}

func checkInvalidModule(p *pass, u *unit) {
	checkModuleErrors(p, u)
	for _, failure := range moduleFailures(u) {
		if failure.Kind == tfeval.UnmarkedOutput {
			f := diag.Finding{Message: failure.Message, At: label{Span: failure.Span}, Help: "add sensitive = true to the output", Key: failure.Block + " sensitive"}
			lowerUnsureFailure(&f, u, failure)
			p.report(f)
		}
	}
}
