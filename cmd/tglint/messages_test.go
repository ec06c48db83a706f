package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

// expectNoAbsolutePath fails if a format names the folder that the tree lies in, or the place of a revision.
func expectNoAbsolutePath(t *testing.T, dir string, formats ...string) {
	t.Helper()
	for _, format := range formats {
		got := run(dir, "--verbose --format "+format)
		for _, path := range []string{filepath.ToSlash(filepath.Dir(dir)), filepath.ToSlash(filepath.Clean(os.TempDir())) + "/Test", ".tglint-revisions"} {
			testtree.Equal(t, linesWith(got.stdout+got.stderr, path), "")
		}
	}
}

func TestNoMessageOfAFixtureHoldsAnAbsolutePath(t *testing.T) {
	for _, dir := range testtree.CaseDirs(t) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			expectNoAbsolutePath(t, testtree.New(t, testtree.Load(t, dir)), "text", "json")
		})
	}
}

func TestQuotedValuesHoldNoAbsolutePath(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Files{
		".git/HEAD":             "",
		"number/terragrunt.hcl": `locals { n = tonumber(get_terragrunt_dir()) }`,
		"key/terragrunt.hcl":    `locals { n = { a = 1 }[dirname(get_repo_root())] }`,
		"output/terragrunt.hcl": onVPC + `inputs = { v = dependency.vpc.outputs[get_terragrunt_dir()] }`,
		"remote/terragrunt.hcl": `terraform { source = "git::file://${get_repo_root()}/../m.git//x?ref=v1" }`,
		"above/terragrunt.hcl":  `locals { text = file("${get_repo_root()}/../x.txt") }`,
	})
	expectNoAbsolutePath(t, dir, "text", "short", "json", "github", "gitlab", "junit", "markdown")
	testtree.Contains(t, run(dir, "-v").stdout, `cannot convert "./number"`, `no attribute ".."`, `no output "./output"`, "../x.txt is outside")
}

func TestNoUnitOfAnotherEnvironmentIsSuggested(t *testing.T) {
	for producer, isSuggested := range map[string]bool{"prod/vpc": false, "blue/vpc": false, "shared/vpc": true, "dev/vpc": true} {
		dir := testtree.New(t, testtree.Files{
			"dev/app/terragrunt.hcl": `dependency "vpc" { config_path = "../../vpc" }`, "blue/app/terragrunt.hcl": "", producer + "/terragrunt.hcl": "",
		})
		got := run(dir, "").stdout
		testtree.Contains(t, got, "dependency-not-found")
		testtree.Equal(t, strings.Contains(got, "did you mean"), isSuggested)
	}
}

func TestAMarkFarAlongALineGetsItsOwnWindow(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Files{
		"app/main.tf":        `variable "v" { default = 1 }`,
		"app/terragrunt.hcl": onVPC + `inputs = { other = ["` + strings.Repeat("x", 120) + `", dependency.vpc.outputs.id] }`,
	})
	testtree.Contains(t, run(dir, "").stdout, "^^^^^ ignored", `x", dependency.vpc.outputs.id] }`+"\n  | "+strings.Repeat(" ", 40)+strings.Repeat("-", 25)+" ")
}

func TestAFileThatDoesNotParseIsNamedWithItsReader(t *testing.T) {
	dir := testtree.New(t, testtree.Files{
		"a/terragrunt.hcl": `inputs = jsondecode(read_tfvars_file("x.tfvars"))`, "a/x.tfvars": "a = 1\nb =\n",
		"b/terragrunt.hcl": `inputs = { v = templatefile("x.sh", {}) }`, "b/x.sh": "echo\necho ${f('x')}\n",
		"c/terragrunt.hcl": `inputs = { v = templatefile("x.sh", {}) }`, "c/x.sh": "echo ${HOME}\n",
	})
	testtree.Contains(t, run(dir, "-f short").stdout, "read_tfvars_file() fails on a/x.tfvars:2: ", "templatefile() fails on b/x.sh:2: ", `c/x.sh needs a variable named "HOME"`)
}
