package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

func generateBlock(path, more, contents string) string {
	return fmt.Sprintf("generate \"g\" {\n path = %q\n if_exists = \"overwrite\"\n %s\n contents = <<-EOT\n%s\nEOT\n}\n", path, more, contents)
}

func TestModuleErrorsSayLessWhereCodeIsNotKnown(t *testing.T) {
	const (
		readsRegion = `output "a" { value = var.region }`
		provider    = `provider "aws" { region = var.region }`
		unknown     = `${run_cmd("some-tool")}`
		onlyInTofu  = "resource \"a_b\" \"c\" {\n lifecycle { enabled = true }\n}"
	)
	for name, c := range map[string]struct{ config, code, want string }{
		"unknown generated text":    {generateBlock("more.tf", "", unknown), readsRegion, ""},
		"block with unknown text":   {generateBlock("more.tf", "", "locals {\n"+unknown+"\n}"), `output "a" { value = local.a }`, ""},
		"unknown value":             {generateBlock("more.tf", "", `locals { a = "`+unknown+`" }`), readsRegion, "error undeclared-reference main.tf:1"},
		"provider twice":            {generateBlock("more.tf", "", `provider "aws" {}`), `provider "aws" {}`, "error invalid-module main.tf:1"},
		"provider in an override":   {generateBlock("more_override.tf", "", `provider "aws" {}`), `provider "aws" {}`, ""},
		"generate may be disabled":  {generateBlock("more.tf", `disable = "`+unknown+`" == ""`, `provider "aws" {}`), `provider "aws" {}`, ""},
		"provider that is used":     {generateBlock("more.tf", "", provider), `resource "aws_vpc" "a" {}`, "error undeclared-reference terragrunt.hcl:6"},
		"provider that is not used": {generateBlock("more.tf", "", provider), `resource "tls_key" "a" {}`, ""},
		"engine not known":          {"", onlyInTofu, ""},
		"OpenTofu":                  {`terraform_binary = "tofu"`, onlyInTofu, ""},
		"Terraform":                 {`terraform_binary = "terraform"`, onlyInTofu, "error invalid-module main.tf:2"},
		"hook that copies code": {
			"terraform {\n before_hook \"h\" {\n commands = [\"apply\"]\n execute = [\"sh\", \"-c\", \"cp $COMMON/*.tf .\"]\n }\n}", readsRegion, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			testtree.Equal(t, findingsIn(t, testtree.New(t, testtree.Files{"terragrunt.hcl": c.config, "main.tf": c.code}), lint.Options{}), c.want)
		})
	}
}

func TestAnErrorInGeneratedCodeShowsNoSecret(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"main.tf": "", "terragrunt.hcl": generateBlock("more.tf", "", `locals { a = ${get_env("TOKEN")} }`)})
	_, result := testtree.Lint(t, dir, lint.Options{Env: testtree.Env(map[string]string{"TOKEN": "hunter2"})})
	testtree.Equal(t, len(result.Findings), 1)
	testtree.Equal(t, strings.Contains(fmt.Sprint(result.Findings), "hunter2"), false)
}
