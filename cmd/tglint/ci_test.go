package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/report"
	"tglint/internal/testtree"
)

func TestSARIFPathsStartAtTheTop(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"live/a/terragrunt.hcl": "inputs = { v = local.nope }"})
	fromTop := run(dir, "-f sarif").stdout
	testtree.Contains(t, fromTop, `"uri": "live/a/terragrunt.hcl"`, `"live/a"`)
	testtree.Lacks(t, fromTop, "most severe")
	testtree.Equal(t, run(filepath.Join(dir, "live"), "-f sarif").stdout, fromTop)
}

func TestSARIFKeepsTheMostSevereResults(t *testing.T) {
	session, result := testtree.Lint(t, testtree.New(t, testtree.Files{"a/terragrunt.hcl": "inputs = { v = local.nope }"}), lint.Options{})
	warning := result.Findings[0]
	warning.Severity = diag.Warning
	result.Findings = append(slices.Repeat([]diag.Finding{warning}, 25_000), result.Findings[0])
	var out, stderr strings.Builder
	(&report.Printer{Out: &out, Session: session, Warn: (&app{stderr: &stderr}).say}).SARIF(result)
	var log struct {
		Runs []struct {
			Results     []struct{ Level string }
			Invocations []struct {
				ToolExecutionNotifications []struct{ Message struct{ Text string } }
			}
		}
	}
	testtree.Must(t, json.Unmarshal([]byte(out.String()), &log))
	testtree.Equal(t, len(log.Runs[0].Results), 25_000)
	testtree.Equal(t, log.Runs[0].Results[0].Level, "error")
	testtree.Contains(t, log.Runs[0].Invocations[0].ToolExecutionNotifications[1].Message.Text, "25000 most severe of 25001")
	testtree.Contains(t, stderr.String(), "25000 most severe of 25001")
}

func TestHookTakesFilesThatStartWithADash(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"-a/terragrunt.hcl": "inputs = { v = local.nope }", "--version": "", "-b.json": `{"version": 1, "findings": []}`})
	for line, status := range map[string]int{
		"--changed -a/terragrunt.hcl":                              1,
		"--changed --version -a/terragrunt.hcl":                    1,
		"--changed --fail-on none -vf short -a/terragrunt.hcl":     0,
		"--changed --baseline -b.json -f short -a/terragrunt.hcl":  1,
		"--changed --format=short -- -a/terragrunt.hcl -not-there": 1,
	} {
		got := run(dir, line)
		testtree.Equal(t, got.status, status)
		testtree.Contains(t, got.stdout, "-a/terragrunt.hcl:1:16")
	}
	testtree.Equal(t, run(dir, "--changed --no-such-flag").status, 2)
	testtree.Contains(t, run(dir, "--version").stdout, "tglint ")
}

func TestGitHubLogNamesThePlace(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"live/a/terragrunt.hcl": "inputs = { v = local.nope }"})
	testtree.Contains(t, run(filepath.Join(dir, "live"), "-f github").stdout, "::live/a/terragrunt.hcl:1:16: ")
}

func TestHooksNameTheirStages(t *testing.T) {
	manifest := testtree.Read(t, testtree.Project(".pre-commit-hooks.yaml"))
	testtree.Equal(t, strings.Count(manifest, "\n  stages: [pre-commit,"), strings.Count(manifest, "\n- id:"))
}
