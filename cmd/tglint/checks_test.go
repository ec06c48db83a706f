package main

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/lsptest"
	"tglint/internal/testtree"
)

const sizeCheck = `check "small" {
  condition     = unit.inputs.size < 10
  error_message = "${unit.path} is large"
}
`

func sizedUnits(sizes ...int) testtree.Files {
	files := testtree.Files{}
	for i, size := range sizes {
		files[fmt.Sprintf("u%d/terragrunt.hcl", i)] = fmt.Sprintf("inputs = { size = %d }\n", size)
		files[fmt.Sprintf("u%d/main.tf", i)] = `variable "size" {}`
	}
	return files
}

func TestChecksUnderBaseReportOnlyWhatIsNew(t *testing.T) {
	dir := testtree.New(t, sizedUnits(20, 1), testtree.Files{".tglint.hcl": sizeCheck})
	testtree.Commit(t, dir)
	testtree.Write(t, dir, sizedUnits(21, 30))
	got := run(dir, "--base HEAD")
	testtree.Contains(t, got.stdout, "u1 is large", "1 in the base")
	testtree.Lacks(t, got.stdout, "u0 is large", "weakens")
}

func TestWeakerSettingsAreNamed(t *testing.T) {
	with := func(line string) string { return strings.Replace(sizeCheck, "{\n", "{\n"+line+"\n", 1) }
	dir := testtree.New(t, sizedUnits(1, 1), testtree.Files{".tglint.hcl": sizeCheck})
	testtree.Commit(t, dir)
	for text, want := range map[string]string{
		"": "check.small is deleted",
		strings.Replace(sizeCheck, "10", "99", 1):                                             "check.small has another condition",
		strings.Replace(sizeCheck, "10", "10 || true", 1):                                     "check.small has another condition",
		with(`severity = "info"`):                                                             "check.small is lowered from error to info",
		with(`paths = ["u0"]`):                                                                "check.small is lowered from error to off for u1",
		sizeCheck + `rule "check.small" { severity = "off" }`:                                 "check.small is lowered from error to off",
		sizeCheck + `rule "unknown-output" { severity = "warning" }`:                          "unknown-output is lowered from error to warning",
		sizeCheck + "override {\npaths = [\"u1\"]\nrules = { \"check.small\" = \"info\" }\n}": "check.small is lowered from error to info for u1",
		sizeCheck + `exclude = ["u1"]`:                                                        "is now excluded from every rule",
		sizeCheck + `fail_on = "none"`:                                                        "goes from error to none",
		strings.Replace(sizeCheck, "< 10", "<10 /* GB */ && unit.path != \"\"", 1):            "",
		with(`paths = ["u*"]`) + `rule "unknown-input" { severity = "error" }`:                "",
	} {
		testtree.Write(t, dir, testtree.Files{".tglint.hcl": text + "\n"})
		for _, format := range []string{"text", "short", "json", "markdown", "github", "gitlab", "sarif", "junit"} {
			got := run(dir, "--base HEAD -f "+format)
			testtree.Equal(t, got.status, exitClean)
			if testtree.Contains(t, got.stdout+got.stderr, want); want == "" {
				testtree.Lacks(t, got.stdout+got.stderr, "weaken")
			}
		}
	}
}

func TestChecksInAWarmRun(t *testing.T) {
	const smallest = "check \"near\" {\n  condition = alltrue([for u in units : unit.inputs.size < u.inputs.size + 5])\n  error_message = \"far\"\n}\n"
	for _, checks := range []string{sizeCheck, smallest} {
		dir := testtree.New(t, sizedUnits(1, 1, 1), testtree.Files{".tglint.hcl": checks})
		a := app{workDir: dir, env: testtree.Env(map[string]string{"XDG_CACHE_HOME": t.TempDir()})}
		for _, sizes := range [][]int{{1, 1, 1}, {20, 1, 1}, {20, 20, 20}, {20, 20, 1}} {
			testtree.Write(t, dir, sizedUnits(sizes...))
			warm := runWith(a, "u0")
			testtree.Equal(t, warm, runWith(a, "--no-cache u0"))
			testtree.Equal(t, warm.status == exitFindings, sizes[0] > sizes[2] || checks == sizeCheck && sizes[0] > 10)
		}
	}
}

func TestChecksInTheEditor(t *testing.T) {
	const includes = `include "root" { path = "../root.hcl" }`
	dir := testtree.New(t, sizedUnits(1, 1), testtree.Files{".tglint.hcl": sizeCheck, "root.hcl": "inputs = { size = 1 }\n"})
	testtree.Write(t, dir, testtree.Files{"u0/terragrunt.hcl": includes, "u1/terragrunt.hcl": includes})
	c := lsptest.Start(t, dir)
	c.Edit("root.hcl", "inputs = { size = 50 }\n")
	for _, config := range []string{"u0/terragrunt.hcl", "u1/terragrunt.hcl"} {
		testtree.Equal(t, len(c.Diagnostics[config]), 1)
		testtree.Equal(t, fmt.Sprint(c.Diagnostics[config][0].Code), "check.small")
	}
}

func TestChecksInAWarmRunSeeAProducersValue(t *testing.T) {
	dir := testtree.New(t, sizedUnits(1, 1), testtree.Files{
		".tglint.hcl":       strings.Replace(sizeCheck, "{\n", "{\npaths = [\"u0\"]\n", 1),
		"u0/terragrunt.hcl": "dependency \"p\" { config_path = \"../u1\" }\ninputs = { size = dependency.p.outputs.size }\n",
		"u1/outputs.tf":     `output "size" { value = var.size }`,
	})
	a := app{workDir: dir, env: testtree.Env(map[string]string{"XDG_CACHE_HOME": t.TempDir()})}
	for _, size := range []int{1, 200, 200, 3} {
		testtree.Write(t, dir, testtree.Files{"u1/terragrunt.hcl": fmt.Sprintf("inputs = { size = %d }\n", size)})
		testtree.Equal(t, strings.Contains(runWith(a, "u0").stdout, "u0 is large"), size > 10)
	}
}
