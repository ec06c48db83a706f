package lint_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// severityOf returns the severities of a rule's findings on a tree.
func severityOf(t *testing.T, rule, text string) string {
	t.Helper()
	var severities []string
	for line := range strings.Lines(testtree.Findings(testtree.Lint(t, tree(t, text), lint.Options{}))) {
		if words := strings.Fields(line); words[1] == rule {
			severities = append(severities, words[0])
		}
	}
	return strings.Join(severities, " ")
}

func TestAnEarlyCommandThatIsOnlyAFallback(t *testing.T) {
	const config = `# vpc/more.tf
resource "aws_instance" "r" {}
output "arn" { value = aws_instance.r.arn }
output "ip" { value = aws_instance.r.public_ip }
output "tags" { value = aws_instance.r.tags }
output "none" { value = null }
output "empty" { value = "" }
# far/terragrunt.hcl
terraform { source = "git::https://example.com/m.git" }
# app/terragrunt.hcl
DEP_VPC
dependency "far" { config_path = "../far" }
dependency "skipped" {
  config_path  = "../vpc"
  skip_outputs = true
}
locals { old = %s }
inputs = { v = %s }
`
	const raw = `run_cmd("terragrunt", "output", "-raw", "id", "--working-dir", "../vpc")`
	for use, want := range map[string]string{
		`coalesce(dependency.vpc.outputs.arn, local.old)`:                        "info",
		`try(dependency.vpc.outputs.id, local.old)`:                              "info",
		`try(dependency.vpc.outputs.subnets[0], local.old)`:                      "info",
		`try(dependency.vpc.outputs.arn, local.old, "x")`:                        "info",
		`try(dependency.vpc.outputs.ip, local.old)`:                              "info",
		`try(dependency.vpc.outputs.tags["a"], local.old)`:                       "info",
		`try(dependency.far.outputs.id, local.old)`:                              "info",
		`lookup(dependency.vpc.outputs, "id", local.old)`:                        "info",
		`can(dependency.vpc.outputs.id) ? dependency.vpc.outputs.id : local.old`: "info",
		`try(dependency.vpc.outputs.gone, local.old)`:                            "error",
		`try(dependency.vpc.outputs.none, local.old)`:                            "error",
		`try(dependency.vpc.outputs.subnets[5], local.old)`:                      "error",
		`try(dependency.skipped.outputs.id, local.old)`:                          "error",
		`coalesce(dependency.vpc.outputs.empty, local.old)`:                      "error",
		`try(local.old, dependency.vpc.outputs.id)`:                              "error",
		`try("${dependency.vpc.outputs.id}-${local.old}", "x")`:                  "error",
		`[try(dependency.vpc.outputs.id, local.old), local.old]`:                 "error",
		`dependency.vpc.outputs.ip == "x" ? local.old : "y"`:                     "error",
		`dependency.vpc.outputs.arn != "id" ? local.old : "y"`:                   "error",
		`[for name, value in dependency.vpc.outputs : local.old]`:                "error",
	} {
		t.Run(use, func(t *testing.T) {
			testtree.Equal(t, severityOf(t, "run-cmd-too-early", fmt.Sprintf(config, raw, use)), want)
		})
	}
	const fallback = `try(dependency.vpc.outputs.id, local.old)`
	t.Run("a local that fails", func(t *testing.T) {
		testtree.Equal(t, severityOf(t, "run-cmd-too-early", fmt.Sprintf(config, "jsondecode(OUTPUTS).id.value", fallback)), "error")
	})
	t.Run("a cached result that another command gets", func(t *testing.T) {
		testtree.Equal(t, severityOf(t, "run-cmd-too-early", fmt.Sprintf(config, raw, "["+fallback+", "+raw+"]")), "error")
	})
}

func TestAHookThatIgnoresItsRead(t *testing.T) {
	const config = `# db/terragrunt.hcl
# db/main.tf
output "id" { value = 1 }
# app/terragrunt.hcl
terraform {
  before_hook "peek" {
    commands = ["apply"]
    execute  = ["bash", "-c", %s]
  }
}
`
	const read = "terragrunt output --working-dir ${get_terragrunt_dir()}/../vpc"
	for script, want := range map[string]string{
		`READ >/dev/null 2>&1 || true`:                        "info",
		`READ &>/dev/null || :`:                               "info",
		`READ || echo "not yet"`:                              "info",
		`READ >/dev/null; exit 0`:                             "info",
		`READ >/dev/null; ./deploy`:                           "info",
		`set -e; READ | jq . >/dev/null || true; ./deploy`:    "info",
		`(cd / && READ) >/dev/null || true`:                   "info",
		`peek() { READ; }; peek >/dev/null || true`:           "info",
		`if READ >/dev/null; then echo yes; else echo no; fi`: "info",
		`echo "the id is $(READ)"`:                            "info",
		`for i in 1 2; do READ >/dev/null || true; done`:      "info",
		`READ`:                                                 "error",
		`READ >/dev/null`:                                      "error",
		`READ >/dev/null || exit 1`:                            "error",
		`READ >/dev/null || ./bootstrap`:                       "error",
		`READ >/dev/null && ./deploy || true`:                  "error",
		`READ >/dev/null || echo no >flag`:                     "error",
		`READ >ids.json || true`:                               "error",
		`READ 2>errors >/dev/null || true`:                     "error",
		`{ READ || true; } >ids.json`:                          "error",
		`READ | tee ids.json >/dev/null || true`:               "error",
		`READ | jq . >ids.json || true`:                        "error",
		`READ | ./deploy || true`:                              "error",
		`id=$(READ || true); ./deploy "$id"`:                   "error",
		`./deploy "$(READ)" || true`:                           "error",
		`./deploy "$(READ >/dev/null || echo no)" || true`:     "error",
		`./deploy "$(READ 2>&1 >/dev/null || true)"`:           "error",
		`echo "$(READ)" >ids.json`:                             "error",
		`set -e; READ >/dev/null; true`:                        "error",
		`READ >/dev/null; exit $?`:                             "error",
		`READ >/dev/null; exit`:                                "error",
		`exec READ; true`:                                      "error",
		`exec >ids.json; READ || true`:                         "error",
		`trap ./alert ERR; READ >/dev/null; true`:              "error",
		`if READ >/dev/null; then ./deploy; fi`:                "error",
		`until READ >/dev/null; do sleep 1; done; true`:        "error",
		`for id in $(READ; true); do ./deploy $id; done; true`: "error",
		`READ >/dev/null || true; READ -json >ids.json`:        "error",
	} {
		// A subtest's name would put the script's special characters into the path of the tree.
		text := fmt.Sprintf(config, strconv.Quote(strings.ReplaceAll(script, "READ", read)))
		if got := severityOf(t, "unordered-read", text); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
	t.Run("beside another read", func(t *testing.T) {
		script := read + " >/dev/null || true; " + strings.Replace(read, "vpc", "db", 1) + " >ids.json"
		testtree.Contains(t, severityOf(t, "unordered-read", fmt.Sprintf(config, strconv.Quote(script))), "error")
	})
}
