package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

var layers = testtree.Txtar(`
-- root.hcl --
-- modules/vpc/main.tf --
module "inner" { source = "./inner" }
output "id" { value = "x" }
-- modules/vpc/inner/main.tf --
-- modules/vpc/README.md --
-- modules/vpc/templates/boot.sh --
-- prod/vpc/terragrunt.hcl --
terraform { source = "../../modules/vpc" }
-- prod/app/terragrunt.hcl --
include "root" { path = find_in_parent_folders("root.hcl") }
dependency "vpc" { config_path = "../vpc" }
-- prod/app/main.tf --
output "url" { value = "x" }
-- prod/dns/terragrunt.hcl --
inputs = { id = run_cmd("terragrunt", "output", "-raw", "id", "--working-dir", "../vpc") }
-- prod/dns/main.tf --
-- prod/web/terragrunt.hcl --
dependencies { paths = ["../app", "../vpc"] }
-- prod/web/main.tf --
`)

// affectedBy writes the answer as "group path: reasons" lines, then the removed units.
func affectedBy(t *testing.T, dir, args string) string {
	t.Helper()
	got := run(dir, "affected -q -f json "+args)
	testtree.Equal(t, got.stderr, "")
	testtree.Equal(t, got.status, 0)
	validate(t, "affected", got.stdout)
	var answer struct {
		Units []struct {
			Path    string
			Group   int
			Reasons []string
		}
		Removed []string
	}
	testtree.Must(t, json.Unmarshal([]byte(got.stdout), &answer))
	var lines []string
	for _, u := range answer.Units {
		lines = append(lines, fmt.Sprintf("%d %s: %s", u.Group, u.Path, strings.Join(u.Reasons, "; ")))
	}
	for _, path := range answer.Removed {
		lines = append(lines, "removed "+path)
	}
	return strings.Join(lines, "\n")
}

func appliedTree(t *testing.T, sets ...testtree.Files) string {
	t.Helper()
	dir := testtree.New(t, sets...)
	testtree.Commit(t, dir)
	return dir
}

func TestAffectedByFiles(t *testing.T) {
	const dependents = "\n2 prod/app: depends on prod/vpc\n2 prod/dns: reads prod/vpc through run_cmd\n3 prod/web: depends on prod/app; depends on prod/vpc"
	dir := testtree.New(t, layers)
	for files, want := range map[string]string{
		"modules/vpc/main.tf":           "1 prod/vpc: modules/vpc/main.tf changed" + dependents,
		"modules/vpc/inner/main.tf":     "1 prod/vpc: modules/vpc/inner/main.tf changed" + dependents,
		"modules/vpc/templates/boot.sh": "1 prod/vpc: modules/vpc/templates/boot.sh changed" + dependents,
		"modules/vpc/gone.tf":           "1 prod/vpc: modules/vpc/gone.tf was deleted" + dependents,
		"modules":                       "1 prod/vpc: modules changed" + dependents,
		"root.hcl":                      "1 prod/app: root.hcl changed\n2 prod/web: depends on prod/app",
		"prod/web/.terraform.lock.hcl":  "1 prod/web: prod/web/.terraform.lock.hcl was deleted",
		"prod/old/terragrunt.hcl":       "removed prod/old",
		"modules/vpc/README.md LICENSE": "",
	} {
		testtree.Equal(t, affectedBy(t, dir, files), want)
	}
	testtree.Contains(t, affectedBy(t, filepath.Join(dir, "modules/vpc"), "main.tf"), "1 ../../prod/vpc: main.tf changed")
	testtree.Contains(t, run(dir, "affected rot.hcl").stderr, "rot.hcl is not there")
}

func TestAffectedSinceABase(t *testing.T) {
	dir := appliedTree(t, layers)
	testtree.Equal(t, affectedBy(t, dir, "--base main"), "")
	testtree.Equal(t, run(dir, "affected --base main -f matrix").stdout, "{\"include\":[]}\n")

	testtree.Write(t, dir, testtree.Files{"prod/root.hcl": ""})
	testtree.Equal(t, affectedBy(t, dir, "--base main"), "1 prod/app: prod/root.hcl was added\n2 prod/web: depends on prod/app")
	testtree.Equal(t, run(dir, "affected --base main -f matrix").stdout, `{"include":[{"path":"prod/app","group":1},{"path":"prod/web","group":2}]}`+"\n")
	testtree.Equal(t, affectedBy(t, filepath.Join(dir, "prod/web"), "--base main"), "1 .: depends on ../app")

	testtree.Commit(t, dir)
	testtree.Must(t, os.Rename(filepath.Join(dir, "prod/app"), filepath.Join(dir, "prod/api")))
	got := affectedBy(t, dir, "--base main")
	testtree.Contains(t, got, "1 prod/api: ", "1 prod/web: needed prod/app, which is removed\nremoved prod/app")
	testtree.Lacks(t, got, "prod/vpc", "prod/dns")
}

func TestAffectedUnitsOfAStack(t *testing.T) {
	const stack = "unit \"a\" {\n  source = \"../catalog/a\"\n  path = \"a\"\n  values = { n = %d }\n}\n" +
		"unit \"far\" {\n  source = \"git::https://example.com/c.git//far?ref=v1\"\n  path = \"far\"\n}\n"
	dir := appliedTree(t, testtree.Files{
		"catalog/a/terragrunt.hcl": "inputs = { n = values.n }", "catalog/a/main.tf": "", "catalog/a/boot.sh": "", "live/terragrunt.stack.hcl": fmt.Sprintf(stack, 1),
	})
	testtree.Equal(t, affectedBy(t, dir, "catalog/a/boot.sh"), "1 live/.terragrunt-stack/a: catalog/a/boot.sh changed")
	testtree.Write(t, dir, testtree.Files{"live/terragrunt.stack.hcl": fmt.Sprintf(stack, 2)})
	const want = "1 live/.terragrunt-stack/a: live/terragrunt.stack.hcl changed\n1 live/.terragrunt-stack/far: live/terragrunt.stack.hcl changed"
	testtree.Equal(t, affectedBy(t, dir, "--base main"), want)
	testtree.Equal(t, affectedBy(t, dir, "live/terragrunt.stack.hcl"), want)
}

func TestAffectedOnCycles(t *testing.T) {
	dir := testtree.New(t, testtree.Files{
		"a/terragrunt.hcl": `dependencies { paths = ["../b"] }`, "b/terragrunt.hcl": `dependencies { paths = ["../a"] }`, "c/terragrunt.hcl": `dependencies { paths = ["../b"] }`,
		"x/terragrunt.hcl": `dependencies { paths = ["../y"] }`, "y/terragrunt.hcl": `inputs = { v = run_cmd("terragrunt", "output", "--working-dir", "../x") }`,
		"a/main.tf": "", "b/main.tf": "", "c/main.tf": "", "x/main.tf": "", "y/main.tf": "",
	})
	testtree.Equal(t, affectedBy(t, dir, "a/main.tf"), "1 a: a/main.tf changed; depends on b; is on a cycle\n1 b: depends on a; is on a cycle\n2 c: depends on b")
	testtree.Equal(t, affectedBy(t, dir, "x/main.tf"), "1 y: reads x through run_cmd; is on a cycle\n2 x: x/main.tf changed; depends on y; is on a cycle")
}

func TestAffectedInEnvironments(t *testing.T) {
	dir := appliedTree(t, testtree.Files{
		".tglint.hcl":      "environment \"dev\" {\n  env = { STAGE = \"dev\" }\n}\nenvironment \"prod\" {\n  env = { STAGE = \"prod\" }\n}\n",
		"a/terragrunt.hcl": `inputs = { v = file("../${get_env("STAGE")}.txt") }`, "a/main.tf": "", "dev.txt": "", "prod.txt": "",
	})
	testtree.Write(t, dir, testtree.Files{"prod.txt": "new"})
	testtree.Equal(t, affectedBy(t, dir, "--base main"), "1 a: prod.txt changed")
	testtree.Equal(t, affectedBy(t, dir, "--base main --environment dev"), "")
}

func TestMatrixLeavesOutExcludedUnits(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"a/terragrunt.hcl": "exclude {\n  if = true\n  actions = [\"all\"]\n}\n", "a/main.tf": ""})
	testtree.Equal(t, affectedBy(t, dir, "a/main.tf"), "1 a: a/main.tf changed; is excluded from run --all")
	testtree.Equal(t, run(dir, "affected -f matrix a/main.tf").stdout, "{\"include\":[]}\n")
}
