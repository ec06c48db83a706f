package main

import (
	"path/filepath"
	"regexp"
	"testing"

	"tglint/internal/testtree"
)

var excludeHint = regexp.MustCompile(`(?m)^  (exclude = .*)$`)

func TestParkedFolders(t *testing.T) {
	const sharingUnit = "include {\n  path = find_in_parent_folders(\"shared.hcl\")\n}\n"
	const stack = "unit \"a\" {\n  source = \"../catalog/u000\"\n  path = \"a\"\n}\nunit \"b\" {\n  source = \"../catalog/u000\"\n  path = \"b\"\n}\n"
	const twoErrors = "locals {\n  a = local.x\n  b = local.y\n}\n"
	shared := testtree.Files{"shared.hcl": twoErrors}
	broken := func(folder string, n int) testtree.Files { return unitsIn(folder, n, misspeltUnit) }
	type tree = []testtree.Files
	for name, c := range map[string]struct {
		tree                   tree
		workDir, args          string
		says, exclude, remains string
	}{
		"in a shared file": {tree: tree{shared, unitsIn("before/eu", 10, sharingUnit)}, says: "Both errors come from the 10 units in before.", exclude: `["before"]`},
		"in a parent that only they include": {
			tree: tree{{"base/terragrunt.hcl": shared["shared.hcl"]}, unitsIn("x", 3, `include { path = "../../base/terragrunt.hcl" }`)}, exclude: `["x", "base"]`,
		},
		"in a stack": {
			tree: tree{unitsIn("catalog", 1, twoErrors), {"old/terragrunt.stack.hcl": stack}}, says: "units in old.", exclude: `["old", "catalog/u000"]`,
		},
		"some of its units":             {tree: tree{broken("legacy/a", 1), broken("legacy/b", 1), unitsIn("legacy/site", 1, soundUnit)}},
		"one cause":                     {tree: tree{unitsIn("old", 3, sharingUnit)}},
		"named by a pipeline":           {tree: tree{broken("legacy", 3), {".gitlab-ci.yml": "apply:\n  script: cd legacy && terragrunt run --all apply\n"}}},
		"production in a parked folder": {tree: tree{broken("legacy/prod-eu", 3)}},
		"nearly all":                    {tree: tree{broken("live/x", 9), broken("live/y", 1)}, says: "9 of the 10 errors", exclude: `["live/x"]`, remains: "1 error"},
		"two folders":                   {tree: tree{broken("x", 3), broken("y", 3)}, says: "All 6 errors", exclude: `["x", "y"]`},
		"a telling name":                {tree: tree{broken("_old", 2), broken("x", 2), broken("y", 2)}, says: "2 of the 6 errors", exclude: `["_old"]`, remains: "4 errors"},
		"an odd name":                   {tree: tree{broken(`[a]* "${b}" {c,d}`, 3)}, exclude: `["\\[a\\]\\* \"$\\{b\\}\" \\{c,d\\}"]`},
		"settings above":                {tree: tree{broken("live/x", 3), {".tglint.hcl": `exclude = ["tmp"]`}}, workDir: "live", says: "in ../.tglint.hcl:", exclude: `["tmp", "live/x"]`},
		"with a module in use":          {tree: tree{broken("old", 3), {"old/m/main.tf": "", "live/a/terragrunt.hcl": `terraform { source = "../../old/m" }`}}},
		"one unit":                      {tree: tree{broken("old", 1)}},
		"the whole run":                 {tree: tree{broken("old", 3)}, args: "old"},
		"a few of many":                 {tree: tree{broken("x", 2), unitsIn("x/ok", 20, soundUnit)}},
		"spread":                        {tree: tree{broken("x", 2), broken("y", 2)}},
		"shared with others":            {tree: tree{shared, unitsIn("old", 9, sharingUnit), unitsIn("live/y", 1, sharingUnit)}},
		"production":                    {tree: tree{broken("prod", 9), broken("y", 1)}},
		"around production":             {tree: tree{broken("envs/prod", 8), broken("envs/dev", 1), broken("y", 1)}},
		"some files":                    {tree: tree{broken("old", 3)}, args: "vpc/main.tf"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, append(c.tree, testtree.VPC, unitsIn("live/ok", 4, soundUnit))...)
			workDir := filepath.Join(dir, c.workDir)
			got := run(workDir, c.args)
			testtree.Equal(t, got.status, exitFindings)
			if c.exclude == "" {
				testtree.Lacks(t, got.stdout, "exclude")
				return
			}
			testtree.Contains(t, got.stdout, c.says, "  exclude = "+c.exclude+"\n")
			if t.Failed() {
				return
			}
			testtree.Write(t, dir, testtree.Files{".tglint.hcl": excludeHint.FindStringSubmatch(got.stdout)[1]})
			if after := run(workDir, c.args); c.remains == "" {
				testtree.Contains(t, after.stdout, "No findings")
			} else {
				testtree.Contains(t, after.stdout, "\n"+c.remains+" in ")
			}
		})
	}
}
