package tfeval_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/datafile"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/testtree"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/parser"
)

// evaluate runs the module in the folder "unit" with inputs, which are written as an HCL object.
func evaluate(t *testing.T, files testtree.Files, inputs string) (*tfeval.RootModule, *tfeval.Plan) {
	t.Helper()
	return tfeval.Evaluate(requestIn(t, testtree.New(t, files), inputs))
}

func requestIn(t *testing.T, dir, inputs string) tfeval.Request {
	t.Helper()
	reader := source.New(source.Disk{}, source.Root{Dir: dir, IsRepository: true}, nil).NewReader()
	body, fault := parser.Parse("inputs.hcl", []byte("inputs = "+inputs))
	if fault != nil {
		t.Fatal(fault)
	}
	shared := &eval.Shared{}
	return tfeval.Request{
		NeedsPlan: true,
		Copy:      tfconfig.WorkingCopy{UnitDir: filepath.Join(dir, "unit")},
		Inputs:    tfconfig.Constant(eval.New(shared), body.Attribute("inputs").Expr),
		Loader:    tfconfig.Loader{FS: reader, Cache: &tfconfig.Cache{}}, Locator: modsource.Locator{Files: reader},
		DataFiles: datafile.Reader{FS: reader, Cache: &datafile.Cache{}, ShowPath: func(path string, _ eval.Value) string { return path }},
		Cache:     &tfeval.Cache{}, Shared: shared,
	}
}

// mainWithChild is a unit whose module may call ./child.
func mainWithChild(main, child string) testtree.Files {
	return testtree.Files{"unit/main.tf": main, "unit/child/main.tf": child}
}

func TestInstancesHaveTheAddressesOfAPlan(t *testing.T) {
	const child = "variable \"n\" { default = 1 }\nresource \"r\" \"c\" { count = var.n }"
	for _, c := range []struct{ name, code, want string }{
		{"plain", `resource "r" "a" {}`, `r.a`},
		{"count from an input", `resource "r" "a" { count = var.n }`, `r.a[0] r.a[1]`},
		{"count of none", `resource "r" "a" { count = 0 }`, ``},
		{"keys with quotes", `resource "r" "a" { for_each = toset(["p", "q\"r"]) }`, `r.a["p"] r.a["q\"r"]`},
		{"keys of another resource", "resource \"r\" \"a\" { for_each = { p = 1 } }\nresource \"r\" \"b\" { for_each = r.a }", `r.a["p"] r.b["p"]`},
		{"disabled", "resource \"r\" \"a\" {\n lifecycle { enabled = var.n > 2 }\n}", ``},
		{"data source", `data "d" "a" {}`, `data.d.a`},
		{"repeated call", "module \"m\" {\n source = \"./child\"\n for_each = { p = 1, q = 2 }\n n = each.value\n}", `module.m["p"].r.c[0] module.m["q"].r.c[0] module.m["q"].r.c[1]`},
		{"count from a provider", "data \"d\" \"a\" {}\nresource \"r\" \"a\" { count = data.d.a.n }", `data.d.a unexpanded:r.a`},
		{"call that is not fetched", `module "m" { source = "example.test/a/b/c" }`, `unexpanded:module.m`},
		{"past the limit", "resource \"r\" \"a\" { count = 10001 }\nresource \"r\" \"b\" {}", `r.b unexpanded:r.a`},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, plan := evaluate(t, mainWithChild("variable \"n\" { type = number }\n"+c.code, child), `{ n = 2 }`)
			var got []string
			for _, instance := range plan.Resources {
				got = append(got, instance.Address.String())
			}
			for _, address := range plan.Unexpanded {
				got = append(got, "unexpanded:"+address.String())
			}
			slices.Sort(got)
			testtree.Equal(t, strings.Join(got, " "), c.want)
		})
	}
}

func outputOf(t *testing.T, m *tfeval.RootModule, name string) string {
	t.Helper()
	output, isThere := m.Output(name)
	if !isThere {
		t.Fatalf("no output %s", name)
	}
	return string(output.Value.JSON())
}

func TestTheStrongestAssignmentWins(t *testing.T) {
	files := testtree.Files{"unit/main.tf": "variable \"v\" { default = \"default\" }\noutput \"v\" { value = var.v }"}
	m, _ := evaluate(t, files, `{}`)
	testtree.Equal(t, outputOf(t, m, "v"), `"default"`)
	for _, name := range []string{"input", "terraform.tfvars", "a.auto.tfvars", "b.auto.tfvars"} {
		if name != "input" {
			files["unit/"+name] = fmt.Sprintf("v = %q", name)
		}
		m, _ = evaluate(t, files, `{ v = "input" }`)
		testtree.Equal(t, outputOf(t, m, "v"), fmt.Sprintf("%q", name))
	}
}

func TestArgumentsHoldNestedAndDynamicBlocks(t *testing.T) {
	_, plan := evaluate(t, testtree.Files{"unit/main.tf": `
resource "r" "a" {
  count = 1
  name  = "n${count.index}"
  rule { port = 22 }
  dynamic "rule" {
    for_each = [80, 443]
    iterator = p
    content { port = p.value }
  }
}`}, `{}`)
	testtree.Equal(t, string(plan.Resources[0].Arguments.JSON()), `{"name":"n0","rule":[{"port":22},{"port":80},{"port":443}]}`)
}

func TestTwoCallsMayTakeEachOthersOutputs(t *testing.T) {
	const child = "variable \"in\" {}\nvariable \"own\" {}\noutput \"own\" { value = var.own }\noutput \"in\" { value = var.in }"
	m, _ := evaluate(t, mainWithChild(`
module "a" {
  source = "./child"
  own    = "a"
  in     = module.b.own
}
module "b" {
  source = "./child"
  own    = "b"
  in     = module.a.own
}
output "both" { value = [module.a.in, module.b.in] }`, child), `{}`)
	testtree.Equal(t, outputOf(t, m, "both"), `["b","a"]`)
}

func TestOverrideFilesChangeOnlyWhatTheySet(t *testing.T) {
	_, plan := evaluate(t, testtree.Files{
		"unit/main.tf":       "resource \"r\" \"a\" {\n size = 1\n name = \"main\"\n}",
		"unit/a_override.tf": `resource "r" "a" { size = 2 }`,
	}, `{}`)
	testtree.Equal(t, string(plan.Resources[0].Arguments.JSON()), `{"name":"main","size":2}`)
}
