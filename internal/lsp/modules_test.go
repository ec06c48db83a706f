package lsp_test

import (
	"strings"
	"testing"

	"tglint/internal/lsptest"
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
		"c/terragrunt.hcl": sized(`{ size = ["large"] }`),
		"d/terragrunt.hcl": "dependency \"a\" { config_path = \"../a\" }\ninputs = { a = dependency.a.outputs.typo }",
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
