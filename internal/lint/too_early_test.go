package lint_test

import (
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

func TestOnlyANewResourceIsUnknownUnderBase(t *testing.T) {
	module := func(resources, ids string) testtree.Files {
		return testtree.Files{"app/terragrunt.hcl": "", "app/main.tf": resources + "\nresource \"terraform_data\" \"grant\" {\nfor_each = toset(" + ids + ")\n}\n"}
	}
	const old, added = "resource \"terraform_data\" \"old\" {}\n", "resource \"terraform_data\" \"added\" {}\n"
	const renamed = "moved {\nfrom = terraform_data.old\nto = terraform_data.added\n}\n"
	for name, c := range map[string]struct {
		head    testtree.Files
		awaited string
	}{
		"applied":        {module(old+added, "[terraform_data.old.id]"), ""},
		"added":          {module(old+added, "[terraform_data.old.id, terraform_data.added.id]"), "depends on terraform_data.added,"},
		"moved":          {module(added+renamed, "[terraform_data.added.id]"), ""},
		"gains count":    {module("resource \"terraform_data\" \"old\" { count = 1 }", "terraform_data.old[*].id"), ""},
		"gains instance": {module("resource \"terraform_data\" \"old\" { count = 2 }", "terraform_data.old[*].id"), "depends on terraform_data.old,"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, commit := testtree.Change(t, module(old, "[]"), c.head)
			_, result := testtree.Lint(t, dir, lint.Options{Base: commit})
			if c.awaited == "" {
				testtree.Equal(t, len(result.Findings), 0)
			} else if testtree.Equal(t, len(result.Findings), 1); !t.Failed() {
				testtree.Contains(t, result.Findings[0].Message, c.awaited)
			}
		})
	}
}

func TestCertainEarlyReadIsAnErrorUnlessConfigured(t *testing.T) {
	files := testtree.Files{"app/terragrunt.hcl": "", "app/main.tf": `
resource "local_file" "f" { filename = "f.txt" }
output "text" { value = file("f.txt") }
`}
	for settings, want := range map[string]string{"": "error read-before-create", `rule "read-before-create" { severity = "warning" }`: "warning read-before-create"} {
		dir := testtree.New(t, files, testtree.Files{".tglint.hcl": settings})
		testtree.Contains(t, testtree.Findings(testtree.Lint(t, dir, lint.Options{})), want)
	}
}
