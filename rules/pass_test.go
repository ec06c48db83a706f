package rules_test

import (
	"fmt"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
	"tglint/rules"
)

func TestANewRuleNeedsNothingElseToBeRightInAWarmRun(t *testing.T) {
	// The second case shows that it is the pass which makes the first one right.
	for bypassesPass, want := range map[bool]string{false: "error same-output 0/terragrunt.hcl:1", true: ""} {
		t.Run(fmt.Sprint("bypass=", bypassesPass), func(t *testing.T) {
			rules.AddSameOutputRule(t, bypassesPass)
			files := testtree.Files{}
			for i := range 10 {
				files[fmt.Sprint(i, "/terragrunt.hcl")] = ""
				files[fmt.Sprint(i, "/main.tf")] = fmt.Sprintf(`output "o%d" { value = 1 }`, i)
			}
			dir, env := testtree.New(t, files), testtree.Env(map[string]string{"XDG_CACHE_HOME": t.TempDir()})
			testtree.Commit(t, dir)
			hook := func() (findings string, evaluated int) {
				session, result := testtree.Lint(t, dir, lint.Options{Changed: []string{"0/terragrunt.hcl"}, Env: env, UsesCache: true})
				return testtree.Findings(session, result), session.Evaluated
			}
			hook()
			testtree.Write(t, dir, testtree.Files{"7/main.tf": `output "o0" { value = 1 }`})
			hook()
			findings, evaluated := hook()
			testtree.Equal(t, findings, want)
			testtree.Equal(t, evaluated <= 2, true)
		})
	}
}

func TestOnlyCodeLowersAMissingInput(t *testing.T) {
	for name, c := range map[string]struct{ content, severity string }{
		"README.md":    {"Set TF_VAR_region.", "warning"},
		"docs/run.sh":  {"export TF_VAR_region=x", "warning"},
		"comment.sh":   {"terragrunt apply # needs TF_VAR_region", "warning"},
		"ci/title.yml": {"steps:\n- name: Never set TF_VAR_region\n  run: make # TF_VAR_region", "warning"},
		"ci/env.yml":   {"env:\n  TF_VAR_region: x", "info"},
		"deploy.sh":    {"terragrunt apply -var region=x", "info"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, testtree.Files{"app/terragrunt.hcl": "", "app/main.tf": `variable "region" {}`, name: c.content})
			testtree.Commit(t, dir)
			testtree.Equal(t, testtree.Findings(testtree.Lint(t, dir, lint.Options{})), c.severity+" missing-input app/main.tf:1")
		})
	}
}
