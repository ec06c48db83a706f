package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/lsptest"
	"tglint/internal/report"
	"tglint/internal/testtree"
)

const (
	sizedModule = "modules/app/main.tf"
	calledDisk  = "modules/app/disk/main.tf"
)

func sized(inputs string) string {
	return "terraform {\n  source = \"../modules//app\"\n}\ninputs = " + inputs + "\n"
}

var sizedUnits = testtree.Files{
	sizedModule: `variable "size" {
  type    = number
  default = 1
}
variable "db_password" { default = "hunter2-hunter2" }
module "disk" {
  source = "./disk"
  gb     = var.size * 10
}
`,
	calledDisk:         "variable \"gb\" {}\n",
	"a/terragrunt.hcl": sized("{}"), "b/terragrunt.hcl": sized("{ size = 5 }"), "c/terragrunt.hcl": sized("{ size = 5 }"),
}

func TestHoverShowsAVariableInEachUnit(t *testing.T) {
	c := lsptest.Start(t, testtree.New(t, sizedUnits))
	c.Edit(sizedModule, sizedUnits[sizedModule])
	c.Edit(calledDisk, sizedUnits[calledDisk])
	for _, after := range []string{`"si`, "var.si"} {
		testtree.Contains(t, c.At("hover", sizedModule, after), `= 1\n    in a\n= 5\n    in b, c"`)
	}
	testtree.Contains(t, c.At("hover", calledDisk, `"g`), `= 10\n    in a (module.disk)\n= 50\n    in b (module.disk), c (module.disk)"`)
	testtree.Contains(t, c.At("hover", sizedModule, `"db_`), `= (sensitive)\n    in a, b, c`)
	testtree.Equal(t, c.At("hover", sizedModule, "sour"), "null")
}

func TestAnOpenModuleShowsWhatFailsUnderEachUnitsInputs(t *testing.T) {
	c := lsptest.Start(t, testtree.New(t, sizedUnits, testtree.Files{
		"c/terragrunt.hcl":       sized(`{ size = ["large"] }`),
		"modules/app/outputs.tf": `output "id" { value = 1 }`,
		"d/terragrunt.hcl":       "dependency \"a\" { config_path = \"../a\" }\ninputs = { a = dependency.a.outputs.typo }",
	}))
	c.Edit(sizedModule, sizedUnits[sizedModule])
	const inConfigs = "input-type-mismatch c/terragrunt.hcl:4\nunknown-output d/terragrunt.hcl:2"
	testtree.Equal(t, shown(c), strings.Replace(inConfigs, "\n", "\ninput-type-mismatch "+sizedModule+":1\n", 1))
	testtree.Contains(t, c.Diagnostics[sizedModule][0].Message, "affects c")
	c.Close(sizedModule)
	c.Edit("a/terragrunt.hcl", sized("{}"))
	testtree.Equal(t, shown(c), inConfigs)
}

func TestHoverTellsAMockFromTheRealOutput(t *testing.T) {
	c, _ := start(t)
	c.Edit(app, `dependency "vpc" {
  config_path  = "../vpc"
  skip_outputs = true
  mock_outputs = { id = "fake" }
}
inputs = { a = dependency.vpc.outputs.id }
`)
	hover := c.At("hover", app, "outputs.i")
	testtree.Contains(t, hover, "mock_outputs ("+app+":4)")
	testtree.Lacks(t, hover, "an output of")
}

func TestAModuleOfManyUnitsGetsItsFindingsBeforeTheyAreAllEvaluated(t *testing.T) {
	const module = `variable "zones" { type = list(string) }
output "first" { value = terraform_data.zone[0].id }
resource "terraform_data" "zone" { count = length(var.zones) }
`
	files := testtree.Files{sizedModule: module, "reader/terragrunt.hcl": "dependency \"u\" { config_path = \"../u05\" }\ninputs = { a = dependency.u.outputs.first }"}
	for i := range 30 {
		files[fmt.Sprintf("u%02d/terragrunt.hcl", i)] = sized(`{ zones = ["a", "b"] }`)
	}
	files["u20/terragrunt.hcl"] = sized(`{ zones = ["a"] }`)
	c := startIn(t, testtree.New(t, files), ".")
	rounds := func(text string) (early, full string) {
		c.Edit(sizedModule, text)
		early = shown(c)
		c.FinishRound()
		return early, shown(c)
	}
	rounds(module)
	const typo = "undeclared-reference " + sizedModule + ":1"
	early, full := rounds("locals { a = var.typo }\n" + strings.Replace(module, "first", "renamed", 1))
	testtree.Equal(t, early, typo)
	testtree.Equal(t, full, typo+"\nunknown-output reader/terragrunt.hcl:2")
	rounds(module)

	// What fails in one unit alone is found by the full round, and then moves with each edit at once.
	failing := strings.Replace(module, "[0]", "[1]", 1)
	early, full = rounds(failing)
	testtree.Equal(t, early, "")
	testtree.Contains(t, full, sizedModule+":2")
	early, full = rounds("\n" + failing)
	testtree.Contains(t, early, sizedModule+":3")
	testtree.Equal(t, early, full)

	// A comment that only that unit needs is never called unused.
	for _, above := range []string{"", "\n"} {
		early, full = rounds(above + strings.Replace(failing, "output", "# tglint-ignore: module-expression-fails -- known\noutput", 1))
		testtree.Equal(t, early+full, "")
	}
}

func TestBesideTerraformLSNothingIsSaidTwice(t *testing.T) {
	dir := testtree.New(t, sizedUnits)
	alone, beside := lsptest.Start(t, dir), lsptest.Connect(t, dir, nil)
	beside.Initialize(`"initializationOptions": {"besideTerraformLS": true}`)
	for mistake, wantBeside := range map[string]int{
		`locals {`: 0, `locals { a = var.typo }`: 0, `locals { a = local.typo }`: 0, `output "a" "b" { value = 1 }`: 0, `output "a" {}`: 0,
		`varaible "a" {}`: 0, `terraform { typo = 1 }`: 0, "terraform {\n  typo {}\n}": 0,
		`locals { a = module.disk.typo }`: 1, `locals { a = aws_vpc.typo.id }`: 1, `locals { a = ["a"][1] }`: 1, `variable "size" { default = 2 }`: 1,
	} {
		for c, want := range map[*lsptest.Client]int{alone: 1, beside: wantBeside} {
			if c.Edit(sizedModule, sizedUnits[sizedModule]+mistake+"\n"); len(c.Diagnostics[sizedModule]) != want {
				t.Errorf("%s: want %d, got %q", mistake, want, shown(c))
			}
		}
	}
}

func TestHoverTracesAnInputAndMarksAnIgnoredOne(t *testing.T) {
	config := "include \"root\" { path = \"../root.hcl\" }\nlocals { env = read_terragrunt_config(\"../env.hcl\") }\n" + sized("{ size = local.env.locals.size, colour = { hue = 1 } }")
	c := lsptest.Start(t, testtree.New(t, sizedUnits, testtree.Files{"root.hcl": "inputs = { size = 2 }", "env.hcl": "locals {\n  size = 7\n}"}))
	c.Edit("a/terragrunt.hcl", config)
	hover := c.At("hover", "a/terragrunt.hcl", "{ si")
	testtree.Contains(t, hover, "env.hcl:2", "root.hcl:1")
	testtree.Lacks(t, hover, report.IgnoredRemark)
	testtree.Contains(t, c.At("hover", "a/terragrunt.hcl", "hu"), "input colour.hue in a", report.IgnoredRemark)
	testtree.Contains(t, c.At("hover", "a/terragrunt.hcl", "locals.si"), `local.env.locals.size in a\nfirst apply:  7`, "env.hcl:2")

	c.Edit("a/terraform.tfvars", "size = 9\n")
	testtree.Contains(t, c.At("hover", "a/terragrunt.hcl", "{ si"), `second apply: 9`, "a/terraform.tfvars:1", "overrides")
}

func TestHoverOnAPartOfAValueMasksSecrets(t *testing.T) {
	const config = `locals {
  db     = { password = "hunter2-hunter2" }
  secret = { inner = "hunter2-hunter2" }
}
inputs = { a = local.db.password, db_password = { part = "hunter2-hunter2" }, c = { api_token = "hunter2-hunter2" }, d = local.secret.inner }
`
	c, _ := start(t)
	c.Edit(app, config)
	for _, after := range []string{"db.pass", "{ par", "{ api", "secret.in"} {
		hover := c.At("hover", app, after)
		testtree.Contains(t, hover, "(sensitive)")
		testtree.Lacks(t, hover, "hunter2")
	}
}
