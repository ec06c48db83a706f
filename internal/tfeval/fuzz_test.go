package tfeval_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"tglint/internal/limit"
	"tglint/internal/testtree"
	"tglint/internal/tfeval"
)

// fuzzedFiles are where the second text may go: in a called module, or beside the first.
var fuzzedFiles = []string{"child/main.tf", "override.tf", "more.tf.json", "main.tofu", "terraform.tfvars", "template.tpl"}

// FuzzModule reads and evaluates any text as a module. That must not panic, must end within its steps, must keep a
// secret out of its messages, and must give the same twice, and the same if its safe blocks are skipped.
func FuzzModule(f *testing.F) {
	const calls = `variable "n" { type = number }
variable "secret" { sensitive = true }
locals { text = templatefile("template.tpl", { n = var.n }) }
module "m" {
  source   = "./child"
  for_each = toset(["a", "b"])
  n        = var.n
}
resource "terraform_data" "a" {
  count = var.n
  input = [module.m["a"].id, upper(var.secret)]
  dynamic "d" {
    for_each = range(count.index)
    content { v = d.value }
  }
}
moved {
  from = terraform_data.b["x"]
  to   = terraform_data.a[0]
}
output "o" { value = terraform_data.a[*].id }
`
	for i, second := range []string{
		"variable \"n\" {}\nresource \"r\" \"c\" { count = var.n }\noutput \"id\" { value = r.c[0].id }",
		`resource "terraform_data" "a" { count = 1 }`,
		`{"resource": {"r": {"j": {"count": "${var.n}", "lifecycle": {"ignore_changes": ["a"]}}}}, "variable": {"v": {"type": "list(string)"}}}`,
		"resource \"r\" \"a\" {\n lifecycle { enabled = false }\n}\nimport {\n to = r.a\n id = \"x\"\n}\nremoved { from = r.b }",
		"n = 3",
		"%{ for i in range(n) }${i}%{ endfor }",
	} {
		f.Add(calls, second, uint8(i))
	}
	for _, code := range codeOfFixtures(f) {
		f.Add(code, "", uint8(0))
	}
	f.Fuzz(func(t *testing.T, main, second string, place uint8) {
		const secret = "hunter2"
		files := testtree.Files{"unit/main.tf": main, "unit/" + fuzzedFiles[int(place)%len(fuzzedFiles)]: second}
		inputs := fmt.Sprintf(`{ n = 2, secret = sensitive(%q) }`, secret)
		m, plan := evaluate(t, files, inputs)
		// There are two budgets, in each of three evaluations. The last piece of work on a value may pass one.
		if plan.Steps > 3*(limit.Steps+limit.DataSteps+2*limit.ValueNodes) {
			t.Errorf("the module takes %d steps", plan.Steps)
		}
		for _, failure := range m.Failures {
			if !strings.Contains(main+second, secret) && !strings.Contains(main+second, "nonsensitive") {
				testtree.Lacks(t, failure.Message, secret)
			}
		}
		again, planAgain := evaluate(t, files, inputs)
		testtree.Equal(t, summarize(t, again, planAgain), summarize(t, m, plan))
		compareWithoutSafeBlocks(t, testtree.Files{"module/main.tf": main, "module/padding.tf": padding}, `{ n = 2, secret = "text" }`)
	})
}

func compareWithoutSafeBlocks(t *testing.T, files testtree.Files, inputs string) {
	t.Helper()
	request := requestWithSource(t, testtree.New(t, files), inputs)
	whole, plan := tfeval.Evaluate(request)
	request.NeedsPlan = false
	if m, _ := tfeval.Evaluate(request); len(plan.Limits) == 0 {
		testtree.Equal(t, describeResult(m), describeResult(whole))
	}
}

// codeOfFixtures returns the modules of the fixtures that start a line with a word which no earlier one does.
func codeOfFixtures(f *testing.F) (seeds []string) {
	f.Helper()
	fixtures := os.DirFS(testtree.Project("fixtures", "cases"))
	paths, err := fs.Glob(fixtures, "*/*/*/main.tf")
	testtree.Must(f, err)
	seen := map[string]bool{}
	for _, name := range paths {
		code, isNew := testtree.Read(f, testtree.Project("fixtures", "cases", name)), false
		for line := range strings.Lines(code) {
			if words := strings.Fields(line); len(words) > 0 && !seen[words[0]] {
				seen[words[0]], isNew = true, true
			}
		}
		if isNew {
			seeds = append(seeds, code)
		}
	}
	return seeds
}

// summarize writes what does not depend on where the tree lies.
func summarize(t *testing.T, m *tfeval.RootModule, plan *tfeval.Plan) string {
	t.Helper()
	var text strings.Builder
	for _, instance := range plan.Resources {
		if arguments := instance.Arguments.Bounded().JSON(); !json.Valid(arguments) {
			t.Errorf("%s is shown as %s", instance.Address, arguments)
		}
		fmt.Fprintln(&text, instance.Address.Resource)
	}
	for _, failure := range m.Failures {
		fmt.Fprintln(&text, "fails:", failure.Block, failure.Span.Start)
	}
	for _, e := range m.Errors {
		fmt.Fprintln(&text, "invalid:", e.Kind, e.Span.Start)
	}
	fmt.Fprintln(&text, m.OutputNames(), len(plan.Unexpanded), len(m.TooEarly))
	return text.String()
}
