package main

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

func TestMarkdownSummary(t *testing.T) {
	dir := appliedTree(t, layers, testtree.Files{"old/terragrunt.hcl": "inputs = { v = local.nope }"})
	testtree.Write(t, dir, testtree.Files{"prod/vpc/terragrunt.hcl": layers["prod/vpc/terragrunt.hcl"] + "inputs = { v = local.gone }"})
	got := run(dir, "-f markdown --base main")
	testtree.Equal(t, got.status, 1)
	testtree.Contains(t, got.stdout, "**1 new error** in 5 units (", "already in the base", "Coverage: checked", "at `prod/vpc/terragrunt.hcl:2`",
		"| 2 | `prod/app` | depends on prod/vpc |", "```mermaid\n", `u0["prod/vpc"]:::touched`, "u0 --> u1\n", "u0 -.-> u2\n")
	testtree.Lacks(t, got.stdout, "old/")

	got = run(dir, "-f markdown --fail-on none")
	testtree.Equal(t, got.status, 0)
	testtree.Contains(t, got.stdout, "at `old/terragrunt.hcl:1`")
	testtree.Lacks(t, got.stdout, "Apply order", "new error")
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	for name, want := range map[string][]string{
		`a\|b`:        {"| 1 | <code>a&#92;&#124;b</code> |", "depends on <code>a&#92;&#124;b</code> |", `["a#92;#124;b"]`},
		"`a``":        {"| 1 | ``` `a`` ``` |", `["#96;a#96;#96;"]`},
		"@team":       {"depends on `@team` |"},
		"<b>*x* #1":   {"depends on `<b>*x*` `#1` |", `["#60;b#62;#42;x#42; #35;1"]`},
		"[x](y)":      {"depends on `[x](y)` |"},
		"www.a.test":  {"depends on `www.a.test` |"},
		"_a_ :smile:": {"depends on `_a_` `:smile`: |"},
	} {
		dir := appliedTree(t, testtree.Files{name + "/terragrunt.hcl": "", name + "/main.tf": "", "z/main.tf": "", "z/terragrunt.hcl": fmt.Sprintf("dependencies { paths = [%q] }", "../"+name)})
		testtree.Write(t, dir, testtree.Files{name + "/main.tf": "# new"})
		testtree.Contains(t, run(dir, "-f markdown --base main").stdout, want...)
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	files, long := testtree.Files{"root.hcl": ""}, strings.Repeat("é&", 60)
	for i := range 300 {
		files[fmt.Sprintf("%s/%03d/main.tf", long, i)] = ""
		files[fmt.Sprintf("%s/%03d/terragrunt.hcl", long, i)] = fmt.Sprintf("dependencies { paths = [\"../%03d\"] }\ninputs = { v = local.nope }", i+1)
	}
	files[long+"/299/terragrunt.hcl"] = ""
	dir := appliedTree(t, testtree.VPC)
	testtree.Write(t, dir, files)
	got := run(dir, "-f markdown --base main").stdout
	testtree.Equal(t, len(got) < 65_536, true)
	testtree.Contains(t, got, "more findings;", "more units;", "```mermaid", "The picture shows the first ")
	testtree.Contains(t, run(dir, "affected --base main -f matrix").stderr, "GitHub takes 256")
}
