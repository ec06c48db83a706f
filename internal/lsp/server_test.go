package lsp_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/lsptest"
	"tglint/internal/testtree"
)

const (
	app  = "my app\u00e9/terragrunt.hcl"
	head = `include "common" {
  path   = "../common.hcl"
  expose = true
}
dependency "vpc" {
  config_path = "../vpc"
}
dependency "db" {
  config_path  = "../db"
  mock_outputs = { host = "mock" }
  mock_outputs_allowed_terraform_commands = ["plan"]
}
locals {
  name = "app"
}
`
)

var project = testtree.Files{
	app: head, "common.hcl": "locals {\n  team = \"core\"\n}\n",
	"db/terragrunt.hcl": `terraform { source = "git::https://example.com/db.git" }`,
}

func start(t *testing.T) (*lsptest.Client, string) {
	t.Helper()
	dir := testtree.New(t, testtree.VPC, project)
	return lsptest.Start(t, dir), dir
}

func shown(c *lsptest.Client) string {
	var lines []string
	for path, diagnostics := range c.Diagnostics {
		for _, d := range diagnostics {
			lines = append(lines, fmt.Sprintf("%s %s:%d", d.Code, path, d.Range.Start.Line+1))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func TestDiagnosticsFollowEdits(t *testing.T) {
	c, dir := start(t)
	c.Edit(app, head+"inputs = { \"\U0001F600\U0001F600\" = dependency.vpc.outputs.cidr }\n")
	testtree.Equal(t, shown(c), "unknown-output "+app+":16")
	testtree.Equal(t, c.Diagnostics[app][0].Range.Start.Character, len(`inputs = { "1234" = `))

	c.Edit("vpc/main.tf", `output "cidr" { value = 1 }`)
	testtree.Equal(t, shown(c), "")
	c.Close("vpc/main.tf")
	c.Until(func(int) bool { return shown(c) != "" })

	// Nothing tells the server of these.
	testtree.Write(t, dir, testtree.Files{"vpc/more.tf": `output "cidr" { value = 1 }`})
	c.Until(func(int) bool { return shown(c) == "" })
	testtree.Write(t, dir, testtree.Files{".tglint.hcl": "\nexclued = []\n"})
	c.Until(func(int) bool { return shown(c) == " .tglint.hcl:2" })
	testtree.Write(t, dir, testtree.Files{".tglint.hcl": `rule "unused-dependency" {}`})
	c.Until(func(int) bool { return shown(c) == "unused-dependency "+app+":8" })
}

func labels(t *testing.T, result string) string {
	t.Helper()
	var items []struct{ Label string }
	testtree.Must(t, json.Unmarshal([]byte(result), &items))
	var names []string
	for _, item := range items {
		names = append(names, item.Label)
	}
	return strings.Join(names, " ")
}

func TestCompletion(t *testing.T) {
	for typed, want := range map[string]string{
		"inputs = {\n  v = dependency.|\n}\n":                       "db vpc",
		"inputs = {\n  v = dependency.vpc.|\n}\n":                   "outputs",
		"inputs = {\n  v = dependency.vpc.outputs.|":                "id subnets",
		"inputs = {\n  v = \"\U0001F600${dependency.vpc.outputs.s|": "id subnets",
		"inputs = merge({\n  v = try(dependency.db.outputs.|\n":     "host",
		"dependency \"x\" {\n  config_path = \"../|":                "../db ../vpc",
		"inputs = {\n  v = local.|":                                 "",
	} {
		c, _ := start(t)
		before, after, _ := strings.Cut(typed, "|")
		c.Edit(app, head+before+after)
		testtree.Equal(t, labels(t, c.At("completion", app, head+before)), want)
	}
}

func TestHoverAndDefinition(t *testing.T) {
	c, _ := start(t)
	c.Edit(app, head+"inputs = {\n  id = dependency.vpc.outputs.id\n  name = \"${local.name}-${include.common.locals.team}\"\n}\n")
	for after, want := range map[string]string{
		"outputs.i": `first apply:  real: \"REAL-id\"\nsecond apply: real: \"REAL-id\"\nfrom:         an output of vpc (vpc/main.tf:1)`,
		"  i":       "input id in my app", "local.n": `first apply:  \"app\"`, "id\n  na": `\"app-core\"`, "include ": "null",
	} {
		testtree.Contains(t, c.At("hover", app, after), want)
	}
	for after, want := range map[string]string{
		"outputs.i": "vpc/main.tf 0", "dependency.v": app + " 4", `"../v`: "vpc/terragrunt.hcl 0", `"../com`: "common.hcl 0",
		"local.n": app + " 13", "locals.t": "common.hcl 1",
	} {
		cut := strings.LastIndex(want, " ")
		testtree.Contains(t, c.At("definition", app, after), fmt.Sprintf(`"uri":%q,"range":{"start":{"line":%s,`, c.URI(want[:cut]), want[cut+1:]))
	}
}

func TestCodeActions(t *testing.T) {
	c, _ := start(t)
	text := head + "inputs = {\n  v = dependency.vpc.output.id\n}\n"
	c.Edit(app, text)
	var actions []struct {
		Title string
		Edit  struct {
			Changes map[string][]struct {
				Range   struct{ Start, End lsptest.Position }
				NewText string
			}
		}
	}
	testtree.Must(t, json.Unmarshal([]byte(c.At("codeAction", app, "vpc.out")), &actions))
	testtree.Equal(t, len(actions), 2)
	testtree.Equal(t, actions[0].Title+", "+actions[1].Title, "Write outputs, Ignore unknown-dependency with a reason")
	for _, action := range actions {
		edit, lines := action.Edit.Changes[c.URI(app)][0], strings.SplitAfter(text, "\n")
		c.Edit(app, strings.Join(slices.Replace(lines, edit.Range.Start.Line, edit.Range.End.Line, edit.NewText), ""))
		testtree.Equal(t, shown(c), "")
	}
}

func TestBadInputNeverStopsTheServer(t *testing.T) {
	c, _ := start(t)
	for _, body := range []string{"{not json", "[1]", "null", `{"id": 1}`, `{"method": 7}`, `{"jsonrpc": "2.0", "id": {}, "method": "x"}`, ""} {
		c.Send(body)
	}
	c.Raw("Content-Length: many\r\n\r\nrubbish\n")
	c.Notify("textDocument/didOpen", `{"textDocument": {"uri": "untitled:1", "text": "x"}}`)
	c.Notify("textDocument/didChange", `{"textDocument": {"uri": "file:///never/opened.hcl"}, "contentChanges": [{"text": ""}]}`)
	testtree.Contains(t, c.Request("textDocument/formatting", "{}"), "-32601")
	testtree.Contains(t, c.Request("textDocument/hover", `{"position": "here"}`), "-32602")
	testtree.Equal(t, c.Request("textDocument/hover", `{"position": {"line": -1, "character": 99}}`), "null")

	outside := filepath.Join(t.TempDir(), "notes.hcl")
	c.Edit(outside, "a = ")
	testtree.Equal(t, c.At("hover", outside, "a")+c.At("definition", outside, "a")+c.At("codeAction", outside, "a"), "null[][]")

	for end := 0; end < len(head); end += 7 {
		c.Type(app, head[:end])
		testtree.Lacks(t, c.At("completion", app, head[:end])+c.At("hover", app, head[:end]), "bug in tglint")
	}
	c.Edit(app, "inputs = {")
	testtree.Equal(t, shown(c), "invalid-config "+app+":1")
}

// versions holds the texts that each file may take; "gone" deletes it.
var versions = map[string][]string{
	"vpc/main.tf": {testtree.VPC["vpc/main.tf"], `output "other" { value = 1 }`, `output "id" { value = null }`, "output {", "gone", ""},
	"vpc/terragrunt.hcl": {
		"", "gone", `dependencies { paths = ["../b"] }`, "exclude {\n if = true\n actions = [\"all\"]\n}", `include "a" { path = "../a/terragrunt.hcl" }`,
	},
	"common.hcl": {
		"", "gone", "inputs = {", `inputs = { v = try(dependency.p.outputs.id, null) }`, `locals { n = read_terragrunt_config("../name.hcl").locals.n }`,
		`inputs = { v = try(dependency.p.outputs.other, null) } # tglint-ignore: unknown-output`,
	},
	"name.hcl": {`locals { n = 1 }`, `locals { m = 1 }`, "gone", `dependency "p" { config_path = "vpc" }`},
	"get.sh":   {"date", "terragrunt output --working-dir ../vpc", "gone"},
	"a/terragrunt.hcl": {
		"include \"c\" { path = \"../common.hcl\" }\ndependency \"p\" { config_path = \"../vpc\" }", "", "dependency \"",
		"dependency \"p\" { config_path = \"../vpc\" }\ninputs = { v = dependency.p.outputs.id }", `dependency "p" { config_path = "../vpc/terragrunt.hcl" }`,
	},
	"b/terragrunt.hcl": {
		"include \"c\" { path = \"../common.hcl\" }\ndependency \"p\" { config_path = \"../a\" }", "gone",
		"dependencies { paths = [\"../a\"] }\ninputs = { v = run_cmd(\"../get.sh\") }",
	},
	"a/main.tf":                 {`output "id" { value = 1 }`, `variable "v" { type = list(string) }`, "gone"},
	"live/terragrunt.stack.hcl": {"gone", "gone", "unit \"a\" {\n source = \"../a\"\n path = \"a\"\n}"},
	".tglint.hcl":               {"gone", "gone", `rule "unused-dependency" {}`},
}

func TestServerAgreesWithAFreshRun(t *testing.T) {
	paths, withFindings := slices.Sorted(maps.Keys(versions)), 0
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 0))
		disk, buffers := testtree.Files{"anchor/terragrunt.hcl": ""}, testtree.Files{}
		for path, texts := range versions {
			if texts[0] != "gone" {
				disk[path] = texts[0]
			}
		}
		dir := testtree.New(t, disk)
		c := lsptest.Start(t, dir)
		for step := range 40 {
			path := paths[random.IntN(len(paths))]
			switch text := versions[path][random.IntN(len(versions[path]))]; {
			case text == "gone":
				c.Close(path)
				delete(disk, path)
				delete(buffers, path)
				testtree.Must(t, os.RemoveAll(filepath.Join(dir, path)))
				c.Notify("workspace/didChangeWatchedFiles", "{}")
			case random.IntN(5) == 0 || path == ".tglint.hcl":
				disk[path] = text
				testtree.Write(t, dir, testtree.Files{path: disk[path]})
				c.Notify("workspace/didChangeWatchedFiles", "{}")
			default:
				buffers[path] = text
				c.Type(path, text)
			}
			if random.IntN(3) == 0 {
				continue // The next edit cancels this one's work.
			}
			c.Edit("anchor/terragrunt.hcl", "")
			for path, diagnostics := range c.Diagnostics {
				c.Diagnostics[path] = slices.DeleteFunc(diagnostics, func(d lsptest.Diagnostic) bool { return strings.Contains(d.Message, "repeated from") })
			}
			var want []string
			for line := range strings.Lines(testtree.Findings(testtree.Lint(t, testtree.New(t, disk, buffers), lint.Options{}))) {
				_, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
				want, withFindings = append(want, rest), withFindings+1
			}
			if slices.Sort(want); shown(c) != strings.Join(want, "\n") {
				t.Fatalf("seed %d, step %d, after %s:\n%s\nwant:\n%s", seed, step, path, shown(c), strings.Join(want, "\n"))
			}
		}
	}
	testtree.Equal(t, withFindings > 300, true)
}
