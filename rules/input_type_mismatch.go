package rules

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

var inputTypeMismatch = &Rule{
	name:     "input-type-mismatch",
	severity: diag.Warning,
	check:    checkInputTypeMismatch,
	looksAt:  simulate.OutputValues | simulate.OwnModule,
	page: page{
		finds: "An input does not fit its variable or fails in the module, or a collection goes to a variable with no type.",
		why: "Terragrunt passes inputs as text, and Terraform parses that text only if the variable's type is a collection or " +
			"`any`. If the variable has no type, or is a `string`, a list arrives as one string of JSON, and `length` counts its " +
			"characters. That is fine if the module passes the variable to `jsondecode`. With the type `any`, a plain string is " +
			"parsed as an expression, and fails.\n\n" +
			"A list that arrives as JSON is only an info if the module does not use the variable.",
		bad: `
# app/main.tf
variable "subnets" {}

output "zones" {
  value = length(var.subnets)
}

# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  subnets = dependency.vpc.outputs.subnets
}
`,
		good: `
# app/main.tf
variable "subnets" {
  type = list(string)
}

output "zones" {
  value = length(var.subnets)
}

# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  subnets = dependency.vpc.outputs.subnets
}
`,
	},
}

func checkInputTypeMismatch(p *pass, u *unit) {
	var reported []string
	for read := range u.Reads {
		mismatch, actual := u.RealMismatch(read, p.Real(read.From, read.Path))
		if mismatch == nil {
			continue
		}
		reported = append(reported, mismatch.Use.Input)
		name := mismatch.Variable.Name
		if mismatch.Use.Name == diag.Masked {
			name = diag.Masked
		}
		f := mismatchFinding(read.Name(), name, mismatch.Use.Span, mismatch.Variable, mismatch.TypeMismatch)
		if output := actual.Output; output != nil {
			f.Related = slices.Insert(f.Related, 0, label{Span: output.Span, Message: actual.Value.Describe()})
		}
		if mismatch.Variable.TakesAsText(mismatch.TypeMismatch) && u.LeavesUnused(mismatch.Use) {
			f.Severity, f.Notes = diag.Info, []string{"the module has no use for the variable, so nothing is lost yet"}
		}
		f.Key = "inputs." + mismatch.Use.Name
		p.report(f)
	}
	for _, mismatch := range computedMismatches(u, reported) {
		name := p.ShownName(u, mismatch.Variable.Name)
		f := mismatchFinding("the input", name, mismatch.Span, mismatch.Variable, mismatch.TypeMismatch)
		f.Key = "inputs." + name
		p.report(f)
	}
	for _, failure := range moduleFailures(u) {
		if isCausedByInput(failure) {
			p.report(failingInputFinding(p, u, failure))
		}
	}
}

func mismatchFinding(subject, name string, at diag.Span, variable *tfconfig.Variable, refusal tfconfig.TypeMismatch) diag.Finding {
	input := label{Span: at, Message: "passed here"}
	f := diag.Finding{At: input, Related: []label{refusalLabel(variable, refusal)}, Help: "convert the value in inputs, or change the variable's type"}
	switch {
	case refusal.IsByValidation():
		f.Message = fmt.Sprintf("%s fails the validation of variable %q", subject, name)
		f.Help = "pass a value that meets the condition"
	case !variable.Typed && refusal.Given != "null":
		f.Message = fmt.Sprintf("variable %q has no type, so %s arrives as one string of JSON", name, refusal.Given)
		f.At, f.Related = label{Span: variable.Span, Message: "needs a type"}, []label{input}
		f.Help = "give the variable a type; `type = any` is enough"
	case refusal.IsParsed:
		f.Message = fmt.Sprintf("%s is a string, which Terraform parses as an expression, since variable %q has type any", subject, name)
		f.Help = "give the variable `type = string`, or pass the value through jsonencode"
	case refusal.Within != "":
		f.Message = fmt.Sprintf("%s has %s at %s, but variable %q needs %s there", subject, refusal.Given, refusal.Within, name, refusal.Wanted)
	default:
		f.Message = fmt.Sprintf("%s is %s, but variable %q needs %s", subject, refusal.Given, name, refusal.Wanted)
	}
	return f
}

func refusalLabel(variable *tfconfig.Variable, refusal tfconfig.TypeMismatch) label {
	if refusal.IsByValidation() {
		return label{Span: refusal.Validation, Message: "not met"}
	}
	return label{Span: variable.Span, Message: "needs " + refusal.Wanted}
}

// computedMismatches returns the inputs, other than outputs that are passed as they are, that their variables cannot take.
func computedMismatches(u *unit, reported []string) []tfeval.RejectedInput {
	if !u.HasCertainModule() {
		return nil
	}
	var mismatches []tfeval.RejectedInput
	for _, m := range slices.Concat(u.Module.Rejected, u.ModuleAfter(simulate.SecondApply).Rejected) {
		isListed := slices.Contains(reported, m.Variable.Name) ||
			slices.ContainsFunc(mismatches, func(other tfeval.RejectedInput) bool { return other.Variable.Name == m.Variable.Name })
		// A mock or a fallback that is deployed has a finding of its own.
		if !isListed && !m.Provenance.Has(eval.Mock|eval.Fallback) {
			mismatches = append(mismatches, m)
		}
	}
	return mismatches
}

// failingInputFinding stands at the input, and leads through the calls to the expression that fails on it.
func failingInputFinding(p *pass, u *unit, failure tfeval.Failure) diag.Finding {
	name := p.ShownName(u, failure.Inputs[0])
	f := diag.Finding{
		Message: fmt.Sprintf("the input %q fails in %s of the module: %s", name, failure.Block, failure.Message),
		At:      label{Span: failure.InputSpan, Message: "passed here"},
		Related: slices.Concat(failure.Calls, []label{{Span: failure.Span, Message: "fails on it"}}),
		Help:    "pass a value that the module can use",
		Key:     "inputs." + name + " in " + failure.Block,
	}
	for _, other := range failure.Inputs[1:] {
		f.Notes = append(f.Notes, fmt.Sprintf("the input %q goes into it too", p.ShownName(u, other)))
	}
	lowerUnsureFailure(&f, u, failure)
	return f
}
