package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

var producerAndConsumer = testtree.Txtar(`
-- p/terragrunt.hcl --
-- p/main.tf --
output "id" { value = "x" }
-- a/main.tf --
variable "v" {}
-- a/terragrunt.hcl --
dependency "p" { config_path = "../p" }
inputs = { v = dependency.p.outputs.id }
`)

// brokenBystander shows whether a run lints more than it must.
var brokenBystander = testtree.Files{"z/terragrunt.hcl": "inputs = { v = local.nope }\n"}

func committed(t *testing.T, sets ...testtree.Files) (dir, hash string) {
	t.Helper()
	dir = testtree.New(t, sets...)
	return dir, testtree.Commit(t, dir)
}

func remove(t *testing.T, dir, name string) {
	t.Helper()
	testtree.Must(t, os.RemoveAll(filepath.Join(dir, name)))
}

func TestChangedReadsBorrowedObjects(t *testing.T) {
	dir, _ := committed(t, producerAndConsumer, brokenBystander)
	testtree.Must(t, os.Mkdir(filepath.Join(dir, "../lender"), 0o755))
	testtree.Must(t, os.Rename(filepath.Join(dir, ".git/objects"), filepath.Join(dir, "../lender/objects")))
	testtree.Write(t, dir, testtree.Files{".git/objects/info/alternates": "../../../lender/objects\n"})
	remove(t, dir, "p")
	testtree.Equal(t, reportedUnits(run(dir, "-f short --changed")), "a")
}

func TestChangedSeesAUnitDeletedInARange(t *testing.T) {
	dir, from := committed(t, producerAndConsumer, brokenBystander)
	remove(t, dir, "p")
	testtree.Commit(t, dir)
	testtree.Equal(t, run(dir, "--changed"), outcome{})
	for _, revision := range []string{from, from[:7], "HEAD~1", "main^"} {
		env := testtree.Env(map[string]string{"PRE_COMMIT_FROM_REF": revision, "PRE_COMMIT_TO_REF": "HEAD"})
		testtree.Equal(t, reportedUnits(runWith(app{workDir: dir, env: env}, "-f short --changed")), "a")
	}
}

func TestChangedSeesThatANearerFileIsGone(t *testing.T) {
	dir, _ := committed(t, brokenBystander, testtree.Files{
		"env.hcl": "locals { other = 1 }", "prod/env.hcl": `locals { name = "prod" }`, "prod/app/main.tf": `variable "v" {}`,
		"prod/app/terragrunt.hcl": `inputs = { v = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals.name }`,
	})
	remove(t, dir, "prod/env.hcl")
	testtree.Equal(t, reportedUnits(run(dir, "-f short --changed")), "prod")
	testtree.Equal(t, reportedUnits(run(dir, "-f short prod/env.hcl")), "prod")
}

func TestChangedSeesThatTheTargetOfASymlinkIsGone(t *testing.T) {
	dir := testtree.New(t, producerAndConsumer, brokenBystander, testtree.Files{"shared/outputs.tf": `output "id" { value = 1 }`, "p/main.tf": `output "other" { value = 1 }`})
	testtree.Must(t, os.Symlink("../shared/outputs.tf", filepath.Join(dir, "p/outputs.tf")))
	testtree.Commit(t, dir)
	remove(t, dir, "shared")
	testtree.Contains(t, run(dir, "--changed").stdout, "2 units")
}

func TestChangedSeesAnotherUnitStopExcusingASharedLine(t *testing.T) {
	const include = "include \"common\" { path = \"../common.hcl\" }\n"
	dir, _ := committed(t, producerAndConsumer, brokenBystander, testtree.Files{
		"common.hcl":       "inputs = { v = dependency.p.outputs.id } # tglint-ignore: unknown-dependency\n",
		"a/terragrunt.hcl": include + "dependency \"p\" { config_path = \"../p\" }\n", "b/terragrunt.hcl": include,
	})
	remove(t, dir, "b")
	got := run(dir, "-f short --changed").stdout
	testtree.Contains(t, got, "unused-ignore")
	testtree.Lacks(t, got, "z/")
}

func TestChangedSettingsSelectEveryUnit(t *testing.T) {
	dir, _ := committed(t, producerAndConsumer, brokenBystander, testtree.Files{".tglint.hcl": `exclude = ["z"]`})
	remove(t, dir, ".tglint.hcl")
	testtree.Equal(t, reportedUnits(run(dir, "-f short --changed")), "z")
}

func TestChangedLintsAllWhereGitCannotTell(t *testing.T) {
	for cause, files := range map[string]testtree.Files{
		"ref format is reftable":  {".git/config": "[extensions]\n\trefStorage = reftable\n"},
		"object format is sha256": {".git/config": "[extensions]\n\tobjectformat = sha256\n"},
		"the index":               {".git/index": "not an index"},
		"object not found":        {".git/refs/heads/main": strings.Repeat("1", 40) + "\n"},
	} {
		dir, _ := committed(t, brokenBystander)
		testtree.Write(t, dir, files)
		got := run(dir, "-f short --changed")
		testtree.Equal(t, reportedUnits(got), "z")
		testtree.Contains(t, got.stderr, "every unit is linted", cause)
	}
}

func TestADirectorySeesWhoSpoilsItsOutputs(t *testing.T) {
	const block = "dependency \"p\" {\n  config_path  = \"../p\"\n  mock_outputs = { id = \"mock\" }\n}\n"
	dir := testtree.New(t, producerAndConsumer, testtree.Files{
		"a/terragrunt.hcl": block + "inputs = { v = dependency.p.outputs.id }\n", "shared/deps.hcl": block, "audit/main.tf": `variable "v" {}`,
		"audit/terragrunt.hcl": "locals {\n  d = read_terragrunt_config(\"../shared/deps.hcl\")\n}\ninputs = { v = local.d.dependency.p.outputs.id }\n",
	})
	got := run(dir, "-f short a")
	testtree.Equal(t, got.status, 1)
	testtree.Equal(t, got, run(dir, "-f short a/terragrunt.hcl"))
}
