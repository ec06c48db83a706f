package rules

import (
	"cmp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tfeval"
)

var moduleExpressionFails = &Rule{
	name:     "module-expression-fails",
	severity: diag.Error,
	check:    checkModuleExpressionFails,
	looksAt:  simulate.OutputValues | simulate.OwnModule,
	page: page{
		finds: "An expression of the module fails for the unit's inputs: an index, a function, a template, a file or a condition.",
		why: "`validate` does not see a unit's inputs, so such a module passes it and then stops the plan of some units. If the " +
			"value of an input or a mock is what fails, `input-type-mismatch` or `mock-type-mismatch` reports it at that value " +
			"instead.\n\n" +
			"The finding is a warning if the failure depends on a variable's default, which a pipeline may override, or on a file " +
			"that something outside the tree may supply. The arguments and attributes of a resource are not checked, since tglint " +
			"has no provider schemas." + aboutModules,
		bad: `
# app/main.tf
variable "has_replica" { type = bool }
resource "terraform_data" "replica" {
  count = var.has_replica ? 1 : 0
}
output "replica_id" {
  value = terraform_data.replica[0].id
}
# app/terragrunt.hcl
inputs = { has_replica = false }
`,
		good: `
# app/main.tf
variable "has_replica" { type = bool }
resource "terraform_data" "replica" {
  count = var.has_replica ? 1 : 0
}
output "replica_id" {
  value = one(terraform_data.replica[*].id)
}
# app/terragrunt.hcl
inputs = { has_replica = false }
`,
	},
}

func checkModuleExpressionFails(p *pass, u *unit) {
	for _, failure := range moduleFailures(u) {
		if failure.Kind != tfeval.UnmarkedOutput && !isCausedByInput(failure) {
			p.report(moduleFailureFinding(p, u, failure))
		}
	}
}

// moduleFailures lists what fails in the module once the unit's producers are applied.
func moduleFailures(u *unit) []tfeval.Failure {
	m := u.ModuleAfter(simulate.SecondApply)
	if m == nil || len(m.Failures) == 0 || !u.RunsItsModule() {
		return nil
	}
	// A mock or a fallback that is deployed has a finding of its own, and so has an output that a remote state lacks.
	return slices.DeleteFunc(slices.Clone(m.Failures), func(f tfeval.Failure) bool {
		return f.Provenance.Has(eval.Mock|eval.Fallback) || u.Module.ReadsStateAt(f.Span)
	})
}

// isCausedByInput reports whether the value of an input is what to change. Where many go in, the code is more likely at fault.
func isCausedByInput(f tfeval.Failure) bool {
	const mostInputs = 2
	switch {
	case f.InputSpan.Filename == "" || f.InputsPickInstances:
		return false
	case f.Kind == tfeval.FailingCondition:
		return true
	}
	return f.Kind == tfeval.FailingExpression && len(f.Defaults) == 0 && len(f.Inputs) <= mostInputs
}

func moduleFailureFinding(p *pass, u *unit, failure tfeval.Failure) diag.Finding {
	f := diag.Finding{
		Message: failure.Describe(),
		At:      label{Span: failure.Span, Message: "fails for any inputs"},
		Related: failure.Calls,
		Key:     failure.Block,
	}
	if !failure.ForAnyInputs {
		f.At.Message = "fails for " + u.Name
	}
	if len(failure.Inputs) > 0 {
		f.Related = slices.Concat([]label{{Span: failure.InputSpan, Message: "sets " + p.ShownName(u, failure.Inputs[0])}}, f.Related)
	}
	switch file := failure.File; {
	case file != nil && file.LeftOutBy != "":
		f.Notes = []string{"Terragrunt does not copy the file, because " + file.LeftOutBy}
		f.Help = "list the file in include_in_copy, and not in exclude_from_copy"
	case file != nil:
		f.Help = "correct the path, or commit the file; Terragrunt copies only the unit's folder and what stands before the // of its source"
		failure.Assumption = cmp.Or(failure.Assumption, "something outside the tree puts the file there")
	case failure.InputsPickInstances:
		f.Help = "allow for a block that has no instance, as with one(NAME[*].id) or try"
	}
	if len(failure.Defaults) > 0 {
		unless(&f, "something outside the tree sets "+strings.Join(failure.Defaults[:min(len(failure.Defaults), 3)], " or "))
	}
	lowerUnsureFailure(&f, u, failure)
	return f
}

func lowerUnsureFailure(f *diag.Finding, u *unit, failure tfeval.Failure) {
	unless(f, cmp.Or(failure.Assumption, u.Module.Assumption))
	onFeatureDefault(f, failure.Provenance.Has(eval.FeatureDefault))
}
