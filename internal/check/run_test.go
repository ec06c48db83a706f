package check_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/testtree"
)

var tree = testtree.Txtar(`
-- db/terragrunt.hcl --
inputs = { size = 5 }
-- db/main.tf --
variable "size" { type = number }
resource "disk" "a" { size = var.size }
output "size" { value = var.size }
output "id" { value = disk.a.id }
-- app/terragrunt.hcl --
dependency "db" { config_path = "../db" }
inputs = {
  size        = dependency.db.outputs.size
  id          = dependency.db.outputs.id
  token       = get_env("TOKEN")
  db_password = "hunter2"
  key         = "opensesame"
}
-- app/main.tf --
variable "size" { type = number }
variable "id" {}
variable "token" {}
variable "db_password" {}
variable "key" { sensitive = true }
data "zones" "all" {}
resource "disk" "a" { size = var.size }
resource "disk" "more" { for_each = data.zones.all.names }
-- remote/terragrunt.hcl --
terraform { source = "git::https://example.test/m.git?ref=v1" }
`)

var options = lint.Options{Variables: map[string]string{"TOKEN": "s3cr3t-value"}}

// verdicts lists the units that fail the checks, and with a question mark those that are undecided.
func verdicts(session *lint.Session, result *lint.Result) string {
	var names []string
	for _, u := range result.Units {
		for _, f := range result.ByUnit()[u.Dir] {
			if strings.HasPrefix(f.Rule, "check.") {
				names = append(names, session.Name(u.Dir))
			}
		}
	}
	for _, open := range result.AllUndecided() {
		for _, dir := range open.Units {
			if open.Reason == diag.Check {
				names = append(names, session.Name(dir)+"?")
			}
		}
	}
	return strings.Join(names, " ")
}

func TestVerdicts(t *testing.T) {
	for condition, want := range map[string]string{
		`try(unit.inputs.size, 0) < 5`:                                          "app db",
		`unit.inputs.size == 5`:                                                 "remote",
		`try(unit.inputs.id, "") != "x"`:                                        "app?",
		`alltrue([try(unit.inputs.id, "") != "x", false])`:                      "app db remote",
		`lookup(unit.inputs, "absent", null)`:                                   "app db remote",
		`try(unit.inputs.token, "") != "s3cr3t-value"`:                          "app",
		`try(unit.outputs.size, 0) == 0`:                                        "db remote?",
		`alltrue([for r in unit.resources : r.arguments.size < 9])`:             "app? remote?",
		`alltrue([for r in unit.resources : r.arguments.size > 9])`:             "app db remote?",
		`length([for r in unit.resources : r if r.type == "disk"]) == 0`:        "app db remote?",
		`anytrue([for r in unit.resources : r.name == "more"])`:                 "db app? remote?",
		`length(units) == 3`:                                                    "",
		`length([for u in units : u if u.inputs.size == unit.inputs.size]) > 0`: "app db remote",
		`length([for u in units : u if try("s${u.inputs.size}", null) == try("s${unit.inputs.size}", null)]) == 1`: "app db",
		`length([for u in units : u if u.source != null && u.source.ref == try(unit.source.ref, "")]) == 0`:        "remote",
		`length(format("%9999999s", "")) > 0`: "app? db? remote?",
	} {
		dir := testtree.New(t, tree, testtree.Files{".tglint.hcl": block(condition, `"m"`)})
		testtree.Equal(t, condition+": "+verdicts(testtree.Lint(t, dir, options)), condition+": "+want)
	}
}

func TestNoSecretReachesAFinding(t *testing.T) {
	for _, read := range []string{
		"unit.inputs.token", "unit.inputs.db_password", "unit.inputs.key", "jsonencode(unit)", "unit.inputs", "upper(unit.inputs.token)",
		"nonsensitive(unit.inputs.key)", "jsonencode(units)", `units[0].inputs.db_password`, `{ (unit.inputs.key) = 1 }`,
		`unit.inputs.key == "" ? "" : "hunter2"`,
	} {
		for _, condition := range []string{`tonumber(%s) > 0`, `{ a = true }[jsonencode(%s)]`, `jsonencode(%s) == ""`} {
			dir := testtree.New(t, tree, testtree.Files{".tglint.hcl": block("alltrue([false, "+fmt.Sprintf(condition, read)+"])", `"got ${`+read+`}."`)})
			_, result := testtree.Lint(t, dir, options)
			shown := fmt.Sprintf("%+v", result.ByUnit()[filepath.Join(dir, "app")])
			testtree.Contains(t, shown, "Message:got ", diag.Masked)
			testtree.Lacks(t, strings.ToLower(shown), "s3cr3t", "hunter2", "opensesame")
		}
	}
}

func TestAFindingLeadsToTheLinesThatWereRead(t *testing.T) {
	dir := testtree.New(t, tree, testtree.Files{".tglint.hcl": block(`alltrue([for r in unit.resources : r.arguments.size > 9])`, `"m"`)})
	session, result := testtree.Lint(t, dir, options)
	var places []string
	for _, f := range result.ByUnit()[filepath.Join(dir, "app")] {
		for _, label := range f.Labels() {
			if f.Rule == "check.c" {
				places = append(places, fmt.Sprint(session.Name(label.Span.Filename), ":", label.Span.Start.Line))
			}
		}
	}
	testtree.Equal(t, strings.Join(places, " "), "app/terragrunt.hcl:1 db/terragrunt.hcl:1 app/main.tf:7")
}

func TestACostlyCheckStopsTheRun(t *testing.T) {
	const costly = "length([for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c]]]) > 0"
	dir := testtree.New(t, tree, testtree.Files{".tglint.hcl": block("try("+costly+", true)", `"m"`)})
	session, err := lint.Open(lint.Options{WorkDir: dir, Paths: []string{"."}, Env: testtree.Env(nil)})
	testtree.Must(t, err)
	_, err = session.Run(context.Background())
	testtree.Contains(t, fmt.Sprint(err), ".tglint.hcl:2: check.c: evaluation takes more steps than the limit")
}

func TestVerdictsFollowEdits(t *testing.T) {
	dir := testtree.New(t, tree, testtree.Files{".tglint.hcl": block(`try(unit.inputs.size, 0) < 5`, `"m"`)})
	session, _ := testtree.Lint(t, dir, options)
	for _, step := range [][2]string{{"4", ""}, {"6", "app db"}, {"1", ""}} {
		session.Edit(filepath.Join(dir, "db", "terragrunt.hcl"), []byte("inputs = { size = "+step[0]+" }\n"))
		result, err := session.Run(context.Background())
		testtree.Must(t, err)
		testtree.Equal(t, verdicts(session, result), step[1])
	}
}

func TestUnitsShareAFindingOnlyForTheSameLines(t *testing.T) {
	files := testtree.Files{
		".tglint.hcl": block("unit.inputs.size < 5", `"m"`),
		"sizes.yaml":  "all: 9\na: 9\nb: 9\n",
		"all.hcl":     `inputs = { size = yamldecode(file("${get_parent_terragrunt_dir()}/sizes.yaml")).all }`,
		"each.hcl":    `inputs = { size = yamldecode(file("${get_parent_terragrunt_dir()}/sizes.yaml"))[basename(get_terragrunt_dir())] }`,
	}
	for dir, include := range map[string]string{"x/a": "all", "x/b": "all", "y/a": "all", "z/a": "each", "z/b": "each"} {
		files[dir+"/terragrunt.hcl"] = fmt.Sprintf(`include { path = "../../%s.hcl" }`, include)
	}
	_, result := testtree.Lint(t, testtree.New(t, files), lint.Options{})
	var got []string
	for _, f := range result.Findings {
		at := f.Related[0].Span
		got = append(got, fmt.Sprintf("%d at %s:%d %s", len(f.Units), filepath.Base(at.Filename), at.Start.Line, at.SliceBytes([]byte(files["sizes.yaml"]))))
	}
	testtree.Equal(t, strings.Join(got, ", "), "3 at sizes.yaml:1 9, 1 at sizes.yaml:2 9, 1 at sizes.yaml:3 9")
}

func TestNoSecretReachesAFindingThroughGeneratedCode(t *testing.T) {
	files := testtree.Txtar(`
-- app/terragrunt.hcl --
generate "code" {
  path      = "code.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    provider "aws" {
      profile = "${get_env("TOKEN")}"
      region  = "eu-west-1"
    }
    variable "a" { default = "${get_env("TOKEN")}" }
    variable "b" {}
    locals { c = "${get_env("TOKEN")}" }
    resource "disk" "a" {
      a = var.a
      b = var.b
      c = local.c
    }
  EOT
}
generate "values" {
  path      = "b.auto.tfvars"
  if_exists = "overwrite"
  contents  = "b = \"${get_env("TOKEN")}\""
}
`)
	const message = `"${unit.providers[0].arguments.region} ${unit.providers[0].arguments.profile} ` +
		`${unit.resources[0].arguments.a} ${unit.resources[0].arguments.b} ${unit.resources[0].arguments.c}"`
	_, result := testtree.Lint(t, testtree.New(t, files, testtree.Files{".tglint.hcl": block("false", message)}), options)
	testtree.Equal(t, result.Findings[0].Message, "eu-west-1"+strings.Repeat(" "+diag.Masked, 4))
}

func TestOnlyAUnitThatMayFailKeepsItsValues(t *testing.T) {
	const checks = `
check "size" {
  condition     = try(unit.inputs.size, 0) < 9
  error_message = "m"
}
check "path" {
  condition     = unit.path != "db"
  error_message = "its size is ${unit.inputs.size}"
}
`
	session, result := testtree.Lint(t, testtree.New(t, tree, testtree.Files{".tglint.hcl": checks}), options)
	isDropped := map[string]bool{}
	for _, u := range result.Units {
		isDropped[u.Name] = u.Kept.IsDropped
	}
	// The size of app is known only once db is applied.
	testtree.Equal(t, fmt.Sprint(isDropped), "map[app:false db:true remote:true]")
	testtree.Equal(t, verdicts(session, result), "db")
	testtree.Contains(t, fmt.Sprint(result.Findings), "its size is 5")
}
