package lint_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// onFirstApply returns what a unit's only input holds on the first apply.
func onFirstApply(result *lint.Result, dir string) string {
	simulation := result.SimulationOf(dir)
	return simulation.Predict(simulation.Unit(dir)).Inputs()[0].First.Brief(80)
}

func TestOnlyADeepMergeOfMocksFillsANestedKey(t *testing.T) {
	const text = `# db/terragrunt.hcl
# db/main.tf
output "ports" { value = { read = 1 } }
# app/terragrunt.hcl
dependency "db" {
  config_path                            = "../db"
  mock_outputs                           = { ports = { read = 0, write = 0 }, host = "mock" }
  mock_outputs_merge_strategy_with_state = %q
}
inputs = { v = "${dependency.db.outputs.host} ${jsonencode(dependency.db.outputs.ports)}" }
`
	for strategy, want := range map[string]string{"shallow": `mock {"read":1}`, "deep_map_only": `mock {"read":1,"write":0}`} {
		session, result := testtree.Lint(t, tree(t, fmt.Sprintf(text, strategy)), lint.Options{})
		testtree.Equal(t, onFirstApply(result, filepath.Join(session.Root(), "app")), fmt.Sprintf("%q", want))
	}
}

func TestARacingCommandFillsTheCacheUnlessItFails(t *testing.T) {
	const text = `# common.hcl
inputs = { v = try(run_cmd("--terragrunt-global-cache", "terragrunt", "--working-dir", "../vpc", "output", %s), "none") }
# races/terragrunt.hcl
include { path = "../common.hcl" }
# waits/terragrunt.hcl
include { path = "../common.hcl" }
WAIT_VPC
`
	session, result := testtree.Lint(t, tree(t, fmt.Sprintf(text, `"-json"`)), lint.Options{})
	testtree.Equal(t, onFirstApply(result, filepath.Join(session.Root(), "waits")), `"{}"`)
	testtree.Equal(t, testtree.Findings(session, result), "error unordered-read common.hcl:1")
	testtree.Equal(t, len(result.Findings[0].Units), 2)

	// Asking for one output by name fails on an empty state, and a failure is not cached.
	session, result = testtree.Lint(t, tree(t, fmt.Sprintf(text, `"-json", "id"`)), lint.Options{})
	testtree.Lacks(t, onFirstApply(result, filepath.Join(session.Root(), "waits")), "none")
	testtree.Equal(t, len(result.Findings[0].Units), 1)
}

func TestOnlyADeepMergeOfMocksGivesThePlanANewKey(t *testing.T) {
	for strategy, planFails := range map[string]bool{"shallow": true, "deep_map_only": false} {
		block := merging(strategy, "{ m = { a = 0, b = 0 } }")
		base := pair{db: out("m", "{ a = 1 }"), block: block, value: "OUT.m.a"}
		head := pair{db: out("m", "{ a = 1, b = 2 }"), block: block, value: "OUT.m.b"}
		findings := testtree.Findings(reviewOf(t, base.files(), head.files(), lint.Options{}))
		testtree.Equal(t, strings.Contains(findings, "output-not-applied"), planFails)
	}
}
