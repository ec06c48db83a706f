package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/report"
	"tglint/internal/testtree"
)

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

func TestHooksNameTheirStages(t *testing.T) {
	manifest := testtree.Read(t, testtree.Project(".pre-commit-hooks.yaml"))
	testtree.Equal(t, strings.Count(manifest, "\n  stages: [pre-commit,"), strings.Count(manifest, "\n- id:"))
}
