package model_test

import (
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/model"
	"tglint/internal/testtree"
)

func jsonOfApp(t *testing.T, config, code string) model.JSON {
	t.Helper()
	dir := testtree.New(t, testtree.VPC, testtree.Files{"app/terragrunt.hcl": config, "app/main.tf": code})
	env := testtree.Env(map[string]string{"TOKEN": "hunter2"})
	session, result := testtree.Lint(t, dir, lint.Options{Paths: []string{"app"}, Env: env})
	for u := range session.Models(result) {
		return u.JSON()
	}
	t.Fatal("no unit")
	return model.JSON{}
}

func TestInputsHoldRealOutputsAndNoMocks(t *testing.T) {
	j := jsonOfApp(t, `
dependency "vpc" {
  config_path  = "../vpc"
  mock_outputs = { id = "MOCK" }
}
inputs = { id = dependency.vpc.outputs.id }`, "variable \"id\" {}\nresource \"r\" \"a\" { vpc = var.id }")
	testtree.Equal(t, string(j.Inputs), `{"id":"REAL-id"}`)
	testtree.Equal(t, string(j.Dependencies), `[{"name":"vpc","path":"vpc"}]`)
	testtree.Equal(t, string(j.Resources), `[{"address":"r.a","arguments":{"vpc":"REAL-id"},"name":"a","type":"r"}]`)
}

func TestSecretsAreNullAndListed(t *testing.T) {
	j := jsonOfApp(t, `inputs = { from_env = get_env("TOKEN"), marked = "hunter3", db_password = "hunter4", size = 1 }`, `
variable "from_env" {}
variable "marked" { sensitive = true }
resource "r" "a" {
  for_each = toset([var.from_env])
  text     = "a ${var.marked}"
}`)
	testtree.Equal(t, string(j.Inputs), `{"db_password":null,"from_env":null,"marked":null,"size":1}`)
	testtree.Lacks(t, string(j.Resources), "hunter")
	testtree.Equal(t, strings.Join(j.Sensitive, " "), "inputs.db_password inputs.from_env inputs.marked resources[0].address resources[0].arguments.text")
}

func TestUnknownsAreNullAndListed(t *testing.T) {
	j := jsonOfApp(t, `inputs = { tags = { "a b" = run_cmd("date"), c = null } }`, "data \"d\" \"a\" {}\nresource \"r\" \"a\" { count = data.d.a.n }")
	testtree.Equal(t, string(j.Inputs), `{"tags":{"a b":null,"c":null}}`)
	testtree.Equal(t, string(j.Resources), `[]`)
	testtree.Equal(t, strings.Join(j.Unknown, " "), `r.a inputs.tags["a b"]`)
}
