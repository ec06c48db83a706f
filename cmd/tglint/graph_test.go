package main

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

func TestGraphViews(t *testing.T) {
	dir := testtree.New(t, testtree.Load(t, testtree.Project("cmd", "tglint", "testdata", "readers")))
	const (
		web   = "apps/web\n  --> apps/db (dependency): host\n"
		toVPC = "  --> net/vpc (dependency): id, subnets\n"
		audit = "ops/audit\n  ..> net/vpc (run_cmd, orders nothing, hazard): id\n"
	)
	for line, want := range map[string]string{
		"graph apps/web":                       "apps/db\n" + web,
		"graph apps/web --depth 2":             "apps/db\n" + toVPC + web + "net/vpc\n",
		"graph apps --depth 0":                 "apps/db\n" + web,
		"graph net/vpc --dependents":           "apps/db\n" + toVPC + web + "net/vpc\n" + audit,
		"graph net/vpc --dependents --depth 1": "apps/db\n" + toVPC + "net/vpc\n" + audit,
		"graph --fold 1":                       "apps (2 units)\n" + toVPC + "net/vpc\n" + audit,
	} {
		testtree.Equal(t, run(dir, line).stdout, want)
		validate(t, "graph", run(dir, line+" -f json").stdout)
	}
	testtree.Contains(t, run(dir, "graph --depth -1").stderr, "--depth must be 0 or more")
	testtree.Contains(t, run(dir, "graph --fold -1").stderr, "--fold must be 0 or more")
}

func TestPicturesDrawAnEdgeOnce(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Files{
		"app/terragrunt.hcl": vpcBlock + "dependencies {\n  paths = [\"../vpc\"]\n}\ninputs = { a = dependency.vpc.outputs.id }",
	})
	testtree.Equal(t, strings.Count(run(dir, "graph -f json").stdout, `"from"`), 2)
	for format, arrow := range map[string]string{"dot": `u0 -> u1 [label="id"`, "mermaid": `u0 -->|"id"| u1`} {
		picture := run(dir, "graph -f "+format).stdout
		testtree.Contains(t, picture, arrow)
		testtree.Equal(t, strings.Count(picture, "->"), 1)
	}
}

func TestOnlyLargePicturesFoldThemselves(t *testing.T) {
	files := testtree.Files{"live/team0/late/terragrunt.hcl": `inputs = { a = run_cmd("terragrunt", "output", "--working-dir", "../unit0") }`}
	for i := range 60 {
		files[fmt.Sprintf("live/team%d/unit%d/terragrunt.hcl", i%6, i)] = ""
	}
	dir := testtree.New(t, files)
	testtree.Contains(t, run(dir, "graph -f dot").stdout, "61 units, folded as with --fold 2", `"team0/ (11 units)"`, "color=red")
	for _, line := range []string{"graph -f dot --fold 0", "graph -f json", "graph", "graph -f mermaid live/team1"} {
		testtree.Contains(t, run(dir, line).stdout, "unit55")
	}
}
