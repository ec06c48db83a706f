//go:build real

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

func TestRealConftestRecipe(t *testing.T) {
	blocks := map[string]string{}
	for _, match := range fencedBlock.FindAllStringSubmatch(testtree.Read(t, testtree.Project("docs", "checks.md")), -1) {
		if blocks[match[1]] == "" {
			blocks[match[1]] = match[2]
		}
	}
	dir := testtree.New(t, testtree.Split(blocks["hcl"]), testtree.Files{"policy.rego": blocks["rego"]})
	script := "set -o pipefail; PATH=$1:$PATH; " + blocks["sh"]
	args := []string{"-c", script, "bash", filepath.Dir(realtools.Build(t))}

	cmd := realtools.Command(t, dir, "bash", args...)
	out, _ := cmd.CombinedOutput()
	testtree.Equal(t, cmd.ProcessState.ExitCode(), 1)
	testtree.Contains(t, string(out), "prod/disk depends on dev/vpc", "1 failure")

	const config = "prod/disk/terragrunt.hcl"
	testtree.Write(t, dir, testtree.Files{config: strings.Replace(testtree.Read(t, dir, config), `"../../dev/vpc"`, "", 1)})
	testtree.Contains(t, realtools.Run(t, dir, "bash", args...), "1 passed")
}
