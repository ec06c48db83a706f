package tfeval_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tglint/internal/modsource"
	"tglint/internal/testtree"
	"tglint/internal/tfeval"
)

var randomModules = flag.Int("modules", 80, "how many random modules are evaluated with and without their safe blocks")

const textVariables = `
variable "s" { type = string }
variable "untyped" {}
variable "n" { type = number }
variable "list" { type = list(string) }
variable "set" { type = set(string) }
variable "map" { type = map(string) }
variable "object" { type = object({ k = string, n = optional(number) }) }
variable "any" { type = any }
variable "secret" { sensitive = true }
variable "unset" { default = {} }
`

// padding makes a module large enough to have safe blocks.
const padding = "locals {\n p1 = 1\n p2 = 2\n p3 = 3\n p4 = 4\n p5 = 5\n p6 = 6\n p7 = 7\n p8 = 8\n}\n"

const childModule = "variable \"name\" {}\noutput \"name\" { value = var.name }"

var leaves = strings.Fields(`var.s var.s var.untyped var.n var.list var.set var.map var.object var.any var.secret var.unset
	"" "k" "true" 0 1 true false null [] {} aws_x.named.name aws_x.named aws_x.counted aws_x.counted[0].id terraform_data.d.output
	random_id.r.id data.d.d.id path.module local.first timestamp() module.child.name data.terraform_remote_state.s.outputs.k`)

// Each _ stands for another expression.
var operations = []string{
	`[_, _]`, `{ k = _ }`, `{ (_) = _ }`, `"${_}-x"`, `"x${_}${_}"`, `(_).k`, `(_)[_]`, `(_)[0]`, `(_)[*]`, `(_)[*].k`, `!(_)`, `-(_)`,
	`(_ == _)`, `(_ != "")`, `(_ && _)`, `(_ || _)`, `(_ + 1)`, `(_ < _)`, `(_ ? _ : _)`, `(true ? _ : _)`, `(var.s != "" ? _ : _)`,
	`[for e in _ : [e, _]]`, `{ for k, e in _ : k => _ }`, `{ for e in _ : e => 1 }`, `[for e in _ : 1 if e]`, `"%{ if _ }a%{ endif }"`,
	`try(_, _)`, `can(_)`, `merge(_, _)`, `merge(_...)`, `concat(_, _)`, `length(_)`, `lookup(_, _, _)`, `lookup(_, "k", _)`, `lower(_)`,
	`upper(_)`, `toset(_)`, `tonumber(_)`, `coalesce(_, _)`, `cidrsubnet(_, 1, 1)`, `trimspace(_)`, `file(_)`, `jsonencode(_)`,
	`templatestring("$${k}", { k = _ })`, `abspath(_)`, `fileset(_, "*")`,
}

// Each # stands for the number of the block.
var randomBlocks = []string{
	`output "o#" { value = _ }`, `output "o#" { value = _ }`, `locals { l# = _ }`, `resource "r" "r#" { a = _ }`,
	`resource "r" "r#" { count = _ }`, `resource "r" "r#" { for_each = _ }`, `resource "aws_s3_bucket" "r#" { bucket = _ }`,
	"resource \"r\" \"r#\" {\n dynamic \"d\" {\n for_each = _\n content { a = [d.value, _] }\n}\n}",
	"resource \"r\" \"r#\" {\n lifecycle {\n precondition {\n condition = _\n error_message = \"m\"\n}\n}\n}",
}

var hole = regexp.MustCompile(`\b_\b`)

func pick(random *rand.Rand, choices []string) string { return choices[random.IntN(len(choices))] }

func fillHoles(random *rand.Rand, text string, depth int) string {
	return hole.ReplaceAllStringFunc(text, func(string) string {
		if depth == 0 || random.IntN(4) == 0 {
			return pick(random, leaves)
		}
		return fillHoles(random, pick(random, operations), depth-1)
	})
}

func randomModule(random *rand.Rand) string {
	code := textVariables + `
resource "aws_x" "named" { name = var.s }
resource "aws_x" "counted" { count = var.s != "" ? 1 : 0 }
resource "terraform_data" "d" { input = var.object }
resource "random_id" "r" { keepers = var.map }
data "d" "d" { name = var.s }
data "terraform_remote_state" "s" { backend = "local" }
module "child" {
  source = "./child"
  name   = var.s
}
locals { first = merge(var.map, { k = "${var.s}-x" }) }
`
	for i := range 20 {
		code += fillHoles(random, strings.ReplaceAll(pick(random, randomBlocks), "#", fmt.Sprint(i)), 2) + "\n"
	}
	return code
}

func randomInputs(random *rand.Rand) string {
	const inputs = `{ s = _, untyped = _, n = _, list = [_, _], set = [_, _], map = { k = _ }, object = { k = _, n = _ }, any = { k = [_] }, secret = _ }`
	texts := []string{`""`, `" "`, `"k"`, `"x"`, `"0"`, `"1"`, `"1"`, `"true"`, `"false"`, `"10.0.0.0/16"`, "null", "unknown.value"}
	return hole.ReplaceAllStringFunc(inputs, func(string) string { return pick(random, texts) })
}

// requestWithSource is for a unit that takes its code from the folder "module", and so can share it.
func requestWithSource(t *testing.T, dir, inputs string) tfeval.Request {
	t.Helper()
	request, module := requestIn(t, dir, inputs), filepath.Join(dir, "module")
	request.Source, request.Places = "../module", []modsource.Place{{Root: module, Dir: module}}
	return request
}

// describeResult writes what a run keeps of a module.
func describeResult(m *tfeval.RootModule) string {
	lines := []string{fmt.Sprintln(m.HasNoResources, len(m.TooEarly), len(m.Created), len(m.Lookups), len(m.FileReads), len(m.Errors))}
	for _, f := range m.Failures {
		lines = append(lines, fmt.Sprintln(f.Block, f.Message, f.Inputs))
	}
	for _, output := range m.Outputs() {
		lines = append(lines, fmt.Sprintln(output.Name, string(output.Value.Bounded().JSON()), output.Value.Type().FriendlyName(), output.Value.Identity(), output.Value.Provenance().Flags))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func TestSkippingSafeBlocksChangesNoResult(t *testing.T) {
	skipped := 0
	for seed := range uint64(*randomModules) {
		random := rand.New(rand.NewPCG(seed, 0))
		code, cache := randomModule(random), &tfeval.Cache{}
		dir := testtree.New(t, testtree.Files{"module/main.tf": code, "module/child/main.tf": childModule, "unit/terragrunt.hcl": ""})
		loader := requestIn(t, dir, "{}").Loader
		for range 6 {
			inputs := randomInputs(random)
			whole, wholePlan := tfeval.Evaluate(requestWithSource(t, dir, inputs))
			request := requestWithSource(t, dir, inputs)
			request.NeedsPlan, request.Cache, request.Loader = false, cache, loader
			m, plan := tfeval.Evaluate(request)
			if got, want := describeResult(m), describeResult(whole); got != want {
				t.Fatalf("seed %d, with %s:\n%s\ngives\n%s\nand not\n%s", seed, inputs, code, got, want)
			}
			skipped += len(wholePlan.Resources) - len(plan.Resources)
		}
	}
	if skipped < *randomModules {
		t.Errorf("only %d instances were skipped", skipped)
	}
}

func TestABlockIsSkippedOnlyIfNoTextMakesItFail(t *testing.T) {
	for argument, isSkipped := range map[string]bool{
		`count = var.s != "" ? 1 : 0`:                    true,
		`tags = merge(var.map, { Name = "${var.s}-x" })`: true,
		`names = [for e in var.list : lower(e)]`:         true,
		`count = var.s == "k" ? 1 : 0`:                   false,
		`count = var.s != "" ? var.n : 0`:                false,
		`name = var.map[var.s]`:                          false,
		`size = var.n + 1`:                               false,
		`name = format("%d", var.s)`:                     false,
		`size = lookup(tomap({ k = 1 }), "k", var.s)`:    false,
		`name = file(var.s)`:                             false,
	} {
		dir := testtree.New(t, testtree.Files{"module/main.tf": textVariables + padding + `resource "r" "r" { ` + argument + " }"})
		request := requestWithSource(t, dir, `{ s = "k", n = "1", list = ["a"], map = { k = "v" } }`)
		request.NeedsPlan = false
		if _, plan := tfeval.Evaluate(request); (len(plan.Resources) == 0) != isSkipped {
			t.Errorf("%s: %d instances are evaluated", argument, len(plan.Resources))
		}
	}
}
