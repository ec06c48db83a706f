package tfeval_test

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/testtree"
	"tglint/internal/tfeval"
)

func describeFailures(m *tfeval.RootModule) string {
	var lines []string
	for _, f := range m.Failures {
		cause := fmt.Sprintf("inputs %v, defaults %v", f.Inputs, f.Defaults)
		switch {
		case f.ForAnyInputs:
			cause = "any inputs"
		case f.InputsPickInstances:
			cause = "instances of " + cause
		}
		lines = append(lines, f.Block+": "+cause)
	}
	return strings.Join(lines, "\n")
}

func TestFailuresNameTheirCause(t *testing.T) {
	const variables = `
variable "cidr" { type = string }
variable "on" { type = bool }
variable "zones" { default = [] }
`
	const child = "variable \"n\" {\n type = number\n validation {\n condition = var.n > 0\n error_message = \"Too few.\"\n }\n}"
	for _, c := range []struct{ name, code, want string }{
		{"an input", `output "o" { value = cidrsubnet(var.cidr, 8, 1) }`, "output.o: inputs [cidr], defaults []"},
		{"a default", `locals { first = var.zones[0] }`, "local.first: inputs [], defaults [zones]"},
		{"the code alone", `resource "r" "a" { for_each = ["p"] }`, "r.a: any inputs"},
		{"the code, in a block with no instance", "resource \"r\" \"a\" {\n count = 0\n size = 1 + \"one\"\n}", "r.a: any inputs"},
		{"an instance that an input leaves out", "resource \"r\" \"a\" { count = var.on ? 1 : 0 }\noutput \"o\" { value = r.a[0].id }", "output.o: instances of inputs [on], defaults []"},
		{"a child's validation", "module \"m\" {\n source = \"./child\"\n n = var.on ? 1 : 0\n}", "variable.n: inputs [on], defaults []"},
		{"only the first of a chain", "locals {\n a = var.zones[0]\n b = local.a.name\n}", "local.a: inputs [], defaults [zones]"},
		{"a number before &&", "resource \"r\" \"a\" { count = length(var.zones) && false > 0 ? 1 : 0 }", "r.a: any inputs\nr.a: any inputs"},
		{"a name that the template of a template_file lacks", "data \"template_file\" \"t\" {\n template = \"$${a}$${b}\"\n vars = { a = 1 }\n}", "data.template_file.t: any inputs"},
		{"not under try", `output "o" { value = try(var.zones[0], null) }`, ""},
		{"not in the branch that is not taken", `output "o" { value = var.on ? var.zones[0] : "" }`, ""},
		{"not in a block that may have no instance", "data \"d\" \"a\" {}\nresource \"r\" \"a\" {\n count = data.d.a.n\n zone = var.zones[0]\n}", ""},
		{"not in a dynamic block that has none", "resource \"r\" \"a\" {\n dynamic \"b\" {\n for_each = var.zones\n content { n = b.nope }\n }\n}", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, _ := evaluate(t, mainWithChild(variables+c.code, child), `{ cidr = "10.0.0.0", on = false }`)
			testtree.Equal(t, describeFailures(m), c.want)
		})
	}
}

func TestAMissingFileIsNoFailureIfTheModuleMayWriteIt(t *testing.T) {
	const read = `output "o" { value = file("${path.module}/key.pem") }`
	m, _ := evaluate(t, testtree.Files{"unit/main.tf": read}, `{}`)
	testtree.Equal(t, len(m.Failures), 1)
	testtree.Equal(t, m.Failures[0].Kind, tfeval.FileNotThere)
	m, _ = evaluate(t, testtree.Files{"unit/main.tf": read + "\n" + `resource "local_file" "f" { filename = "key.pem" }`}, `{}`)
	testtree.Equal(t, len(m.Failures), 0)
}

func TestAFailureQuotesNoSensitiveValue(t *testing.T) {
	const code = "variable \"v\" { sensitive = true }\nlocals { n = tonumber(var.v) }"
	m, _ := evaluate(t, testtree.Files{"unit/main.tf": code}, `{ v = "hunter2" }`)
	testtree.Equal(t, len(m.Failures), 1)
	testtree.Lacks(t, m.Failures[0].Message, "hunter2")
}
