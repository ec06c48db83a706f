package rules

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tfeval"
)

var missingInput = &Rule{
	name:     "missing-input",
	severity: diag.Warning,
	check:    checkMissingInput,
	looksAt:  simulate.OwnModule | simulate.Assignments,
	page: page{
		finds: "A variable with no default gets no value.",
		why: "Terraform then prompts for a value, or fails where nobody can answer. The rule counts inputs, variable files, " +
			"`extra_arguments`, and `TF_VAR_` in the environment or the settings. If a producer's `outputs` are passed as a " +
			"whole, it counts each of them. Nothing is reported if something that tglint cannot read may set the variable.\n\n" +
			"The finding is an info if a pipeline, a script or an environment file above the unit passes the variable, or if a " +
			"sample variable file lies beside the code. It then names that file. A README or a comment does not count. A secret " +
			"gets an info too, since it is likely kept out of the tree on purpose.",
		bad: `
# app/main.tf
variable "name" {
  type = string
}

variable "region" {
  type = string
}

# app/terragrunt.hcl
inputs = {
  name = "app"
}
`,
		good: `
# app/main.tf
variable "name" {
  type = string
}

variable "region" {
  type = string
}

# app/terragrunt.hcl
inputs = {
  name   = "app"
  region = "eu-west-1"
}
`,
	},
}

var secretName = regexp.MustCompile(`(?i)(^|_)(password|passwd|pass|passphrase|secret|token|pat|license|(api|access|secret|private|license|app)_?key)$|credentials`)

func checkMissingInput(p *pass, u *unit) {
	if !u.HasCertainModule() {
		return
	}
	unset := u.Module.Unset
	if u.Module.MayBeSetElsewhere {
		// The inputs may be all outputs of a producer, which only an evaluation with those can list.
		unset = u.ModuleAfter(simulate.SecondApply).Unset
	}
	if len(unset) == 0 || mayGetVariablesLater(p, u) {
		return
	}
	for _, name := range unset {
		if hasMisspeltInput(p, u, name) {
			continue
		}
		variable := u.Module.Variable(name)
		f := diag.Finding{
			Message: fmt.Sprintf("variable %q is required, and nothing sets it for %s", name, u.Name),
			At:      label{Span: variable.Span, Message: "has no default"},
			Related: []label{{Span: diag.StartOf(u.Config), Message: "this config has no input " + name}},
			Help:    fmt.Sprintf("add it to inputs or give it a default; if a pipeline supplies it, put TF_VAR_%s into env in .tglint.hcl", name),
			Key:     "var." + name,
		}
		if variable.Sensitive || secretName.MatchString(name) {
			f.Severity = diag.Info
		}
		if supplier := supplierOfVariable(p, u, name); supplier != "" {
			f.Severity, f.Notes = diag.Info, []string{p.Relative(supplier) + " suggests that it is set where Terragrunt runs"}
		}
		followMisplaced(&f, u, configFiles(u)...)
		p.report(f)
	}
}

// mayGetVariablesLater reports whether a remote workspace holds variables, or a unit writes a file of them.
func mayGetVariablesLater(p *pass, u *unit) bool {
	if backend := u.Module.Backend; backend != nil && (backend.Type == "remote" || backend.Type == "cloud") {
		return true
	}
	if u.State != nil && u.State.Type == "remote" {
		return true
	}
	isVarFile := func(path string) bool { return strings.Contains(filepath.Base(path), ".tfvars") }
	return p.IsWritten(u.Module.AbsentVarFiles...) || slices.ContainsFunc(p.FilesWrittenIn(u.Dir), isVarFile)
}

// hasMisspeltInput reports whether unknown-input reports an input that was meant for a variable.
func hasMisspeltInput(p *pass, u *unit, variable string) bool {
	dropped := droppedInputs(p, u)
	return slices.ContainsFunc(misspellings(p, u, dropped), func(m tfeval.Misspelling) bool { return m.Attribute == "" && m.Meant == variable }) ||
		slices.ContainsFunc(dropped, func(d droppedInput) bool { return diag.Nearest(d.use.Name, u.Module.Variables.Names) == variable })
}

var (
	envFileName    = regexp.MustCompile(`(?i)^\.?env(rc)?(\.[\w-]+)?$|\.(env|toml)$`)
	varFileSample  = regexp.MustCompile(`\.tfvars(\.json)?[._-](example|sample|template|tpl|tmpl|dist|enc)$|(example|sample|template)\.tfvars$`)
	passedVariable = regexp.MustCompile(`TF_VAR_([\w-]+)|-var[= ]+\\?["']?([\w-]+)=`)
	passedAnything = regexp.MustCompile(`TF_VAR_["']?[$%{]|-var-file|prefix:\s*["']?TF_VAR_|>\s*\S*(terraform|\.auto)\.tfvars`)
	proseName      = regexp.MustCompile(`(?i)\.(md|txt|rst|adoc)$`)
)

// supplierOfVariable returns a file which shows that a variable gets its value from outside the configs, or "".
func supplierOfVariable(p *pass, u *unit, name string) string {
	for path := range filesBesideScripts(p, u.Dir) {
		if passed := variablesPassedBy(p, path); passed.isOpen || slices.Contains(passed.names, name) {
			return path
		}
	}
	sample := varFileSampleIn(p, u.Dir)
	if dir := u.Module.SourceDir; sample == "" && dir != "" && !source.InRevision(dir) {
		return varFileSampleIn(p, dir)
	}
	return sample
}

// varFileSampleIn returns a file which shows that each user writes a variable file of their own, or "".
func varFileSampleIn(p *pass, dir string) string {
	entries, _ := p.Files.List(dir)
	if i := slices.IndexFunc(entries, func(e source.Entry) bool { return varFileSample.MatchString(e.Name) }); i >= 0 {
		return filepath.Join(dir, entries[i].Name)
	}
	return ""
}

type passedVariables struct {
	names []string
	// isOpen is set where a file of variables is passed, or their names are computed.
	isOpen bool
}

func variablesPassedBy(p *pass, path string) passedVariables {
	type question string
	return simulate.Once(p.View, question(path), func() (passed passedVariables) {
		name := filepath.Base(path)
		isScript := scriptName.MatchString(name)
		if !isScript && !envFileName.MatchString(name) || proseName.MatchString(name) {
			return passed
		}
		for _, line := range codeLines(p, path) {
			passed.isOpen = passed.isOpen || isScript && passedAnything.MatchString(line)
			for _, match := range passedVariable.FindAllStringSubmatch(line, -1) {
				passed.names = append(passed.names, match[1]+match[2])
			}
		}
		return passed
	})
}
