package tgconfig_test

import (
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// Only OpenTofu reads main.tofu, which has the variable that gets no value.
func TestPinsChooseTheEngine(t *testing.T) {
	unit := testtree.Files{
		"live/app/terragrunt.hcl": "",
		"live/app/main.tf":        `output "a" { value = 1 }`,
		"live/app/main.tofu":      "variable \"name\" {}\noutput \"a\" { value = var.name }\n",
	}
	for name, test := range map[string]struct {
		files     testtree.Files
		readsTofu bool
	}{
		"OpenTofu":       {testtree.Files{".opentofu-version": "1.10.0"}, true},
		"Terraform":      {testtree.Files{"live/.tool-versions": "terraform 1.9.0"}, false},
		"old Terragrunt": {testtree.Files{".terragrunt-version": "0.50.0"}, false},
		"the config wins": {
			testtree.Files{".terraform-version": "1.9.0", "live/app/terragrunt.hcl": `terraform_binary = "tofu"`}, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			findings := testtree.Findings(testtree.Lint(t, testtree.New(t, unit, test.files), lint.Options{}))
			testtree.Equal(t, strings.Contains(findings, "missing-input"), test.readsTofu)
		})
	}
}
