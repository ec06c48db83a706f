package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tglint/internal/eval"
	"tglint/internal/lint"
	"tglint/internal/report"
	"tglint/internal/simulate"
	"tglint/internal/testtree"
)

const tracedTree = `# root.hcl
locals {
  env  = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals
  yaml = yamldecode(file("${get_parent_terragrunt_dir()}/data.yaml"))
  json = jsondecode(file("${get_parent_terragrunt_dir()}/data.json"))
  vars = jsondecode(read_tfvars_file("${get_parent_terragrunt_dir()}/all.tfvars"))
}
inputs = merge(
  { region = "us", tags = { owner = "nobody", cost = "a" }, zones = ["x"] },
  local.env,
  local.yaml.app,
  local.json,
  local.vars,
)
# env.hcl
locals {
  region = "eu"
  tags = {
    owner = "platform"
  }
}
# data.yaml
base: &base
  cpu: 2
app:
  <<: *base
  subnets:
    - a
    - b
  script: |
    one
    two
  last: 1
# data.json
{
	"limits": {
		"low": 1,
		"high": 2
	}
}
# all.tfvars
first  = 1
second = 2
# deep/terragrunt.hcl
include "root" {
  path           = find_in_parent_folders("root.hcl")
  merge_strategy = "deep"
}
inputs = {
  tags  = { team = "a" }
  zones = ["y"]
}
# app/terragrunt.hcl
include "root" { path = find_in_parent_folders("root.hcl") }
locals {
  sizes = {
    "small" = 1
    "large" = 9
  }
  size     = "large"
  password = "hunter2"
}
inputs = {
  tags     = { team = "a" }
  looked   = lookup(local.sizes, local.size, 0)
  fallback = try(local.sizes.huge, 5)
  chosen   = local.size == "large" ? local.sizes.small : 0
  name     = "db-${upper(local.size)}"
  doubled  = { for k, n in local.sizes : k => n * 2 }
  file     = "input"
  flag     = "input"
  encoded  = base64encode(local.password)
  token    = "hunter2"
  hidden   = "x-${local.size}"
  nested   = { db_password = "hunter2", user = "me" }
}
terraform {
  extra_arguments "all" {
    commands = ["apply"]
    arguments = [
      "-var=flag=flag",
    ]
  }
}
# app/terraform.tfvars
file = "tfvars"
only = { a = 1 }
# app/x.auto.tfvars
file = "auto"
# app/main.tf
variable "hidden" { sensitive = true }
variable "only" {}
variable "unset" { default = 3 }
variable "looked" { type = number }
resource "terraform_data" "x" {
  input = var.looked
}
output "size" { value = terraform_data.x.output }
# reader/terragrunt.hcl
dependency "app" {
  config_path  = "../app"
  mock_outputs = { size = 0 }
}
inputs = { size = dependency.app.outputs.size }
# live/terragrunt.stack.hcl
locals { disk = 100 }
unit "db" {
  source = "../catalog/db"
  path   = "db"
  values = { disk = local.disk }
}
# catalog/db/terragrunt.hcl
inputs = { disk = try(values.disk, 20) }
`

func explainIn(t *testing.T, session *lint.Session, result *lint.Result, unit string, scenario simulate.Scenario) *lint.Explanation {
	t.Helper()
	e, err := session.Explain(t.Context(), result, unit, scenario)
	testtree.Must(t, err)
	return e
}

// summary writes a trace without its way.
func summary(session *lint.Session, trace simulate.Trace) string {
	parts, label := []string{trace.Value.Brief(40)}, ""
	for _, row := range report.TraceRows(session, trace, 10) {
		if row.Label != "" {
			label = row.Label
		}
		switch label {
		case "set at":
			parts = append(parts, "at "+row.Place)
		case "made from", "overrides", "drops":
			parts = append(parts, label+" "+row.Place+" "+row.Text)
		}
	}
	return strings.Join(parts, "; ")
}

func TestAnInputIsTracedToItsLine(t *testing.T) {
	session, result := testtree.Lint(t, testtree.New(t, testtree.Split(tracedTree)), lint.Options{})
	for _, c := range []struct{ unit, name, want string }{
		{"app", "region", `"eu"; at env.hcl:2; overrides root.hcl:8 "us"`},
		{"app", "tags.team", `"a"; at app/terragrunt.hcl:11`},
		{"app", "tags.owner", `{"team": "a"}; at app/terragrunt.hcl:11; drops env.hcl:4 tags.owner = "platform"; drops root.hcl:8 tags.owner = "nobody"`},
		{"deep", "tags.owner", `"platform"; at env.hcl:4; overrides root.hcl:8 "nobody"`},
		{"deep", "tags.cost", `{"owner": "platform", "team": "a"}; at deep/terragrunt.hcl:6; drops root.hcl:8 tags.cost = "a"`},
		{"deep", "zones[0]", `"x"; at root.hcl:8`},
		{"deep", "zones[1]", `"y"; at deep/terragrunt.hcl:7`},
		{"app", "subnets[1]", `"b"; at data.yaml:7`},
		{"app", "cpu", `2; at data.yaml:2`},
		{"app", `limits["high"]`, `2; at data.json:4`},
		{"app", "second", `2; at all.tfvars:2`},
		{"app", "looked", `9; at app/terragrunt.hcl:5`},
		{"app", "fallback", `5; at app/terragrunt.hcl:13`},
		{"app", "chosen", `1; at app/terragrunt.hcl:4`},
		{"app", "name", `"db-LARGE"; at app/terragrunt.hcl:15; made from app/terragrunt.hcl:7 local.size = "large"`},
		{"app", "doubled.large", `18; at app/terragrunt.hcl:16; made from app/terragrunt.hcl:5 n = 9`},
		{"app", "file", `"auto"; at app/x.auto.tfvars:1; overrides app/terraform.tfvars:1 "tfvars"; overrides app/terragrunt.hcl:17 "input"`},
		{"app", "flag", `"flag"; at app/terragrunt.hcl:28; overrides app/terragrunt.hcl:18 "input"`},
		{"app", "only.a", `1; at app/terraform.tfvars:2`},
		{"app", "unset", `3; at app/main.tf:3`},
		{"reader", "size", `9; at app/terragrunt.hcl:5`},
		{"live/.terragrunt-stack/db", "disk", `100; at live/terragrunt.stack.hcl:1`},
		{"app", "token", `(sensitive); at app/terragrunt.hcl:20`},
		{"app", "encoded", `(sensitive); at app/terragrunt.hcl:19; made from app/terragrunt.hcl:8 local.password = (sensitive)`},
		{"app", "hidden", `(sensitive); at app/terragrunt.hcl:21; made from app/terragrunt.hcl:7 local.size = (sensitive)`},
		{"app", "nested.db_password", `(sensitive); at app/terragrunt.hcl:22`},
		{"app", "nested.user", `"me"; at app/terragrunt.hcl:22`},
	} {
		t.Run(c.unit+" "+c.name, func(t *testing.T) {
			trace, err := explainIn(t, session, result, c.unit, simulate.Scenario{}).TraceInput(c.name)
			testtree.Must(t, err)
			testtree.Equal(t, summary(session, trace.Second), c.want)
		})
	}

	trace, err := explainIn(t, session, result, "reader", simulate.Scenario{Alone: true}).TraceInput("size")
	testtree.Must(t, err)
	testtree.Equal(t, summary(session, trace.First), "0; at reader/terragrunt.hcl:3")

	app := explainIn(t, session, result, "app", simulate.Scenario{})
	for name, want := range map[string]string{"regoin": `"region"`, "tags.nope": "but no tags.nope", "subnets[2]": "but no subnets[2]", "a b": "is not the name"} {
		_, err := app.TraceInput(name)
		testtree.Contains(t, fmt.Sprint(err), want)
	}
	for _, input := range app.Inputs() {
		testtree.Equal(t, input.IsIgnored, input.Name != "hidden" && input.Name != "looked")
		testtree.Lacks(t, string(input.First.JSON()), "hunter2")
	}
}

func TestCausesHoldTheLinesOfAValueAndNotItsNeighbours(t *testing.T) {
	session, result := testtree.Lint(t, testtree.New(t, testtree.Split(tracedTree)), lint.Options{})
	linesOf := func(v eval.Value) (lines []string) {
		for _, cause := range v.Causes() {
			for line := cause.First; line <= min(cause.Last, 100); line++ {
				lines = append(lines, fmt.Sprintf("%s:%d", session.Name(cause.File), line))
			}
		}
		return lines
	}
	for _, c := range []struct{ unit, input, has, lacks string }{
		{"app", "region", "env.hcl:2 root.hcl:2 root.hcl:9", "env.hcl:4 root.hcl:8 root.hcl:10"},
		{"app", "script", "data.yaml:8 data.yaml:9 data.yaml:10 root.hcl:3", "data.yaml:1 data.yaml:7 data.yaml:11"},
		{"app", "second", "all.tfvars:2", "all.tfvars:1"},
		{"app", "chosen", "app/terragrunt.hcl:4 app/terragrunt.hcl:7", "app/terragrunt.hcl:5"},
		{"reader", "size", "app/terragrunt.hcl:5 app/terragrunt.hcl:7 app/main.tf:6 app/main.tf:8 reader/terragrunt.hcl:5", "app/terragrunt.hcl:4 app/terragrunt.hcl:11 app/main.tf:1 reader/terragrunt.hcl:3"},
	} {
		v, _ := explainIn(t, session, result, c.unit, simulate.Scenario{}).Second.Inputs.Attribute(c.input)
		lines := linesOf(v)
		for line := range strings.FieldsSeq(c.has + " " + c.lacks) {
			if got, want := slices.Contains(lines, line), slices.Contains(strings.Fields(c.has), line); got != want {
				t.Errorf("%s of %s: %s is a cause: %t, want %t", c.input, c.unit, line, got, want)
			}
		}
	}

	// The traced evaluations above have left nothing in the caches that a plain one uses.
	app := explainIn(t, session, result, "app", simulate.Scenario{})
	testtree.Equal(t, len(app.Loader.Evaluate(app.Unit.Dir, nil).Inputs.Causes()), 0)
}
