package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/lsptest"
	"tglint/internal/testtree"
)

func TestCoverageGoesOnlyToAClientThatAsks(t *testing.T) {
	text := head + "inputs = {\n  a = dependency.vpc.outputs.id\n  b = dependency.db.outputs.host\n}\n"
	for options, want := range map[string]int{`{"coverage": true}`: 1, `{"coverage": false}`: 0, `[]`: 0, `null`: 0} {
		c := lsptest.Connect(t, testtree.New(t, testtree.VPC, project), nil)
		c.Initialize(`"initializationOptions": ` + options)
		c.Edit(app, text)
		c.At("hover", app, "inputs")
		if testtree.Equal(t, len(c.Coverage), want); want > 0 {
			got := c.Coverage[c.URI(".")]
			testtree.Equal(t, [3]int{got.Reads, got.Checked, got.Remote}, [3]int{2, 1, 1})
			testtree.Contains(t, got.Text, "checked 1 of 2 output reads")
		}
	}
}

func TestExplain(t *testing.T) {
	c, _ := start(t)
	c.Edit(app, head+"inputs = { unsaved = dependency.vpc.outputs.id }\n")
	testtree.Contains(t, explain(c, app, ""), `"unit":"my app`, `unsaved\n  value         real: \"REAL-id\"`)
	testtree.Lacks(t, explain(c, app, ""), `\u001b`, "--verbose")
	testtree.Contains(t, explain(c, "vpc/main.tf", ""), `"unit":"vpc"`)
	testtree.Contains(t, explain(c, "notes.hcl", ""), "-32803", "notes.hcl belongs to no unit")
	c.Edit("other/terragrunt.hcl", head)
	testtree.Contains(t, explain(c, "common.hcl", ""), "-32803", "belongs to several units")
}

func explain(c *lsptest.Client, path, unit string) string {
	return c.Request("tglint/explain", fmt.Sprintf(`{"textDocument": {"uri": %q}, "unit": %q}`, c.URI(path), unit))
}

func unitsOf(t *testing.T, c *lsptest.Client, path string) string {
	t.Helper()
	reply := c.Request("tglint/units", fmt.Sprintf(`{"textDocument": {"uri": %q}}`, c.URI(path)))
	return labels(t, strings.ReplaceAll(reply, `"name"`, `"label"`))
}

const stackFile = "live/terragrunt.stack.hcl"

// stack places one config twice.
var stack = testtree.Files{
	"catalog/web/terragrunt.hcl": "inputs = { color = values.color }\n",
	"catalog/web/main.tf":        "variable \"color\" {}\nvariable \"size\" {\n  default = 1\n}\n",
	stackFile: `unit "blue" {
  source = "../catalog/web"
  path   = "blue"
  values = { color = "azure" }
}
unit "green" {
  source = "../catalog/web"
  path   = "green"
  values = { color = "lime" }
}
`,
}

func TestExplainOffersTheUnitsOfAStack(t *testing.T) {
	const blue, green = "live/.terragrunt-stack/blue", "live/.terragrunt-stack/green"
	c := lsptest.Start(t, testtree.New(t, stack, testtree.Files{green + "/terragrunt.hcl": stack["catalog/web/terragrunt.hcl"]}))
	for _, path := range []string{"catalog/web/terragrunt.hcl", "catalog/web/main.tf", stackFile} {
		testtree.Equal(t, unitsOf(t, c, path), blue+" "+green)
		testtree.Contains(t, explain(c, path, c.URI(green)), `"unit":"`+green, "lime")
		testtree.Contains(t, explain(c, path, ""), "-32803", "choose one")
	}
	testtree.Equal(t, unitsOf(t, c, green+"/terragrunt.hcl"), green)
	testtree.Contains(t, explain(c, green+"/terragrunt.hcl", ""), "lime")
}

func TestATreeThatCannotBeCheckedGetsAWarning(t *testing.T) {
	for want, setup := range map[string]struct{ environment, settings string }{
		`there is no environment "prdo"`: {"prdo", `environment "prod" {}`},
		".tglint.hcl:2: ":                {"", "\nbad ="},
	} {
		dir := testtree.New(t, testtree.VPC, project, testtree.Files{".tglint.hcl": setup.settings})
		c := lsptest.ConnectWith(t, dir, lint.Options{Environment: setup.environment, Env: testtree.Env(nil)})
		c.InitializeFolders(".")
		coverage := func() lsptest.Coverage {
			c.Notify("workspace/didChangeWatchedFiles", "{}")
			c.Edit(app, head)
			c.At("hover", app, "locals")
			return c.Coverage[c.URI(".")]
		}
		for range 2 {
			testtree.Equal(t, coverage().Failed, true)
		}
		testtree.Contains(t, coverage().Text, want)
		testtree.Equal(t, len(c.PopUps), 1)
		testtree.Contains(t, strings.Join(c.PopUps, ""), "is checked: ", want)
		testtree.Write(t, dir, testtree.Files{".tglint.hcl": `environment "prdo" {}`})
		testtree.Equal(t, coverage().Failed, false)
	}
}
