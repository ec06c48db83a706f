package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

func runInEnv(dir string, env map[string]string, line string) outcome {
	return runWith(app{workDir: dir, env: testtree.Env(env)}, line)
}

const (
	onVPC   = "dependency \"vpc\" { config_path = \"../vpc\" }\n"
	misread = onVPC + "inputs = { v = dependency.vpc.outputs.idd }\n"
	remote  = "terraform { source = \"git::https://example.test/m.git\" }\n"
)

func TestWriteBaselineReplacesOnlyBaselines(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Files{"app/terragrunt.hcl": misread})
	for content, message := range map[string]string{
		misread:                          "not a baseline",
		`{"version": 1, "name": "x"}`:    "not a baseline",
		`{"version": "1.0.0"}`:           "not a baseline",
		`[]`:                             "not a baseline",
		run(dir, "-f json").stdout:       "not a baseline",
		run(dir, "-f json vpc").stdout:   "not a baseline",
		`{"version": 2, "findings": []}`: "version 2",
		"{\n<<<<<<< HEAD\n}":             "line 2: a merge conflict",
		"\xff\xfe{\x00":                  "UTF-16",
	} {
		testtree.Write(t, dir, testtree.Files{"target": content})
		for _, line := range []string{"--write-baseline target", "--write-baseline target app"} {
			got := run(dir, line)
			testtree.Equal(t, got.status, 2)
			testtree.Contains(t, got.stderr, message, "left as it is")
			testtree.Equal(t, testtree.Read(t, dir, "target"), content)
		}
	}
	testtree.Equal(t, run(dir, "--write-baseline app/terragrunt.hcl").status, 2)
	testtree.Equal(t, run(dir, "--write-baseline app").status, 2)
	for _, empty := range []string{"", "\ufeff\r\n"} {
		testtree.Write(t, dir, testtree.Files{"target": empty})
		testtree.Equal(t, run(dir, "--write-baseline target").status, 0)
	}
}

func TestEntryGoesOnlyIfItsCheckRan(t *testing.T) {
	type files = testtree.Files
	const (
		app, vpc = "app/terragrunt.hcl", "vpc/terragrunt.hcl"
		mocked   = "dependency \"vpc\" {\n  config_path = \"../vpc\"\n  mock_outputs = { id = \"m\" }\n}\ninputs = { v = dependency.vpc.outputs.id }\n"
		stack    = "unit \"app\" {\n  source = \"../catalog/app\"\n  path = \"app\"\n}\n"
		aside    = "locals {\n  a = get_env(\"OTHER\", \"\")\n  b = get_aws_account_id()\n}\n"
		early    = "locals { id = run_cmd(\"terragrunt\", \"output\", \"--working-dir\", \"../vpc\") }\ninputs = { v = local.id }\n"
	)
	staged := func(call string) files {
		return files{"vpc/main.tf": "", "mods/dev/main.tf": `output "id" { value = 1 }`, "mods/all/main.tf": `output "idd" { value = 1 }`, vpc: `terraform { source = "../mods/${` + call + `}" }`}
	}
	// The baseline is written with STAGE set, and then again without it, after the changes.
	for name, c := range map[string]struct {
		before, changes files
		flags, removed  string
		stays           bool
	}{
		"unset source":     {before: staged(`get_env("STAGE")`), stays: true},
		"defaulted source": {before: staged(`get_env("STAGE", "all")`), stays: true},
		"defaulted branch": {before: files{app: onVPC + `inputs = { v = get_env("STAGE", "") == "dev" ? dependency.vpc.outputs.idd : dependency.vpc.outputs.id }`}, stays: true},
		"defaulted switch": {before: files{app: strings.Replace(mocked, "{\n", "{\n  enabled = get_env(\"STAGE\", \"\") != \"\"\n", 1)}, stays: true},
		"unset input name": {before: files{app: onVPC + `inputs = { (get_env("STAGE")) = dependency.vpc.outputs.id }`}, stays: true},
		"unset command":    {before: files{app: strings.Replace(early, `"../vpc"`, `get_env("STAGE") == "dev" ? "../vpc" : "x"`, 1)}, stays: true},
		"remote producer":  {changes: files{vpc: remote}, stays: true},
		"remote module":    {before: files{app: onVPC + "inputs = { w = dependency.vpc.outputs.id }\n"}, changes: files{app: remote + onVPC + "inputs = { w = dependency.vpc.outputs.id }\n"}, stays: true},
		"rule off":         {flags: "--disable unknown-output", stays: true},
		"not selected":     {flags: "vpc", stays: true},
		"excluded":         {changes: files{".tglint.hcl": `exclude = ["app"]`}, stays: true},
		"does not parse":   {changes: files{app: "inputs = {"}, stays: true},
		"remote stack": {
			before:  files{app: "", "catalog/app/terragrunt.hcl": "inputs = { v = local.nope }", "live/terragrunt.stack.hcl": stack},
			changes: files{"catalog/app/terragrunt.hcl": "", "live/terragrunt.stack.hcl": strings.Replace(stack, "../catalog", "git::https://example.test/c.git/", 1)}, stays: true,
		},
		"unit removed":              {removed: "app"},
		"output added":              {changes: files{"vpc/more.tf": `output "idd" { value = 1 }`, app: aside + remote + misread}},
		"read gone, remote":         {changes: files{vpc: remote, app: aside + strings.Replace(misread, "idd", "id", 1)}},
		"mocks limited, remote":     {before: files{app: mocked}, changes: files{vpc: remote, app: aside + strings.Replace(mocked, "{\n", "{\n  mock_outputs_allowed_terraform_commands = [\"plan\"]\n", 1)}},
		"command gone, with others": {before: files{app: early}, changes: files{app: aside}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, testtree.VPC, files{app: misread, "app/main.tf": testtree.Deploys}, c.before)
			runInEnv(dir, map[string]string{"STAGE": "dev"}, "--write-baseline b.json")
			entries := strings.Split(testtree.Read(t, dir, "b.json"), "\n")
			entry := strings.Trim(entries[3], " ,")
			testtree.Contains(t, entry, `app","rule"`)
			if testtree.Write(t, dir, c.changes); c.removed != "" {
				testtree.Must(t, os.RemoveAll(filepath.Join(dir, c.removed)))
			}
			testtree.Equal(t, strings.Contains(run(dir, "--baseline b.json "+c.flags).stdout, " fixed;"), !c.stays)
			testtree.Lacks(t, run(dir, "--write-baseline b.json "+c.flags).stderr, "tglint:")
			testtree.Equal(t, strings.Count(testtree.Read(t, dir, "b.json"), entry) == 1, c.stays)
		})
	}
}

func TestEntryOfAnOptInOrNewerRuleStays(t *testing.T) {
	entries := []string{
		`{"unit":"vpc","rule":"mock-missing-command","file":"vpc/terragrunt.hcl","key":"dependency.a"}`,
		`{"unit":"vpc","rule":"yet-to-come","file":"vpc/terragrunt.hcl","key":""}`,
	}
	dir := testtree.New(t, testtree.VPC, testtree.Files{"b.json": `{"version": 1, "findings": [` + strings.Join(entries, ",") + `]}`})
	run(dir, "--write-baseline b.json")
	testtree.Contains(t, testtree.Read(t, dir, "b.json"), entries...)
}

func TestStoredKeyThatIsNowMaskedStillHides(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Files{
		"app/main.tf": `variable "v" {}`, "app/terragrunt.hcl": onVPC + `inputs = { (get_env("S")) = dependency.vpc.outputs.id }`,
		"b.json": `{"version": 1, "findings": [{"unit":"app","rule":"unknown-input","file":"app/terragrunt.hcl","key":"inputs.hunter"}]}`,
	})
	env := map[string]string{"S": "hunter"}
	testtree.Equal(t, runInEnv(dir, env, "--baseline b.json").stdout, "No findings in 2 units (1 in the baseline).\nCoverage: checked 1 of 1 output read, and the module in 2 of 2 units.\n")
	runInEnv(dir, env, "--write-baseline b.json")
	testtree.Contains(t, testtree.Read(t, dir, "b.json"), "inputs.(sensitive)")
	testtree.Lacks(t, testtree.Read(t, dir, "b.json"), "hunter")
}
