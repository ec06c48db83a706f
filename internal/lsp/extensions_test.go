package lsp_test

import (
	"fmt"
	"testing"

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
	explain := func(path string) string {
		return c.Request("tglint/explain", fmt.Sprintf(`{"textDocument": {"uri": %q}}`, c.URI(path)))
	}
	c.Edit(app, head+"inputs = { unsaved = dependency.vpc.outputs.id }\n")
	testtree.Contains(t, explain(app), `"unit":"my app`, "FIRST APPLY", "unsaved", "REAL-id")
	testtree.Lacks(t, explain(app), `\u001b`)
	testtree.Contains(t, explain("vpc/main.tf"), `"unit":"vpc"`)
	testtree.Contains(t, explain("notes.hcl"), "-32803", "notes.hcl belongs to no unit")
	c.Edit("other/terragrunt.hcl", head)
	testtree.Contains(t, explain("common.hcl"), "-32803", "belongs to several units")
}
