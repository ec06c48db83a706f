package lint_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

func TestAnEditEvaluatesOnlyItsReaders(t *testing.T) {
	dir := tree(t, "# app/terragrunt.hcl\nDEP_VPC\ninputs = { v = dependency.vpc.outputs.id }\n# other/terragrunt.hcl\ninputs = {}\n")
	session, _ := testtree.Lint(t, dir, lint.Options{})
	session.Edit(filepath.Join(dir, "vpc/main.tf"), []byte(`output "renamed" { value = 1 }`))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := session.Run(cancelled)
	testtree.Equal(t, errors.Is(err, context.Canceled), true)

	result, err := session.Run(t.Context())
	testtree.Must(t, err)
	testtree.Equal(t, testtree.Findings(session, result), "error unknown-output app/terragrunt.hcl:2")
	testtree.Equal(t, session.Evaluated, 3+1)
}

func TestRefreshPassesOverWhatNothingLookedAt(t *testing.T) {
	dir := tree(t, "# app/terragrunt.hcl\nDEP_VPC\ninputs = { v = dependency.vpc.outputs.name }\n# other/terragrunt.hcl\ndependencies { paths = [\"../new\"] }\n")
	session, _ := testtree.Lint(t, dir, lint.Options{Watch: true})
	for _, step := range []struct {
		path, content string
		bears         bool
		evaluated     int
		findings      string
	}{
		{"app/.terragrunt.hcl.swp", "x", false, 0, "error unknown-output app/terragrunt.hcl:2\nerror dependency-not-found other/terragrunt.hcl:1"},
		{"vpc/more.tf", `output "name" { value = 1 }`, true, 1, "error dependency-not-found other/terragrunt.hcl:1"},
		{"new/terragrunt.hcl", "", true, 1, ""},
		{"lone/terragrunt.hcl", "inputs = = 1", true, 1, "error invalid-config lone/terragrunt.hcl:1"},
		{"lone/terragrunt.hcl", "inputs = {}", true, 1, ""},
	} {
		before := session.Evaluated
		testtree.Write(t, dir, testtree.Files{step.path: step.content})
		testtree.Equal(t, session.Refresh(), step.bears)
		result, err := session.Run(t.Context())
		testtree.Must(t, err)
		testtree.Equal(t, testtree.Findings(session, result), step.findings)
		testtree.Equal(t, session.Evaluated-before, step.evaluated)
	}
}

func TestAStateFileExistsUnlessGitIgnoresIt(t *testing.T) {
	const state = `{"outputs": {"id": {"value": "x"}}}`
	for _, read := range []string{
		`file("../vpc/terraform.tfstate")`,
		`run_cmd("cat", "../vpc/terraform.tfstate")`,
		`run_cmd("terraform", "output", "-json", "-state=../vpc/terraform.tfstate")`,
	} {
		for ignores, isEarly := range map[string]bool{"": false, "*.tfstate\r\n": true, "*.tfstate\n!vpc/terraform.tfstate\n": false} {
			dir := testtree.New(t, testtree.VPC, testtree.Files{
				"vpc/terragrunt.hcl":    "remote_state {\n  backend = \"local\"\n  config = { path = \"${get_terragrunt_dir()}/terraform.tfstate\" }\n}\n",
				"vpc/backend.tf":        "terraform {\n  backend \"local\" {}\n}\n",
				"vpc/terraform.tfstate": state, ".gitignore": ignores, "app/main.tf": `variable "v" {}`,
				"app/terragrunt.hcl": "locals { v = " + read + " }\ninputs = { v = local.v }\n",
			})
			if _, result := testtree.Lint(t, dir, lint.Options{}); len(result.Findings) > 0 != isEarly {
				t.Errorf("%s with .gitignore %q: %v", read, ignores, result.Findings)
			}
		}
	}
}
