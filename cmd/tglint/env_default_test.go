package main

import (
	"testing"

	"tglint/internal/testtree"
)

func TestDefaultOfUnsetVariableIsShown(t *testing.T) {
	dir := testtree.New(t, testtree.Files{
		"app/main.tf":        "variable \"a\" {}\nvariable \"b\" {}\n",
		"app/terragrunt.hcl": `inputs = { a = get_env("A", "west"), b = get_env("B", get_env("S")) }`,
	})
	unset := runInEnv(dir, map[string]string{"S": "hunter2"}, "explain --verbose app").stdout
	testtree.Contains(t, unset, `"west"`, "(sensitive)")
	testtree.Lacks(t, unset, "hunter2")
	testtree.Lacks(t, runInEnv(dir, map[string]string{"A": "hunter2", "S": "x"}, "explain --verbose app").stdout, "hunter2")
}

func TestStoredMaskedKeyStillHidesAShownDefault(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Files{
		"app/main.tf": `variable "v" {}`, "app/terragrunt.hcl": onVPC + `inputs = { (get_env("S", "name")) = dependency.vpc.outputs.id }`,
		"b.json": `{"version": 1, "findings": [{"unit":"app","rule":"unknown-input","file":"app/terragrunt.hcl","key":"inputs.(sensitive)"}]}`,
	})
	testtree.Contains(t, runInEnv(dir, nil, "--baseline b.json").stdout, "No findings in 2 units (1 in the baseline).")
}
