package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

// Each of app, top and other has a mistake of its own, which shows whether it is selected.
const selectionTree = `# modules/db/outputs.tf
output "host" { value = "h" }
# db/terragrunt.hcl
terraform { source = "../modules//db" }
# common.hcl
locals { names = yamldecode(file("names.yaml")) }
# names.yaml
a: b
# app/terragrunt.hcl
include "common" { path = "../common.hcl" }
dependency "db" { config_path = "../db" }
inputs = { v = dependency.db.outputs.port }
# top/terragrunt.hcl
dependencies { paths = ["../app"] }
inputs = { v = local.nope }
# other/terragrunt.hcl
inputs = { v = local.nope, w = run_cmd("../tool.sh") }
# tool.sh
date
# README.md
Nothing reads this.
`

func reportedUnits(o outcome) string {
	var units []string
	for line := range strings.Lines(o.stdout) {
		unit, _, _ := strings.Cut(line, "/")
		units = append(units, unit)
	}
	return strings.Join(units, " ")
}

func TestFilesSelectTheirReadersAndDependents(t *testing.T) {
	dir := testtree.New(t, testtree.Split(selectionTree))
	for paths, want := range map[string]string{
		"modules/db/outputs.tf": "app top", "common.hcl": "app top", "names.yaml": "app top", "tool.sh": "other",
		"top/terragrunt.hcl": "top", "app": "app", "db": "", "README.md other": "other", "modules/db/deleted.tf": "app top",
	} {
		testtree.Equal(t, paths+": "+reportedUnits(run(dir, "-f short "+paths)), paths+": "+want)
	}
	testtree.Equal(t, run(dir, "README.md"), outcome{})
	testtree.Equal(t, run(dir, "--changed"), outcome{})
	testtree.Contains(t, run(filepath.Join(dir, "app"), "-f short").stdout, `terragrunt.hcl:3:16: error[unknown-output]: ../db has no output "port"`)

	testtree.Must(t, os.RemoveAll(filepath.Join(dir, "db")))
	testtree.Contains(t, run(dir, "-f short db/terragrunt.hcl").stdout, "app/terragrunt.hcl:2:33: error[dependency-not-found]")
}

func TestOneDirectoryStillFindsWhoProducesAFile(t *testing.T) {
	testtree.Contains(t, run(fixture(t, "hook-file-no-edge"), "-f short child").stdout, "unordered-read")
}

func TestBaseline(t *testing.T) {
	const unit = "include \"common\" { path = \"../common.hcl\" }\n"
	common := "dependency \"vpc\" { config_path = \"../vpc\" }\ninputs = { v = dependency.vpc.outputs.idd }\n"
	dir := testtree.New(t, testtree.VPC, testtree.Files{"common.hcl": common, "a/terragrunt.hcl": unit, "b/terragrunt.hcl": unit})
	testtree.Equal(t, run(dir, "--write-baseline base.json").status, 0)
	// Stored baselines look like this, and must keep working.
	const stored = `{
  "version": 1,
  "findings": [
    {"unit":"a","rule":"unknown-output","file":"common.hcl","key":"dependency.vpc.outputs.idd"},
    {"unit":"b","rule":"unknown-output","file":"common.hcl","key":"dependency.vpc.outputs.idd"}
  ]
}
`
	testtree.Equal(t, testtree.Read(t, dir, "base.json"), stored)
	validate(t, "baseline", stored)

	testtree.Write(t, dir, testtree.Files{
		"common.hcl": "# Moved and reformatted.\n\n" + strings.ReplaceAll(common, " v = ", "\n  v   =   "),
		"base.json":  "\ufeff" + strings.ReplaceAll(stored, "\n", "\r\n"),
	})
	testtree.Equal(t, run(dir, "--baseline base.json").status, 0)
	testtree.Equal(t, run(filepath.Join(dir, "a"), "--baseline ../base.json").status, 0)
	testtree.Lacks(t, run(dir, "--baseline base.json a").stdout, "fixed")

	testtree.Write(t, dir, testtree.Files{"c/terragrunt.hcl": unit, "b/terragrunt.hcl": "", ".tglint.hcl": `baseline = "base.json"`})
	got := run(dir, "")
	testtree.Equal(t, got.status, 1)
	testtree.Contains(t, got.stdout, "affects 1 unit: c\n", "1 old finding fixed", "  b: unknown-output in common.hcl")

	run(dir, "--write-baseline base.json c")
	testtree.Equal(t, strings.Count(testtree.Read(t, dir, "base.json"), `"unit"`), 3)
}
