package rules

import (
	"fmt"
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var unknownInput = &Rule{
	name:     "unknown-input",
	severity: diag.Warning,
	check:    checkUnknownInput,
	page: page{
		finds: "An output is passed to an input that the unit's module does not declare.",
		why: "Terragrunt passes inputs through the environment, and Terraform ignores those that it does not know. A misspelt " +
			"name leaves the variable at its default, without a word. An input in a shared file is fine if the module of any " +
			"unit declares it.",
		bad: `
# app/main.tf
variable "vpc_id" {
  type = string
}

# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpcid = dependency.vpc.outputs.id
}
`,
		good: `
# app/main.tf
variable "vpc_id" {
  type = string
}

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

func checkUnknownInput(p *pass) {
	// wanted says, for a file and an input, whether any unit that includes the file may have a use for it.
	wanted := map[[2]string]bool{}
	for r := range p.reads {
		for _, use := range r.Uses {
			if r.Implicit || !isDropped(r.node, use) {
				continue
			}
			name := use.Input
			key := [2]string{use.Span.Filename, name}
			if _, known := wanted[key]; !known && use.Span.Filename != r.node.Config {
				wanted[key] = slices.ContainsFunc(p.Nodes, func(n *node) bool {
					return n.Role == simulate.Deployed && slices.Contains(n.Includes, use.Span.Filename) && mayDeclare(n, name)
				})
			}
			if r.node.KeepChecking(); !wanted[key] {
				p.report(r.node, unknownInputFinding(r, use))
			}
		}
	}
}

func unknownInputFinding(r outputRead, use config.Use) diag.Finding {
	f := diag.Finding{
		Message: fmt.Sprintf("the module of %s has no variable %q, so the output passed to it is dropped", r.node.Name, use.Name),
		At:      label{Span: use.Span, Message: "ignored by Terraform"},
		Related: []label{{Span: r.Span, Message: "the output"}},
		Help:    "declare the variable, or remove the input",
		Key:     "inputs." + use.Name,
	}
	if near := diag.Nearest(use.Name, r.node.Module.VariableNames()); near != "" && use.Name != diag.Masked {
		f.Help = fmt.Sprintf("did you mean %q?", near)
	}
	return f
}

// isDropped reports whether a value goes to an input that the unit's module surely lacks.
func isDropped(n *node, use config.Use) bool {
	name := use.Input
	return use.Place == config.InInput && name != "" && !mayDeclare(n, name)
}

// reservedNames are those that Terraform lets no variable have, so such an input goes nowhere.
var reservedNames = []string{"count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"}

func mayDeclare(n *node, variable string) bool {
	return n.Module == nil || n.Module.Incomplete != nil && !slices.Contains(reservedNames, variable) || n.Module.Variable(variable) != nil
}
