package tfeval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
	"tglint/internal/tfeval"
)

// planPrelude declares what the rows refer to. Each resource is new.
const planPrelude = `
variable "yes" { default = true }
variable "no" { default = false }
variable "secret" {
  default   = ["p"]
  sensitive = true
}
variable "n_secret" {
  default   = 1
  sensitive = true
}
resource "terraform_data" "a" { input = "x" }
resource "terraform_data" "b" { triggers_replace = "set" }
resource "terraform_data" "m" {
  for_each = toset(["p", "q"])
  input    = each.key
}
resource "terraform_data" "n" { count = 2 }
resource "terraform_data" "off" { count = 0 }
resource "terraform_data" "lst" { input = ["p", "q"] }
resource "terraform_data" "obj" { input = { p = "1", q = "2" } }
resource "terraform_data" "rel" { input = terraform_data.a.id }
locals {
  U = terraform_data.a.id
  V = terraform_data.b.id
  O = terraform_data.a.output
  L = split(",", local.U)
}
`

// planCase is a module, and whether its first plan "plans", "fails" on an unknown, or is "refused" for another reason.
type planCase struct {
	name, verdict string
	files         testtree.Files
}

// planRows reads testdata/plan_rows.tsv, which was measured on OpenTofu 1.11.5 and Terraform 1.15.5. Each row has a verdict
// and an argument. With a type and a value too, the argument stands in a child module whose variable v is given that value.
func planRows(t *testing.T) (cases []planCase) {
	t.Helper()
	for line := range strings.Lines(testtree.Read(t, "testdata", "plan_rows.tsv")) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		resource := fmt.Sprintf("resource \"terraform_data\" \"it\" {\n%s\n}\n", cells[1])
		files := testtree.Files{"main.tf": resource}
		if len(cells) > 2 {
			files["main.tf"] = fmt.Sprintf("module \"c\" {\nsource = \"./c\"\nv = %s\n}\n", cells[3])
			files["c/main.tf"] = fmt.Sprintf("variable \"v\" {\ntype = %s\n}\n", strings.Replace(cells[2], ", nullable", "\nnullable", 1)) + resource
		}
		cases = append(cases, planCase{strings.Join(cells[1:], " "), cells[0], files})
	}
	return cases
}

// planModules reads a txtar file whose folders are named VERDICT-WHAT.
func planModules(t *testing.T, name string) (cases []planCase) {
	t.Helper()
	files, _ := testtree.Archive(testtree.Read(t, "testdata", name))
	for path, content := range files {
		folder, inner, _ := strings.Cut(path, "/")
		i := slices.IndexFunc(cases, func(c planCase) bool { return c.name == folder })
		if i < 0 {
			verdict, _, _ := strings.Cut(folder, "-")
			i, cases = len(cases), append(cases, planCase{folder, verdict, testtree.Files{}})
		}
		cases[i].files[inner] = content
	}
	return cases
}

func (c planCase) write(t *testing.T) string {
	t.Helper()
	return testtree.New(t, c.files, testtree.Files{"terragrunt.hcl": "", "prelude.tf": planPrelude})
}

func (c planCase) evaluate(t *testing.T) *tfeval.RootModule {
	t.Helper()
	_, result := testtree.Lint(t, c.write(t), lint.Options{})
	m := result.Units[0].Module
	if m.Incomplete != nil {
		t.Fatalf("the module cannot be read: %+v", m.Incomplete)
	}
	return m
}

func TestWhatIsKnownAtPlan(t *testing.T) {
	for _, c := range slices.Concat(planRows(t), planModules(t, "plan_modules.txtar"), planModules(t, "plan_providers.txtar")) {
		t.Run(c.name, func(t *testing.T) {
			got := "plans"
			if m := c.evaluate(t); len(m.Failures) > 0 {
				got = "refused"
			} else if len(m.TooEarly) > 0 {
				got = "fails"
			}
			testtree.Equal(t, got, c.verdict)
		})
	}
}

var tooEarlyKinds = map[tfeval.TooEarlyKind]string{
	tfeval.UnknownArgument: "argument", tfeval.UnwrittenFile: "file", tfeval.UnfilledFolder: "folder", tfeval.UncreatedObject: "object",
	tfeval.UnorderedNamespace: "namespace", tfeval.UnknownServer: "server", tfeval.UnwrittenProviderConfig: "config", tfeval.UninstalledKind: "kind",
}

// In too_early.txtar, a folder's name starts with the kind that must be found, or with "none". A file "targets" lists what to apply first.
func TestTooEarly(t *testing.T) {
	for _, c := range planModules(t, "too_early.txtar") {
		t.Run(c.name, func(t *testing.T) {
			var kinds, targets []string
			for _, found := range c.evaluate(t).TooEarly {
				kinds, targets = append(kinds, tooEarlyKinds[found.Kind]), append(targets, found.Targets()...)
			}
			testtree.Equal(t, strings.Join(kinds, " "), strings.TrimPrefix(c.verdict, "none"))
			if want, isGiven := c.files["targets"]; isGiven {
				testtree.Equal(t, strings.Join(targets, " "), strings.TrimSpace(want))
			}
		})
	}
}
