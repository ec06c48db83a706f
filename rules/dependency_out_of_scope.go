package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

var dependencyOutOfScope = &Rule{
	name:        "dependency-out-of-scope",
	severity:    diag.Error,
	check:       checkDependencyOutOfScope,
	everyConfig: true,
	looksAt:     simulate.Everything,
	page: page{
		finds: "`dependency` is used where Terragrunt does not offer it.",
		why: "Outputs exist in `inputs`, `generate`, hooks and `extra_arguments`. They do not exist in what Terragrunt evaluates " +
			"to build the graph, even inside `try`. That is `locals`, other `dependency` blocks, `terraform.source`, stack files, " +
			"`iam_role` and `errors`. It includes `exclude` before 1.0.8, and `remote_state` from 0.96.1 to 1.0.7.\n\n" +
			"Terraform does not know `dependency` at all. So in generated code, a reference also fails if it is escaped with " +
			"`$${` or stands outside `${}`.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

locals {
  vpc_id = dependency.vpc.outputs.id
}

inputs = {
  vpc_id = local.vpc_id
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

func checkDependencyOutOfScope(p *pass, u *unit) {
	for _, fault := range faults(u, tgconfig.OutOfScope) {
		f := diag.Finding{
			Message: "dependency cannot be used in " + fault.Subject,
			At:      label{Span: fault.Span, Message: "evaluated before any output exists"},
			Help:    "move the expression into inputs or a generate block",
			Key:     fault.Subject,
			Cause:   fault.Subject + " of " + fault.Span.Filename,
		}
		switch fault.Place {
		case tgconfig.InStackFile:
			f.Help = "pass the producer's path in values, and declare the dependency block in the unit"
		case tgconfig.InGeneratedCode:
			f.Message, f.Key = fault.Detail+" reaches the generated file as text, where it means nothing", fault.Detail
			f.At.Message, f.Help = "not evaluated by Terragrunt", "write it as ${...}, with one $"
		case tgconfig.InRemoteState:
			f.Help = "write the backend with a generate block, or name it without outputs"
			f.Notes = []string{fmt.Sprintf("this works before Terragrunt %s and from %s on; if you use such a release, name it with --terragrunt-version",
				terragrunt.RemoteStateInDiscovery, terragrunt.RemoteStateSeesDependency)}
		}
		unless(&f, fault.Assumption)
		p.report(f)
	}
}
