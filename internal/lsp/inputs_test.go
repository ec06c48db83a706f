package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/lsptest"
	"tglint/internal/testtree"
)

const usesModule = "include \"root\" {\n  path = \"../root.hcl\"\n}\nterraform {\n  source = \"../modules//web\"\n}\n"

var withModule = testtree.Txtar(`
-- root.hcl --
inputs = { region = "eu" }
-- web/terragrunt.hcl --
-- modules/web/data.tf --
-- modules/web/main.tf --
-- modules/web/variables.tf --
variable "region" {}
variable "zone" {
  type        = list(string)
  description = <<-END
    Where it runs,
    as <name>.
  END
}
variable "count_of" {
  type    = number
  default = 1
}
variable "name" {}
`)

func TestCompletionOfInputs(t *testing.T) {
	c := lsptest.Start(t, testtree.New(t, withModule))
	for typed, want := range map[string]string{
		"inputs = {\n  |\n}\n":                            "name zone count_of",
		"inputs = {|}\n":                                  "name zone count_of",
		"inputs = {\r\n  zo|\r\n  name = 1\r\n}\r\n":      "zone count_of",
		"inputs = {\n  na|me = 1\n}\n":                    "name zone count_of",
		"inputs = {\n  na| =\n}\n":                        "name zone count_of",
		"inputs = { name = 1, \"z|\" }\n":                 "zone count_of",
		"inputs = merge({ zone = [] }, {\n  |":            "name count_of",
		"inputs = {\n  name = {\n    |\n  }\n}\n":         "",
		"inputs = {\n  name = |\n}\n":                     "",
		"inputs = {\n  name = [\n    |\n  ]\n}\n":         "",
		"inputs = {\n  # a, |\n}\n":                       "",
		"inputs = {\n  name = \"a, |\"\n}\n":              "",
		"inputs = {\n  name = <<END\n  |\nEND\n}\n":       "",
		"locals {\n  a = {\n    |\n  }\n}\ninputs = {}\n": "",
	} {
		before, after, _ := strings.Cut(typed, "|")
		c.Edit("web/terragrunt.hcl", usesModule+before+after)
		if got := labels(t, c.At("completion", "web/terragrunt.hcl", usesModule+before)); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestMarkupFollowsTheClient(t *testing.T) {
	for formats, want := range map[string][2]string{
		`["markdown", "plaintext"]`: {`"kind":"markdown","value":"` + "```text", `"kind":"markdown","value":"Where it runs,\nas \\\u003cname`},
		`["plaintext"]`:             {`"kind":"plaintext","value":"input name`, `"kind":"plaintext","value":"Where it runs,\nas \u003cname`},
		`null`:                      {`"kind":"plaintext"`, `"kind":"plaintext"`},
	} {
		c := lsptest.Connect(t, testtree.New(t, withModule), nil)
		c.Initialize(fmt.Sprintf(`"capabilities": {"textDocument": {"hover": {"contentFormat": %s}, "completion": {"completionItem": {"documentationFormat": %[1]s}}}}`, formats))
		c.Edit("web/terragrunt.hcl", usesModule+"inputs = {\n  name = 1\n  \n}\n")
		testtree.Contains(t, c.At("hover", "web/terragrunt.hcl", "  na"), want[0])
		testtree.Contains(t, c.At("completion", "web/terragrunt.hcl", "= 1\n  "), want[1], `"detail":"list(string), required"`, `"detail":"number"`)
	}
}

func TestJumpsToTheModule(t *testing.T) {
	const stack = "unit \"web\" {\n  source = \"../web\"\n  path = \"web\"\n}\n"
	c := lsptest.Start(t, testtree.New(t, withModule))
	c.Edit("web/terragrunt.hcl", usesModule+"inputs = {\n  name = 1\n  other = 2\n}\n")
	c.Edit("root.hcl", withModule["root.hcl"])
	jumps := func(from, after, to string, line int) {
		t.Helper()
		testtree.Contains(t, c.At("definition", from, after), fmt.Sprintf(`[{"uri":%q,"range":{"start":{"line":%d,`, c.URI(to), line))
	}
	jumps("web/terragrunt.hcl", "../mod", "modules/web/main.tf", 0)
	jumps("web/terragrunt.hcl", "sour", "modules/web/main.tf", 0)
	jumps("web/terragrunt.hcl", "  na", "modules/web/variables.tf", 12)
	jumps("root.hcl", "reg", "modules/web/variables.tf", 0)
	testtree.Equal(t, c.At("definition", "web/terragrunt.hcl", "  oth"), "[]")
	c.Edit("live/terragrunt.stack.hcl", stack)
	jumps("live/terragrunt.stack.hcl", "../w", "web/terragrunt.hcl", 0)
}
