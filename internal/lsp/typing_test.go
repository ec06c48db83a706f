package lsp_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tglint/internal/lsptest"
	"tglint/internal/testtree"
)

// completed types a text, in which | is the cursor, and returns it with an item chosen.
func completed(t *testing.T, c *lsptest.Client, path, typed, label string) string {
	t.Helper()
	before, after, _ := strings.Cut(typed, "|")
	c.Edit(path, before+after)
	var items []struct {
		Label    string
		TextEdit edit
	}
	reply := c.At("completion", path, before)
	testtree.Must(t, json.Unmarshal([]byte(reply), &items))
	for _, item := range items {
		if item.Label == label {
			return apply(before+after, []edit{item.TextEdit})
		}
	}
	return "not offered: " + reply
}

func TestCompletionWritesBracketsWhereNeeded(t *testing.T) {
	c := lsptest.Start(t, testtree.New(t, testtree.VPC, project, testtree.Files{
		"vpc/more.tf": `output "zones" { value = { "eu.extra" = { id = 1 }, eu-west = 2, "1a" = 3 } }`,
	}))
	for _, step := range []struct{ typed, label, want string }{
		{`.zones.|`, "eu.extra", `.zones["eu.extra"]`},
		{`.zones.e|`, "eu-west", `.zones.eu-west`},
		{`.zones.|`, "1a", `.zones["1a"]`},
		{`["|`, "zones", `["zones"]`},
		{`["zo|"]`, "zones", `["zones"]`},
		{`["zones"]["eu.extra"].|`, "id", `["zones"]["eu.extra"].id`},
	} {
		around := func(steps string) string { return head + "inputs = {\n  v = dependency.vpc.outputs" + steps + "\n}\n" }
		testtree.Equal(t, completed(t, c, app, around(step.typed), step.label), around(step.want))
	}
}

func TestCompletionAndHoverInAnAutoinclude(t *testing.T) {
	around := func(path, line string) string {
		return stack[stackFile] + "unit \"red\" {\n  source = \"../catalog/web\"\n  path   = \"red\"\n  values = { color = \"rose\" }\n  autoinclude {\n" +
			"    dependency \"vpc\" {\n      config_path = \"" + path + "\"\n    }\n    inputs = {\n      " + line + "\n    }\n  }\n}\n"
	}
	const vpc, read = "../../../vpc", "size = dependency.vpc.outputs."
	c := lsptest.Start(t, testtree.New(t, testtree.VPC, stack))
	testtree.Equal(t, completed(t, c, stackFile, around(vpc, "|"), "size"), around(vpc, "size"))
	testtree.Equal(t, completed(t, c, stackFile, around("../|", ""), "../blue"), around("../blue", ""))
	testtree.Equal(t, completed(t, c, stackFile, around(vpc, read+"|"), "id"), around(vpc, read+"id"))
	c.Edit(stackFile, around(vpc, read+"id"))
	testtree.Contains(t, c.At("hover", stackFile, "outputs.i"), "in live/.terragrunt-stack/red", "REAL-id")
	testtree.Contains(t, c.At("definition", stackFile, "outputs.i"), c.URI("vpc/main.tf"))
}

func TestAnUnfinishedLineLeavesTheRestOfTheFileWorking(t *testing.T) {
	c, _ := start(t)
	for _, unfinished := range []string{"b =", "b = local.", "b = lower(", `b = "text`, "b = [", "b = {", "b", "b = local.\n  c = upper("} {
		for _, text := range []string{
			"inputs = {\n  a = dependency.vpc.outputs.id\n  " + unfinished + "\n  z = 1\n}\n",
			"inputs = {\n  " + unfinished + "\n  z = 1\n  a = dependency.vpc.outputs.id\n}\n",
		} {
			c.Edit(app, head+text)
			before := shown(c)
			if hover := c.At("hover", app, "outputs.i"); !strings.Contains(hover, "REAL-id") {
				t.Errorf("with %q the hover is %s", text, hover)
			}
			testtree.Contains(t, c.At("definition", app, "outputs.i"), c.URI("vpc/main.tf"))
			testtree.Equal(t, shown(c), before)
		}
	}
}

func TestRenameKeepsEqualsSignsInLine(t *testing.T) {
	const text = "locals {\n  a    = 1 # one\n  name = 2 # two\n\n  b = local.name\n  unformatted   = 1\n}\n"
	c, _ := start(t)
	c.Edit(app, text)
	for name, want := range map[string]string{
		"longer": "locals {\n  a      = 1 # one\n  longer = 2 # two\n\n  b = local.longer\n  unformatted   = 1\n}\n",
		"n":      "locals {\n  a = 1 # one\n  n = 2 # two\n\n  b = local.n\n  unformatted   = 1\n}\n",
	} {
		var result struct{ Changes map[string][]edit }
		testtree.Must(t, json.Unmarshal([]byte(c.At("rename", app, "  na", `"newName": "`+name+`"`)), &result))
		testtree.Equal(t, apply(text, result.Changes[c.URI(app)]), want)
	}
}

func TestIgnoreHidesAFindingAboutAWholeFile(t *testing.T) {
	files := testtree.Case(t, "unit-beside-stack-file")
	c := lsptest.Start(t, testtree.New(t, files))
	c.Edit(stackFile, files[stackFile])
	var actions []struct {
		Edit struct{ Changes map[string][]edit }
	}
	testtree.Must(t, json.Unmarshal([]byte(c.At("codeAction", stackFile, "unit")), &actions))
	testtree.Equal(t, len(actions), 1)
	c.Edit(stackFile, apply(files[stackFile], actions[0].Edit.Changes[c.URI(stackFile)]))
	testtree.Equal(t, shown(c), "")
}
