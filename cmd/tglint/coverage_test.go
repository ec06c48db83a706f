package main

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

const partlySeen = `
-- far/terragrunt.hcl --
terraform { source = "git::https://example.com/modules.git//far?ref=v1" }
-- staged/terragrunt.hcl --
terraform { source = "../modules/${get_env("STAGE")}" }
-- modules/prod/main.tf --
output "a" { value = 1 }
output "b" { value = 1 }
-- modules/dev/main.tf --
output "a" { value = 1 }
-- app/terragrunt.hcl --
dependency "vpc" { config_path = "../vpc" }
dependency "far" { config_path = "../far" }
dependency "staged" { config_path = "../staged" }
inputs = {
  password = get_env("PASSWORD")
  twice    = [for i in [1, 2] : dependency.vpc.outputs.id]
  far      = dependency.far.outputs.id
  staged   = [dependency.staged.outputs.a, dependency.staged.outputs.b]
}
`

func TestCoverageNamesTheBestStep(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Txtar(partlySeen))
	testtree.Contains(t, run(dir, "").stdout, `Coverage: checked 1 of 4 output reads, and the module in 1 of 4 units.
Not checked: 2 output reads, and the module and inputs of 1 unit, because there is no value for STAGE; give one with --env or in .tglint.hcl.
`, "Not checked: in 2 units, what depends on an unset variable.")
	testtree.Lacks(t, run(dir, "").stdout, "PASSWORD")
	testtree.Contains(t, run(dir, "--env STAGE=prod").stdout, "checked 3 of 4 output reads, and the module in 2 of 4 units.",
		"Not checked: 1 output read, and the module and inputs of 1 unit, because the source is remote; run `tglint fetch`")
	for _, format := range []string{"short", "sarif", "github", "gitlab", "junit"} {
		got := run(dir, "-f "+format)
		testtree.Contains(t, got.stdout+got.stderr, "checked 1 of 4 output reads")
	}
	testtree.Contains(t, run(dir, "-f json").stdout, `"reads": 4,`, `"reads_checked": 1,`, `"modules": 4,`, `"modules_checked": 1`)
	validate(t, "gitlab", run(dir, "-f gitlab").stdout)
	testtree.Must(t, checkSARIF(run(dir, "-f sarif").stdout))
}

func TestCoverageTellsOfChildModulesThatAreNotFetched(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"a/terragrunt.hcl": "", "a/main.tf": `module "m" { source = "git::https://example.com/m.git?ref=v1" }`})
	testtree.Equal(t, run(dir, "").stdout, "No findings in 1 unit.\nCoverage: checked the module in 1 of 1 unit.\n"+
		"Not checked: the remote child modules of 1 unit, because they are not in the cache; run `tglint fetch`.\n")
}

func TestFailUnder(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Txtar(partlySeen), testtree.Files{"gate.hcl": "fail_under = 50"})
	for line, status := range map[string]int{
		"--fail-under 25": 0, "--fail-under 25.1": 1, "--fail-under 75% --env STAGE=prod": 0, "--fail-under 100 vpc": 0,
		"--config gate.hcl": 1, "--config gate.hcl --fail-under 0": 0, "--fail-under 101": 2, "--fail-under x": 2,
	} {
		if got := run(dir, line); got.status != status {
			t.Errorf("tglint %s: %+v, want status %d", line, got, status)
		}
	}
}

func TestARunThatCheckedNothingDoesNotLookClean(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"terragrunt.stack.hcl": "unit \"a\" {\n  source = \"git::https://example.com/c.git//a\"\n  path = \"a\"\n}\n"})
	got := run(dir, "")
	testtree.Lacks(t, got.stdout, "No findings")
	testtree.Contains(t, got.stdout, "some units of 1 stack, because their source is remote; run `tglint fetch`")
	testtree.Contains(t, run(dir, "-f github").stdout, "::warning title=tglint coverage::")
	testtree.Equal(t, [2]int{got.status, run(dir, "--fail-under 0").status}, [2]int{0, 1})
}

type jsonFinding struct {
	Rule, Severity string
	Environments   []string
}

type jsonRun struct {
	Findings []jsonFinding
	Summary  struct {
		Reads   int
		Checked int `json:"reads_checked"`
	}
}

func runJSON(t *testing.T, a app, line string) (report jsonRun) {
	t.Helper()
	testtree.Must(t, json.Unmarshal([]byte(runWith(a, "-f json "+line).stdout), &report))
	return report
}

func TestACheckedReadThatIsMisspeltGetsAFinding(t *testing.T) {
	const block = "dependency \"vpc\" {\n  config_path = \"../vpc\"\n  SETTING\n}\n"
	for _, setting := range []string{
		``, `enabled = false`, `skip_outputs = true`, `enabled = get_env("ON")`, `enabled = get_env("ON", "true")`,
		"enabled = false\n  mock_outputs = { id = 1 }", "mock_outputs = yamldecode(get_env(\"M\"))\n  mock_outputs_merge_with_state = true",
	} {
		for _, use := range []string{`READ`, `try(READ, 1)`, `get_env("X") == "" ? READ : ""`, `try(run_cmd("x"), READ)`, `lookup(dependency.vpc.outputs, "idd", 1)`} {
			config := strings.Replace(block, "SETTING", setting, 1) + "inputs = { v = " + strings.Replace(use, "READ", "dependency.vpc.outputs.idd", 1) + " }\n"
			report := runJSON(t, app{workDir: testtree.New(t, testtree.VPC, testtree.Files{"app/terragrunt.hcl": config})}, "--disable mock-allowed-on-apply")
			if report.Summary.Checked != 1 || !slices.ContainsFunc(report.Findings, func(f jsonFinding) bool { return f.Severity != "info" }) {
				t.Errorf("%+v for\n%s", report, config)
			}
		}
	}
}

func TestEnvironments(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Txtar(partlySeen+`
-- flagged/terragrunt.hcl --
feature "typo" { default = false }
inputs = { v = feature.typo.value ? [][0] : 1, w = { prod = 1, dev = 2 }[get_env("STAGE")] }
-- .tglint.hcl --
environment "prod" {
  env = { STAGE = "prod" }
}
environment "dev" {
  paths    = ["app", "flagged"]
  env      = { STAGE = "dev" }
  features = { typo = true }
}
`))
	findings := func(variables map[string]string, line string) string {
		out := runWith(app{workDir: dir, env: testtree.Env(variables)}, "-f short "+line).stdout
		return regexp.MustCompile(`(?m)/terragrunt.hcl:\d+:\d+: (\S+): .* \(in (.*)\)$`).ReplaceAllString(out, " $1 $2")
	}
	const inDev = "app error[unknown-output] dev\nflagged error[invalid-config] dev\n"
	testtree.Equal(t, findings(nil, ""), inDev)
	testtree.Equal(t, findings(map[string]string{"STAGE": "prod"}, ""), inDev)
	testtree.Equal(t, findings(nil, "--environment prod"), "")
	testtree.Equal(t, findings(nil, "--env STAGE=prod --feature typo=false"), "")
	testtree.Equal(t, findings(map[string]string{"TG_FEATURE": "a=b,typo=true"}, "flagged"), "flagged error[invalid-config] dev, prod\n")
	testtree.Equal(t, findings(nil, "--environment prod --env STAGE=qa flagged"), "flagged error[invalid-config] prod\n")
	testtree.Equal(t, runJSON(t, app{workDir: dir}, "").Summary.Reads, 8)
	testtree.Contains(t, run(dir, "--environment qa").stderr, "the settings name prod, dev")
	testtree.Contains(t, run(dir, "explain app").stdout, `the environment "prod"`)
}

func TestASettingSaysWhatACommandPrints(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Txtar(partlySeen), testtree.Files{
		"staged/terragrunt.hcl": `terraform { source = run_cmd("--terragrunt-quiet", "${get_repo_root()}/scripts/source.py", "staged") }`,
		"said.hcl":              "command {\n  run = [\"scripts/source.py\"]\n  prints = \"../modules/dev\"\n}\n",
	})
	testtree.Contains(t, run(dir, "").stdout, "because tglint does not run source.py; say what it prints in a command block of .tglint.hcl")
	testtree.Contains(t, run(dir, "--config said.hcl").stdout, `staged has no output "b"`)
}
