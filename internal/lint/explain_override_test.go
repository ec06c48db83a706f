package lint_test

import (
	"testing"

	"tglint/internal/lint"
	"tglint/internal/simulate"
	"tglint/internal/testtree"
)

func TestExplainShowsWhatOutranksAnInput(t *testing.T) {
	dir := tree(t, `# app/terraform.tfvars
c = "tfvars"
d = "tfvars"
e = "tfvars"
# app/x.auto.tfvars
d = "auto"
e = "auto"
# app/terragrunt.hcl
terraform {
  extra_arguments "all" {
    commands  = ["apply"]
    env_vars  = { TF_VAR_b = "env_vars", TF_VAR_c = "env_vars" }
    arguments = ["-var=e=first", "-var=e=last"]
  }
}
inputs = { a = "input", b = "input", c = "input", d = "input", e = "input", f = "input" }
`)
	session, result := testtree.Lint(t, dir, lint.Options{Env: testtree.Env(map[string]string{"TF_VAR_a": "shell", "TF_VAR_b": "shell"})})
	explanation, err := session.Explain(t.Context(), result, "app", simulate.Scenario{})
	testtree.Must(t, err)
	got := ""
	for _, input := range explanation.Inputs() {
		got += string(input.First.JSON()) + " "
	}
	testtree.Equal(t, got, `"(sensitive)" "env_vars" "tfvars" "auto" "last" "input" `)
}
