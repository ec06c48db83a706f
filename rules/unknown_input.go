package rules

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

var unknownInput = &Rule{
	name:     "unknown-input",
	severity: diag.Warning,
	check:    checkUnknownInput,
	looksAt:  simulate.Variables,
	page: page{
		finds: "An input or an attribute is misspelt, or an output goes to an input that the module does not declare.",
		why: "Terragrunt passes inputs through the environment, and Terraform ignores those that it does not know. So a misspelt " +
			"name silently leaves the variable at its default. An input that holds no output is reported only if its name is " +
			"close to that of a variable which nothing sets. An input in a shared file is fine if the module of any unit declares " +
			"it.\n\n" +
			"Terraform also drops an attribute that an object's type lacks, so the rule reports one whose name is close to that " +
			"of an unset optional attribute. It also reports a `-var` in `extra_arguments` for a variable that the module lacks, " +
			"which stops the plan.\n\n" +
			"The finding is an info if nothing is lost, because the output reaches the module in another way or the value equals " +
			"the default.",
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

func checkUnknownInput(p *pass, u *unit) {
	all := droppedInputs(p, u)
	for _, dropped := range all {
		name := dropped.use.Name
		f := diag.Finding{
			Message: fmt.Sprintf("the module of %s has no variable %q, so the output passed to it is dropped", u.Name, name),
			At:      label{Span: dropped.use.Span, Message: "ignored by Terraform"},
			Related: []label{{Span: dropped.read.Span, Message: "the output"}},
			Help:    "declare the variable, or remove the input",
			Key:     "inputs." + name,
		}
		near := diag.Nearest(name, u.Module.Variables.Names)
		if arrivesAnotherWay(u, dropped.read, near) {
			f.Severity, f.Notes = diag.Info, []string{"the same output reaches the module another way"}
		}
		if near != "" && name != diag.Masked {
			f.Help = fmt.Sprintf("did you mean %q?", near)
			if variable := u.Module.Variable(near); slices.Contains(u.Module.Unset, near) {
				f.Related = append(f.Related, label{Span: variable.Span, Message: "nothing sets " + near})
			}
		}
		p.report(f)
	}
	if !u.HasCertainModule() {
		return
	}
	for _, misspelt := range misspellings(p, u, all) {
		p.report(misspellingFinding(u, misspelt))
	}
	for _, flag := range u.Module.UndeclaredFlags {
		p.report(undeclaredFlagFinding(u, flag))
	}
}

func undeclaredFlagFinding(u *unit, flag tfeval.Argument) diag.Finding {
	name := flag.Value.Shown(flag.Variable)
	f := diag.Finding{
		Message: fmt.Sprintf("the module of %s has no variable %q, so Terraform refuses the -var that sets it", u.Name, name),
		At:      label{Span: flag.Span, Message: "stops the plan"},
		Help:    "declare the variable, or pass the value in inputs",
		Key:     "-var " + name,
	}
	if near := diag.Nearest(name, u.Module.Variables.Names); near != "" {
		f.Help = fmt.Sprintf("did you mean %q?", near)
	}
	return f
}

// droppedInput is an output that goes to an input which the unit's module does not declare.
type droppedInput struct {
	read simulate.Read
	use  tgconfig.Use
}

func droppedInputs(p *pass, u *unit) (dropped []droppedInput) {
	for read := range u.Reads {
		// An input that is read again, as through an exposed include, has served its purpose.
		if read.Implicit || slices.ContainsFunc(read.Uses, func(use tgconfig.Use) bool { return !u.Drops(use) }) {
			continue
		}
		for _, use := range read.Uses {
			if use.Span.Filename == u.Config || !isDeclaredByAnyIncluder(p, use.Span.Filename, use.Input) {
				dropped = append(dropped, droppedInput{read, use})
			}
		}
	}
	return dropped
}

// arrivesAnotherWay reports whether another read takes the same output to the module, and to the variable that was meant if there is one.
func arrivesAnotherWay(u *unit, dropped simulate.Read, meant string) bool {
	arrives := func(use tgconfig.Use) bool {
		_, isOverridden := u.OverrideOf(use)
		return !u.Drops(use) && !isOverridden && (meant == "" || use.Input == meant)
	}
	for read := range u.Reads {
		if read.From == dropped.From && slices.Equal(read.Path, dropped.Path) && slices.ContainsFunc(read.Uses, arrives) {
			return true
		}
	}
	return false
}

func isDeclaredByAnyIncluder(p *pass, file, variable string) bool {
	type question struct{ file, variable string }
	return simulate.Once(p.View, question{file, variable}, func() bool {
		return slices.ContainsFunc(p.ReadersOf(file), func(u *unit) bool {
			return u.IsDeployed() && slices.Contains(u.Includes, file) && u.MayDeclare(variable)
		})
	})
}

// misspellings returns the misspelt attributes, and the misspelt inputs that no output goes to and no module declares.
func misspellings(p *pass, u *unit, dropped []droppedInput) []tfeval.Misspelling {
	return slices.DeleteFunc(slices.Clone(u.Module.Misspelt), func(m tfeval.Misspelling) bool {
		isDropped := slices.ContainsFunc(dropped, func(d droppedInput) bool { return d.use.Input == m.Input })
		return m.Attribute == "" && (isDropped || m.Span.Filename != u.Config && isDeclaredByAnyIncluder(p, m.Span.Filename, m.Input))
	})
}

func misspellingFinding(u *unit, m tfeval.Misspelling) diag.Finding {
	f := diag.Finding{
		Message: fmt.Sprintf("the module of %s has no variable %q, so the input is dropped", u.Name, m.Input),
		At:      label{Span: m.Span, Message: "ignored by Terraform"},
		Related: []label{{Span: m.Variable.Span, Message: "nothing sets " + m.Meant}},
		Help:    fmt.Sprintf("did you mean %q?", m.Meant),
		Key:     "inputs." + m.Input,
	}
	if m.Attribute != "" {
		f.Message = fmt.Sprintf("the type of variable %q has no attribute %q, so it is dropped", m.Input, m.Attribute)
		f.Key += "." + m.Attribute
	}
	if m.ChangesNothing {
		f.Severity, f.Notes = diag.Info, []string{"the default of " + m.Meant + " is the same value, so nothing is lost yet"}
	}
	return f
}
