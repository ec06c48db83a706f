package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/unit"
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
	type miss struct {
		read outputRead
		use  unit.Use
	}
	var misses []miss
	for r := range p.reads {
		for _, use := range r.Uses {
			if use.Place == unit.InInput && use.Name != "" && !r.Implicit && !mayDeclare(r.node, use.Name) {
				misses = append(misses, miss{r, use})
			}
		}
	}
	if len(misses) == 0 {
		return
	}
	wanted := map[label]bool{}
	for r := range p.reads {
		for _, use := range r.Uses {
			if mayDeclare(r.node, use.Name) {
				wanted[label{Span: use.Span, Message: use.Name}] = true
			}
		}
	}
	for _, m := range misses {
		if wanted[label{Span: m.use.Span, Message: m.use.Name}] {
			continue
		}
		f := diag.Finding{
			Message: fmt.Sprintf("the module of %s has no variable %q, so the output passed to it is dropped", m.read.node.Name, m.use.Name),
			At:      label{Span: m.use.Span, Message: "ignored by Terraform"},
			Related: []label{{Span: m.read.Span, Message: "the output"}},
			Help:    "declare the variable, or remove the input",
			Key:     "inputs." + m.use.Name,
		}
		if near := diag.Nearest(m.use.Name, m.read.node.Module.VariableNames()); near != "" {
			f.Help = fmt.Sprintf("did you mean %q?", near)
		}
		p.report(m.read.node, f)
	}
}

func mayDeclare(n *node, variable string) bool {
	return n.Module == nil || n.Module.Gap != nil || n.Module.Variable(variable) != nil
}
