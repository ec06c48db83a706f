package main

import (
	"strings"
	"testing"

	"tglint/internal/testtree"
)

func TestOneCauseIsOneFinding(t *testing.T) {
	const readsTags = "include \"region\" {\n  path = \"../../region.hcl\"\n  expose = true\n}\ninputs = { tags = include.region.locals.tags }\n"
	const provider = "generate \"provider\" {\n  path = \"p.tf\"\n  if_exists = \"overwrite\"\n  contents = \"\"\n}\n"
	for name, c := range map[string]struct{ unit, shared, says string }{
		"a stray brace":    {readsTags, "locals {\n}\ntags = {}\n", `as a result, region.hcl has no local named "tags"`},
		"a misspelt block": {readsTags, "local {\n  tags = {}\n}\nlocals {}\n", "as a result, "},
		"a renamed local":  {readsTags, "locals {\n  labels = {}\n}\n", "here too"},
		"a renamed file":   {readsTags, "", "region.hcl is not there"},
		"a renamed unit":   {`dependency "net" { config_path = "../../net" }`, "", "here too"},
		"a generate name":  {"include {\n  path = \"../../region.hcl\"\n}\n" + provider, provider, "here too"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, unitsIn("live", 8, c.unit), testtree.Files{".git/HEAD": ""})
			if c.shared != "" {
				testtree.Write(t, dir, testtree.Files{"region.hcl": c.shared})
			}
			testtree.Contains(t, run(dir, "--disable missing-input").stdout, c.says, "affects 8 units", "\n1 error in 8 units")
			// The baseline still holds each place, so that one unit can be checked alone.
			run(dir, "--write-baseline b.json")
			testtree.Equal(t, run(dir, "--baseline b.json live/u007").status, 0)
		})
	}
}

func TestACallThatIsOutOfDateIsOneFinding(t *testing.T) {
	dir := testtree.New(t, testtree.Files{
		"a/terragrunt.hcl": "", "a/main.tf": "module \"m\" {\n  source = \"./m\"\n  retired = 1\n}\n",
		"a/m/main.tf": "variable \"name\" {}\nvariable \"zone\" {}\n",
	})
	testtree.Contains(t, run(dir, "").stdout, `lacks the argument "name"`, `lacks the argument "zone"`, `passes "retired"`, "\n1 error in")
}

func TestAConsequenceShowsOnceItsCauseIsHidden(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"a/terragrunt.hcl": "inputs = {\n}\nname = 1\n", "a/main.tf": `variable "name" {}`})
	testtree.Equal(t, strings.Count(run(dir, "-f short").stdout, "\n"), 1)
	testtree.Contains(t, run(dir, "-f short --disable invalid-config").stdout, "missing-input")
}

func TestThePipelineNamesTheRelease(t *testing.T) {
	const workflow = ".github/workflows/deploy.yml"
	pin := func(version string) string { return "env:\n  TERRAGRUNT_VERSION: " + version + "\n" }
	for want, files := range map[string]testtree.Files{
		"0.85.1, from " + workflow:           {},
		"1.0.6, from .gitlab-ci.yml":         {".gitlab-ci.yml": pin("1.0.6")},
		"0.67.16, from .terragrunt-version":  {".terragrunt-version": "0.67.16"},
		"0.85.1, from .github":               {"vpc/terragrunt.hcl": `terragrunt_version_constraint = ">= 0.50"`},
		"from terragrunt_version_constraint": {"vpc/terragrunt.hcl": `terragrunt_version_constraint = ">= 1.0"`},
	} {
		testtree.Contains(t, run(testtree.New(t, testtree.VPC, testtree.Files{workflow: pin("0.85.1")}, files), "-v").stdout, want)
	}

	dir, base := testtree.Change(t,
		testtree.Files{"a/terragrunt.hcl": "skip = false", "a/main.tf": "", workflow: pin("0.85.1")},
		testtree.Files{"a/terragrunt.hcl": "skip = false", "a/main.tf": "", workflow: pin("1.0.6")})
	testtree.Contains(t, run(dir, "-f short --base "+base).stdout, "error[invalid-config]: Terragrunt refuses skip")
}
