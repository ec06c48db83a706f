package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// The module is large enough for its units to share results, and each unit's mistakes depend on its own inputs.
const sharedModule = `
variable "name" { type = string }
variable "zones" { type = list(string) }
variable "wants_ids" { default = false }
locals {
  first = var.zones[0]
  tags  = { Name = var.name }
  ids   = var.wants_ids ? aws_subnet.a[*].id : var.zones
}
resource "aws_subnet" "a" {
  count = length(var.zones)
  zone  = var.zones[count.index]
  tags  = local.tags
}
resource "aws_route" "r" { for_each = toset(local.ids) }
module "child" {
  source = "./child"
  name   = one(slice(aws_subnet.a[*].tags, 0, min(1, length(var.zones))))
}
output "zones" { value = aws_subnet.a[*].zone }
output "name" { value = module.child.name }
`

func TestAUnitGetsTheSameAloneAsAmongOthersOfItsModule(t *testing.T) {
	module := testtree.Files{
		"module/main.tf":       sharedModule,
		"module/child/main.tf": "variable \"name\" { type = map(string) }\noutput \"name\" { value = try(upper(var.name.Name), null) }",
	}
	units := testtree.Files{}
	for _, name := range []string{"a", "b"} {
		for i, zones := range []string{`[]`, `["x"]`, `["x", "y"]`} {
			for _, wantsIDs := range []bool{false, true} {
				units[fmt.Sprintf("%s-%d-%t/terragrunt.hcl", name, i, wantsIDs)] = fmt.Sprintf(
					"terraform { source = \"../module\" }\ninputs = { name = %q, zones = %s, wants_ids = %t }", name, zones, wantsIDs)
			}
		}
	}
	together, distinct := describeUnits(t, testtree.New(t, module, units)), map[string]bool{}
	for path, config := range units {
		name, _, _ := strings.Cut(path, "/")
		testtree.Equal(t, together[name], describeUnits(t, testtree.New(t, module, testtree.Files{path: config}))[name])
		distinct[together[name]] = true
	}
	testtree.Contains(t, together["b-2-true"], "unknown-at-plan")
	testtree.Equal(t, len(distinct), 9)
}

// describeUnits gives each unit's outputs and findings.
func describeUnits(t *testing.T, dir string) map[string]string {
	t.Helper()
	_, result := testtree.Lint(t, dir, lint.Options{})
	described := map[string]string{}
	for _, u := range result.Units {
		described[u.Name] = u.Module.StoredOutputs().Raw().GoString()
		for _, f := range result.Findings {
			for _, unit := range f.Units {
				if unit == u.Dir {
					described[u.Name] += fmt.Sprintln(f.Rule, f.Message, len(f.Related) > 0)
				}
			}
		}
	}
	return described
}
