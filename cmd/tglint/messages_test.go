package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

// expectNoAbsolutePath fails if a format names the folder that the tree lies in, or the place of a revision.
func expectNoAbsolutePath(t *testing.T, dir string, formats ...string) {
	t.Helper()
	for _, format := range formats {
		got := run(dir, "--verbose --format "+format)
		for _, path := range []string{filepath.ToSlash(filepath.Dir(dir)), filepath.ToSlash(filepath.Clean(os.TempDir())) + "/Test", ".tglint-revisions"} {
			testtree.Equal(t, linesWith(got.stdout+got.stderr, path), "")
		}
	}
}

func TestNoMessageOfAFixtureHoldsAnAbsolutePath(t *testing.T) {
	for _, dir := range testtree.CaseDirs(t) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			expectNoAbsolutePath(t, testtree.New(t, testtree.Load(t, dir)), "text", "json")
		})
	}
}

func TestQuotedValuesHoldNoAbsolutePath(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Files{
		".git/HEAD":             "",
		"number/terragrunt.hcl": `locals { n = tonumber(get_terragrunt_dir()) }`,
		"key/terragrunt.hcl":    `locals { n = { a = 1 }[dirname(get_repo_root())] }`,
		"output/terragrunt.hcl": onVPC + `inputs = { v = dependency.vpc.outputs[get_terragrunt_dir()] }`,
		"remote/terragrunt.hcl": `terraform { source = "git::file://${get_repo_root()}/../m.git//x?ref=v1" }`,
		"above/terragrunt.hcl":  `locals { text = file("${get_repo_root()}/../x.txt") }`,
	})
	expectNoAbsolutePath(t, dir, "text", "short", "json", "github", "gitlab", "junit", "markdown")
	testtree.Contains(t, run(dir, "-v").stdout, `cannot convert "./number"`, `no attribute ".."`, `no output "./output"`, "../x.txt is outside")
}

func TestNoUnitOfAnotherEnvironmentIsSuggested(t *testing.T) {
	for producer, isSuggested := range map[string]bool{"prod/vpc": false, "blue/vpc": false, "shared/vpc": true, "dev/vpc": true} {
		dir := testtree.New(t, testtree.Files{
			"dev/app/terragrunt.hcl": `dependency "vpc" { config_path = "../../vpc" }`, "blue/app/terragrunt.hcl": "", producer + "/terragrunt.hcl": "",
		})
		got := run(dir, "").stdout
		testtree.Contains(t, got, "dependency-not-found")
		testtree.Equal(t, strings.Contains(got, "did you mean"), isSuggested)
	}
}

func TestAMarkFarAlongALineGetsItsOwnWindow(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Files{
		"app/main.tf":        `variable "v" { default = 1 }`,
		"app/terragrunt.hcl": onVPC + `inputs = { other = ["` + strings.Repeat("x", 120) + `", dependency.vpc.outputs.id] }`,
	})
	testtree.Contains(t, run(dir, "").stdout, "^^^^^ ignored", `x", dependency.vpc.outputs.id] }`+"\n  | "+strings.Repeat(" ", 40)+strings.Repeat("-", 25)+" ")
}

func TestAFileThatDoesNotParseIsNamedWithItsReader(t *testing.T) {
	dir := testtree.New(t, testtree.Files{
		"a/terragrunt.hcl": `inputs = jsondecode(read_tfvars_file("x.tfvars"))`, "a/x.tfvars": "a = 1\nb =\n",
		"b/terragrunt.hcl": `inputs = { v = templatefile("x.sh", {}) }`, "b/x.sh": "echo\necho ${f('x')}\n",
		"c/terragrunt.hcl": `inputs = { v = templatefile("x.sh", {}) }`, "c/x.sh": "echo ${HOME}\n",
	})
	testtree.Contains(t, run(dir, "-f short").stdout, "read_tfvars_file() fails on a/x.tfvars:2: ", "templatefile() fails on b/x.sh:2: ", `c/x.sh needs a variable named "HOME"`)
}

func TestAMissingAttributeNamesItsFile(t *testing.T) {
	const head = `include "root" {
  path   = "../root.hcl"
  expose = true
}
locals {
  env  = read_terragrunt_config("../env.hcl")
  vars = local.env.locals
  text = file("../data.yaml")
}
`
	for expression, message := range map[string]string{
		`include.root.locals.regoin`:                          `root.hcl has no local named "regoin"; did you mean "region"?`,
		`include.root.locals.tags.x`:                          `this value, from root.hcl, has no attribute "x"`,
		`include.root.locals.data.x`:                          `data.yaml has no key "x"`,
		`read_terragrunt_config("../env.hcl").locals.x`:       `env.hcl has no local named "x"`,
		`local.vars["x"]`:                                     `env.hcl has no local named "x"`,
		`lookup(local.vars, "x")`:                             `env.hcl has no local named "x"`,
		`local.env.inputs.x`:                                  `env.hcl has no input named "x"`,
		`local.env.name`:                                      `the config env.hcl has no attribute "name"`,
		`yamldecode(local.text).db.x`:                         `this value, from data.yaml, has no attribute "x"`,
		`[for zone in yamldecode(local.text).zones : zone.x]`: `this value, from data.yaml, has no attribute "x"`,
		`jsondecode(file("../data.json")).x`:                  `data.json has no key "x"`,
		`jsondecode(read_tfvars_file("../a.tfvars")).x`:       `a.tfvars has no key "x"`,
		`merge(include.root.locals, local.vars).x`:            `this value, merged from root.hcl and env.hcl, has no attribute "x"`,
		`merge(include.root.locals, local.vars).tags.x`:       `this value, from root.hcl, has no attribute "x"`,
		`{ (local.vars.name) = 1 }.x`:                         `: this value has no attribute "x"`,
		`local.vars[get_env("UNSET", "x")]`:                   `app/terragrunt.hcl:10 fails in this environment, and may work in another; it asks env.hcl for`,
	} {
		dir := testtree.New(t, testtree.Files{
			"root.hcl":  "locals {\n  region = 1\n  tags = { a = 1 }\n  data = yamldecode(file(\"data.yaml\"))\n}",
			"env.hcl":   "locals { name = \"dev\" }\ninputs = { a = 1 }",
			"data.yaml": "db: {port: 1}\nzones: [{id: 1}]", "data.json": "{}", "a.tfvars": "a = 1",
			"app/terragrunt.hcl": head + "inputs = { v = " + expression + " }",
		})
		testtree.Contains(t, run(dir, "-v").stdout, message)
	}
}

func TestADecodingErrorGivesItsFileAndLine(t *testing.T) {
	for _, c := range []struct{ format, text, message string }{
		{"yaml", "a: x: y\n", "1: mapping values"},
		{"yaml", "# about\nc: x: y\nd: 3\n", "2: mapping values"},
		{"yaml", "a: 1\r\nb:\r\n  - x\r\n c: 3\r\n", "4: did not find expected key"},
		{"yaml", "a: 1\nb: 2\nc: [1, 2\nd: 3\n", "3: did not find expected ','"},
		{"yaml", "a: 1\nb: \"open\n" + strings.Repeat("c: 3\n", 9), "2: found unexpected end"},
		{"yaml", "a: 1\nb:\n\tc: 1\n", "3: found character"},
		{"yaml", "a: 1\nb: 2\nc: *x\n", "3: reference to undefined anchor\n"},
		{"yaml", "a: 1\npw: !hunter2 x\n", "2: unsupported tag\n"},
		{"yaml", "a: 1\nb\nc: 2\n", "2: could not find expected ':'"},
		{"json", "{\n \"a\": 1,\n \"b\" 2\n}\n", "3: invalid character '2'"},
		{"json", "{\n \"a\": 1\n", "2: unexpected end"},
		{"json", "", "1: unexpected end"},
		{"json", "\ufeff{}", "1: the text starts with a byte order mark"},
		{"csv", "a,b\n1,2\n3\n", "3: wrong number of fields"},
		{"csv", "a,b\"\n", "1: bare"},
	} {
		dir := testtree.New(t, testtree.Files{
			"data/x": c.text, "app/terragrunt.hcl": "locals { text = file(\"../data/x\") }\ninputs = { v = " + c.format + "decode(local.text) }",
		})
		testtree.Contains(t, run(dir, "-f short").stdout, c.format+"decode() fails on data/x:"+c.message)
	}
}
