package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

	"tglint/internal/testtree"
)

// Units with one finding each. VPC stands for the path to the producer.
const (
	soundUnit      = "dependency \"vpc\" {\n  config_path = \"VPC\"\n}\ninputs = { v = dependency.vpc.outputs.id }\n"
	misspeltUnit   = "dependency \"vpc\" {\n  config_path = \"VPC\"\n}\ninputs = { v = dependency.vpc.outputs.idd }\n"
	mockedUnit     = "dependency \"vpc\" {\n  config_path = \"VPC\"\n  mock_outputs = { id = \"mock\" }\n}\ninputs = { v = dependency.vpc.outputs.id }\n"
	strayInputUnit = "inputs = { v = 1, zone_id = 2 }\n"
	lacksMockUnit  = "dependency \"vpc\" {\n  config_path = \"VPC\"\n  mock_outputs = { subnets = [] }\n  mock_outputs_allowed_terraform_commands = [\"plan\", \"validate\"]\n}\ninputs = { v = dependency.vpc.outputs.id }\n"
	idleIgnoreUnit = "# tglint-ignore: unknown-output\ninputs = { v = 1 }\n"
)

// unitsIn makes n units with one config in a folder.
func unitsIn(folder string, n int, config string) testtree.Files {
	files := testtree.Files{}
	for i := range n {
		dir := fmt.Sprintf("%s/u%03d/", folder, i)
		files[dir+"terragrunt.hcl"] = strings.ReplaceAll(config, "VPC", "${get_repo_root()}/vpc")
		files[dir+"main.tf"] = testtree.Deploys + "variable \"zone_ids\" { default = [] }\n"
	}
	return files
}

// runWords is run for arguments that may hold spaces.
func runWords(dir string, env map[string]string, words ...string) outcome {
	var stdout, stderr strings.Builder
	a := app{workDir: dir, stdout: &stdout, stderr: &stderr, env: testtree.Env(env)}
	status := a.run(words)
	return outcome{stdout.String(), stderr.String(), status}
}

// paste runs the command that a report offers, as a shell would read it.
func paste(t *testing.T, dir string, env map[string]string, report, offer string) outcome {
	t.Helper()
	match := regexp.MustCompile(offer + `, run: tglint (.*)`).FindStringSubmatch(report)
	if match == nil {
		t.Fatalf("no %q in:\n%s", offer, report)
	}
	words, err := shell.Fields(match[1], func(name string) string { return env[name] })
	testtree.Must(t, err)
	return runWords(dir, env, words...)
}

func TestManyAlikeFitOneScreen(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, unitsIn("a", 200, mockedUnit), unitsIn("b", 3, lacksMockUnit), unitsIn("c", 4, idleIgnoreUnit),
		unitsIn("d", 2, strayInputUnit), unitsIn("z", 1, misspeltUnit))
	for _, paths := range []string{"a", ""} {
		if got := run(dir, paths).stdout; strings.Count(got, "\n") > 50 {
			t.Errorf("tglint %s is too long:\n%s", paths, got)
		}
	}
	got := run(dir, "")
	testtree.Equal(t, got.status, exitFindings)
	testtree.Equal(t, strings.HasPrefix(got.stdout, "error[unknown-output]"), true)
	testtree.Contains(t, got.stdout, "199 more like it: 200 warnings of mock-allowed-on-apply", "b/u002/", "c/u003/", "d/u001/", "1 error, 209 warnings")
	for _, flags := range []string{"--verbose", "--only mock-allowed-on-apply", "-f short"} {
		testtree.Equal(t, strings.Count(run(dir, flags).stdout, "warning[mock-allowed-on-apply]"), 200)
	}
	testtree.Equal(t, strings.HasPrefix(run(dir, "-f short").stdout, "a/u000/"), true)
}

func TestErrorsAndAFewWarningsStayUnfolded(t *testing.T) {
	got := run(testtree.New(t, testtree.VPC, unitsIn("a", 5, mockedUnit), unitsIn("z", 30, misspeltUnit)), "").stdout
	testtree.Equal(t, strings.Count(got, "  mock_outputs = {"), 5)
	testtree.Equal(t, strings.Count(got, "error[unknown-output]"), 30)
	testtree.Equal(t, strings.LastIndex(got, "error[") < strings.Index(got, "warning["), true)
}

func TestFoldedCommandsWorkWhenPasted(t *testing.T) {
	const folder = "-it's $my dir"
	plural := strings.Replace(soundUnit, ".outputs.", ".output.", 1)
	dir := testtree.New(t, testtree.VPC, unitsIn(folder, 7, mockedUnit), unitsIn(folder+"/x", 1, plural), unitsIn("other", 2, mockedUnit),
		testtree.Files{"my settings.hcl": `rule "mock-allowed-on-apply" { severity = "off" }`})
	env := map[string]string{"TOKEN": "hunter2"}
	report := runWords(dir, env, "--config", "my settings.hcl", "--enable=mock-allowed-on-apply", "--env", "TOKEN=hunter2", "--no-cache", "--", folder).stdout
	testtree.Lacks(t, report, "hunter2", "--no-cache")
	listed := paste(t, dir, env, report, "To list them")
	testtree.Equal(t, strings.Count(listed.stdout, "\n"), 7)
	testtree.Equal(t, listed.status, exitClean)
	testtree.Contains(t, paste(t, dir, env, report, "To fix them").stderr, "Fixed 7 findings.")
	testtree.Contains(t, run(dir, "-f short").stderr, "1 error, 2 warnings")
}

func TestFoldedCommandHidesAVariable(t *testing.T) {
	got := run(testtree.New(t, testtree.VPC, unitsIn("a", 6, mockedUnit)), "--env TOKEN=hunter2").stdout
	testtree.Lacks(t, got, "hunter2")
	testtree.Contains(t, got, "repeat your command with: --only mock-allowed-on-apply --format short\n")
}

func TestOnly(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, unitsIn("a", 1, idleIgnoreUnit), unitsIn("b", 1, mockedUnit), unitsIn("c", 1, misspeltUnit),
		testtree.Files{".tglint.hcl": `rule "mock-allowed-on-apply" { severity = "off" }`})
	testtree.Contains(t, run(dir, "--only unused-ignore").stdout, "warning[unused-ignore]", "\n1 warning in 4 units")
	testtree.Contains(t, run(dir, "--only mock-allowed-on-apply,unknown-output").stdout, "1 error, 1 warning in 4 units")
	testtree.Lacks(t, run(dir, "--only unused-ignore -f junit").stdout, "idd")
	for _, line := range []string{"--only nothing", "--only unknown-output --write-baseline b.json", "graph --only unknown-output", "--diff --statistics"} {
		testtree.Equal(t, run(dir, line).status, exitTrouble)
	}
}

func TestOnlyCountsWhatItsRulesHide(t *testing.T) {
	const ignoresBoth = "# tglint-ignore-file: unknown-output, mock-allowed-on-apply\n"
	dir := testtree.New(t, testtree.VPC, unitsIn("a", 1, ignoresBoth+mockedUnit), unitsIn("b", 2, ignoresBoth+misspeltUnit),
		unitsIn("c", 3, mockedUnit), unitsIn("d", 4, misspeltUnit))
	run(dir, "--write-baseline b.json c d")
	testtree.Contains(t, run(dir, "--baseline b.json").stdout, "(3 ignored, 7 in the baseline)")
	testtree.Contains(t, run(dir, "--baseline b.json --only mock-allowed-on-apply").stdout, "No findings in 11 units (1 ignored, 3 in the baseline)")
	got := run(dir, "--baseline b.json --only unknown-output").stdout
	testtree.Contains(t, got, "No findings in 11 units (2 ignored, 4 in the baseline)")
	testtree.Lacks(t, got, "fixed")
}

func TestStatistics(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, unitsIn("live/dev", 3, mockedUnit), unitsIn("live/prod", 1, misspeltUnit), unitsIn("live/prod/eu", 2, mockedUnit))
	got := run(dir, "--statistics live")
	testtree.Equal(t, got.status, exitFindings)
	testtree.Contains(t, strings.Join(strings.Fields(got.stdout), " "), "unknown-output 1 0 0 mock-allowed-on-apply 0 5 0 FOLDER", "live/prod 1 2 0 live/dev 0 3 0")
	for _, format := range []string{"short", "sarif", "github", "gitlab", "junit", "markdown"} {
		with := run(dir, "--statistics -f "+format)
		testtree.Equal(t, with.stdout, run(dir, "-f "+format).stdout)
		testtree.Contains(t, with.stderr, "RULE", "FOLDER")
	}
	text := run(dir, "--statistics -f json").stdout
	validate(t, "lint", text)
	var report struct {
		Findings   []struct{ Rule string }
		Statistics struct {
			Folders []struct {
				Name             string
				Errors, Warnings int
			}
		}
	}
	testtree.Must(t, json.Unmarshal([]byte(text), &report))
	testtree.Equal(t, fmt.Sprint(len(report.Findings), report.Statistics.Folders), "6 [{live 1 5}]")
}
