//go:build real

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

func TestRealActionInAWorkingDirectory(t *testing.T) {
	_, script, _ := strings.Cut(testtree.Read(t, testtree.Project("action.yml")), "run: |\n")
	dir := testtree.New(t, testtree.Files{"live/a/terragrunt.hcl": "inputs = { v = local.nope }"})
	t.Setenv("RUNNER_TEMP", filepath.Dir(realtools.Build(t)))
	t.Setenv("GITHUB_WORKSPACE", dir)
	t.Setenv("TGLINT_ARGS", "--fail-on none")
	t.Setenv("TGLINT_SARIF", "logs/tglint.sarif")
	testtree.Contains(t, realtools.Run(t, filepath.Join(dir, "live"), "bash", "-eo", "pipefail", "-c", script), "::error file=live/a/terragrunt.hcl,")
	testtree.Contains(t, testtree.Read(t, dir, "logs/tglint.sarif"), `"uri": "live/a/terragrunt.hcl"`)
}
