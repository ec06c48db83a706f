package lint_test

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/modsource"
	"tglint/internal/testtree"
)

// A bearing is one way in which the findings of a unit depend on another unit, or on a file that its config does not read.
// In both sets, a name with a final slash stands for a unit's config. Such a unit has plainModule, unless it is given a main.tf.
type bearing struct{ tree, edit testtree.Files }

type files = testtree.Files

const (
	takesV            = "variable \"v\" { default = \"\" }\n"
	plainModule       = takesV + `output "id" { value = "x" }` + "\n"
	namedModule       = plainModule + `output "name" { value = "n" }` + "\n"
	includesLine      = "include \"s\" { path = \"${get_repo_root()}/shared.hcl\" }\n"
	excludesProducers = "exclude {\n  if = true\n  actions = [\"all\"]\n  exclude_dependencies = true\n}\n"
	ownRemote         = "[remote \"origin\"]\n\turl = https://example.com/o/r.git\n"
	ownModule         = "git::https://example.com/o/r.git//m?ref="
	needsValues       = "inputs = { v = values.name }\n"
	excludesOld       = "version = 1\nexclude = [\"old/**\"]\n"
	cachedOutput      = `run_cmd("--terragrunt-global-cache", "terragrunt", "output", "-json", "--working-dir", "../p")`
)

func blockOn(dir string) string { return fmt.Sprintf("dependency \"d\" { config_path = %q }\n", dir) }

func ignores(rule string) string { return "# tglint-ignore: " + rule + "\n" }

func readerOf(dir string) string { return blockOn(dir) + input("dependency.d.outputs.id") }

func waitsFor(dir string) string { return fmt.Sprintf("dependencies { paths = [%q] }\n", dir) }

func sourceAt(address string) string { return fmt.Sprintf("terraform { source = %q }\n", address) }

func includes(dir string) string {
	return fmt.Sprintf("include \"t\" { path = \"%s/terragrunt.hcl\" }\n", dir)
}

func stackOf(dir string) string {
	return fmt.Sprintf("unit \"u\" {\n  source = %q\n  path = \"u\"\n}\n", dir)
}

func writerOf(file string) string {
	return "terraform {\n  after_hook \"h\" {\n    commands = [\"apply\"]\n    execute = [\"sh\", \"-c\", \"date > ${get_repo_root()}/" + file + "\"]\n  }\n}\n"
}

func stateIn(backend, settings string) string {
	return fmt.Sprintf("remote_state {\n  backend = %q\n  generate = { path = \"b.tf\", if_exists = \"overwrite\" }\n  config = { %s }\n}\n", backend, settings)
}

func stateAt(bucket, key string) string {
	return stateIn("s3", fmt.Sprintf(`bucket = %s, key = %q, region = "r"`, bucket, key))
}

func readsState(backend, settings string) string {
	return fmt.Sprintf("data \"terraform_remote_state\" \"s\" {\n  backend = %q\n  config = { %s }\n}\noutput \"id\" { value = data.terraform_remote_state.s.outputs.id }\n", backend, settings)
}

// twoBranches has the same fault twice: in one branch for the unit a, and in the other for the rest.
const twoBranches = `dependency "d" { config_path = "../p" }
locals { isA = basename(get_terragrunt_dir()) == "a" }
inputs = { v = local.isA ? dependency.d.outputs.nope : dependency.d.outputs.nope }
`

var edgeBearings = map[string]bearing{
	"a producer":             {tree: files{"a/": readerOf("../p"), "p/": ""}, edit: files{"p/main.tf": `output "other" { value = 1 }`}},
	"a producer that comes":  {tree: files{"a/": readerOf("../p"), "p/main.tf": plainModule}, edit: files{"p/terragrunt.hcl": ""}},
	"a producer by its file": {tree: files{"a/": readerOf("../p/terragrunt.hcl"), "p/": ""}, edit: files{"p/main.tf": `output "other" { value = 1 }`}},
	"a producer behind a symlink": {
		tree: files{"a/": readerOf("../link"), "link": linkTo + "p", "p/": "", "q/": "", "q/main.tf": `output "other" { value = 1 }`},
		edit: files{"link": linkTo + "q"},
	},
	"a module behind a symlink": {
		tree: files{"a/": readerOf("../p"), "p/": "", "p/main.tf": linkTo + "../code/main.tf", "code/main.tf": plainModule},
		edit: files{"code/main.tf": `output "other" { value = 1 }`},
	},
	"an object that is looked up": {tree: files{"a/": "", "a/main.tf": findsQueue, "p/": ""}, edit: files{"p/main.tf": createsQueue}},
	"an object whose name is an output": {
		tree: files{"a/": "", "a/main.tf": findsQueue, "n/": "", "p/": readerOf("../n"), "p/main.tf": takesV + `resource "aws_sqs_queue" "q" { name = var.v }`},
		edit: files{"n/main.tf": `output "id" { value = "jobs" }`},
	},
	"an object within a parent": {
		tree: files{
			"a/": readerOf("../vpc"), "a/main.tf": takesV + "data \"aws_security_group\" \"g\" {\nname = \"g\"\nvpc_id = var.v\n}",
			"p/": readerOf("../peer"), "p/main.tf": takesV + "resource \"aws_security_group\" \"g\" {\nname = \"g\"\nvpc_id = var.v\n}",
			"vpc/": "", "vpc/main.tf": createsVPC, "peer/": "", "peer/main.tf": createsVPC,
		},
		edit: files{"p/": readerOf("../vpc")},
	},
	"a second creator": {tree: files{"a/": "", "a/main.tf": findsQueue, "p/": "", "p/main.tf": createsQueue, "q/": ""}, edit: files{"q/main.tf": createsQueue}},
	"an edge that orders a lookup": {
		tree: files{"a/": waitsFor("../b"), "a/main.tf": findsQueue, "b/": "", "p/": "", "p/main.tf": createsQueue},
		edit: files{"b/": waitsFor("../p")},
	},
	"a cycle": {tree: files{"a/": waitsFor("../b"), "b/": waitsFor("../c"), "c/": ""}, edit: files{"c/": waitsFor("../a")}},
	"a member of a stack": {
		tree: files{"a/": blockOn("../live") + input("dependency.d.outputs.u.id"), "live/terragrunt.stack.hcl": stackOf("../catalog/u"), "catalog/u/": ""},
		edit: files{"catalog/u/main.tf": `output "other" { value = 1 }`},
	},
	"a stack that comes": {
		tree: files{"a/": readerOf("../live/.terragrunt-stack/u"), "catalog/u/": ""},
		edit: files{"live/terragrunt.stack.hcl": stackOf("../catalog/u")},
	},
	"a block that an autoinclude replaces": {
		tree: files{"a/": blockOn("../b"), "a/terragrunt.autoinclude.hcl": blockOn("../p"), "b/": "", "p/": ""},
		edit: files{"b/": blockOn("../a")},
	},
	"the unit that a path was meant for": {tree: files{"x/y/a/": readerOf("../vpc"), "x/vpc/main.tf": plainModule}, edit: files{"x/vpc/terragrunt.hcl": ""}},
	"a misspelt sibling":                 {tree: files{"a/": readerOf("../networks"), "network/": ""}, edit: files{"a/": readerOf("../network")}},
	"a consumer that excludes its producers": {
		tree: files{"a/": readerOf("../p"), "b/": blockOn("../p"), "p/": input(`file("nope")`) + sourceAt("../nowhere")},
		edit: files{"b/": blockOn("../p") + excludesProducers},
	},
	"an excluded unit that is pointed at": {
		tree: files{".tglint.hcl": excludesOld, "a/": "", "b/": stateAt(`"b"`, "k"), "old/x/": stateAt(`"b"`, "k")},
		edit: files{"a/": waitsFor("../old/x")},
	},
	"a path that only an environment has": {
		tree: files{
			".tglint.hcl": "version = 1\nenvironment \"e\" {\n  paths = [\"a\"]\n  env = { TARGET = \"../q\" }\n}\n",
			"a/":          "dependency \"d\" { config_path = get_env(\"TARGET\", \"../p\") }\n" + input("dependency.d.outputs.id"), "p/": "", "q/": "",
		},
		edit: files{"q/main.tf": `output "other" { value = 1 }`},
	},
}

var hiddenBearings = map[string]bearing{
	"a read config that poisons a producer's consumers": {
		tree: files{"a/": readerOf("../p"), "b/": "", "p/": "", "deps/d.hcl": "dependency \"d\" {\n  config_path = \"../p\"\n  mock_outputs = { id = \"m\" }\n}\n"},
		edit: files{"b/": "locals { s = read_terragrunt_config(\"../deps/d.hcl\") }\n" + input("local.s.dependency.d.outputs.id")},
	},
	"a cached command": {
		tree: files{"a/": waitsFor("../p") + input(cachedOutput), "b/": "", "p/": ""},
		edit: files{"b/": "locals { s = " + cachedOutput + " }"},
	},
	"commands that start each other": {
		tree: files{"a/": input(strings.Replace(cachedOutput, "../p", "../b", 1)), "b/": input(cachedOutput), "p/": ""},
		edit: files{"p/": input(strings.Replace(cachedOutput, "../p", "../b", 1))},
	},
	"the outputs of the stacks below a folder": {
		tree: files{
			"a/":                          "locals { s = run_cmd(\"terragrunt\", \"stack\", \"output\", \"--working-dir\", \"../live\") }\n" + input("local.s"),
			"live/x/terragrunt.stack.hcl": stackOf("../../catalog/u"), "catalog/u/": "", "b/": "",
		},
		edit: files{"b/": blockOn("../live/x/.terragrunt-stack/u") + excludesProducers},
	},
	"the writer of a file":           {tree: files{"a/": input(`try(file("../made/f.json"), "")`), "w/": ""}, edit: files{"w/": writerOf("made/f.json")}},
	"a new reader of a written file": {tree: files{"a/": "", "w/": writerOf("made/f.json")}, edit: files{"a/": input(`try(file("../made/f.json"), "")`)}},
	"the writer of a fileset":        {tree: files{"a/": input(`fileset("../made", "*.json")`), "w/": ""}, edit: files{"w/": writerOf("made/f.json")}},
	"the writer for a command":       {tree: files{"a/": input(`run_cmd("cat", "../made/f.json")`), "w/": ""}, edit: files{"w/": writerOf("made/f.json")}},
	"the writer of an absent config": {
		tree: files{"x/a/": `locals { s = read_terragrunt_config(find_in_parent_folders("f.hcl")) }`, "w/": ""},
		edit: files{"w/": writerOf("f.hcl")},
	},
	"the writer of a module": {tree: files{"a/": sourceAt("../made/m"), "w/": ""}, edit: files{"w/": writerOf("made/m/main.tf")}},
	"the writer of variables": {
		tree: files{"a/": "", "a/main.tf": `variable "needed" {}`, "w/": ""},
		edit: files{"w/": writerOf("a/made.auto.tfvars")},
	},
	"the writer of an optional variable file": {
		tree: files{
			"a/":        "terraform {\n  extra_arguments \"a\" {\n    commands = [\"apply\"]\n    optional_var_files = [\"${get_repo_root()}/made/f.tfvars\"]\n  }\n}\n",
			"a/main.tf": `variable "needed" {}`, "w/": "",
		},
		edit: files{"w/": writerOf("made/f.tfvars")},
	},
	"the writer of a file that an output names": {
		tree: files{"a/": blockOn("../p") + input("file(dependency.d.outputs.f)"), "p/": "", "p/main.tf": `output "f" { value = "../made/f.json" }`, "w/": ""},
		edit: files{"w/": writerOf("made/f.json")},
	},
	"a file that an output names": {
		tree: files{"a/": blockOn("../p") + input("jsondecode(file(dependency.d.outputs.f)).k"), "p/": "", "p/main.tf": `output "f" { value = "../f.json" }`, "f.json": `{"k": 1}`},
		edit: files{"f.json": `{"j": 1}`},
	},
	"the owner of a state": {
		tree: files{"a/": "", "a/main.tf": readsState("s3", `bucket = "b", key = "k"`), "p/": ""},
		edit: files{"p/": stateAt(`"b"`, "k")},
	},
	"the owner of a local state": {
		tree: files{"a/": "", "a/main.tf": readsState("local", `path = "../state/p.tfstate"`), "p/": ""},
		edit: files{"p/": stateIn("local", `path = "${get_repo_root()}/state/p.tfstate"`)},
	},
	"a shared state": {tree: files{"a/": stateAt(`"b"`, "k"), "b/": ""}, edit: files{"b/": stateAt(`"b"`, "k")}},
	"a file that tells two accounts apart": {
		tree: files{
			"a/": stateAt("get_aws_account_id()", "k") + `inputs = { profile = file(lookup({ "1" = "x" }, get_aws_account_id(), "../profile.txt")) }`,
			"b/": stateAt("get_aws_account_id()", "k") + `inputs = { profile = "one" }`, "profile.txt": "two",
		},
		edit: files{"profile.txt": "one"},
	},
	"an edge between the families of two states": {
		tree: files{"a/": stateAt("get_aws_account_id()", "k"), "b/": stateAt("get_aws_account_id()", "k"), "c/": waitsFor("../a")},
		edit: files{"c/": `dependencies { paths = ["../a", "../b"] }`},
	},
}

var sharedBearings = map[string]bearing{
	"a guarded read that another producer answers": {
		tree: files{"shared.hcl": input(`try(dependency.d.outputs.name, "")`), "a/": includesLine + blockOn("../p"), "b/": includesLine + blockOn("../q"), "p/": "", "q/": ""},
		edit: files{"q/main.tf": namedModule},
	},
	"such a read behind a symlink": {
		tree: files{
			"real.hcl": input(`try(dependency.d.outputs.name, "")`), "shared.hcl": linkTo + "real.hcl",
			"a/": includesLine + blockOn("../p"), "b/": includesLine + blockOn("../q"), "p/": "", "q/": "",
		},
		edit: files{"q/main.tf": namedModule},
	},
	"an input that another module declares": {
		tree: files{"shared.hcl": blockOn("../p") + "inputs = { extra = dependency.d.outputs.id }", "a/": includesLine, "b/": includesLine, "p/": ""},
		edit: files{"b/main.tf": `variable "extra" {}`},
	},
	"a label that another unit declares": {
		tree: files{"shared.hcl": input(`try(dependency.d.outputs.id, "")`), "a/": includesLine, "b/": includesLine, "p/": ""},
		edit: files{"b/": includesLine + blockOn("../p")},
	},
	"a block that another unit reads": {
		tree: files{".tglint.hcl": "version = 1\nrule \"unused-dependency\" {}\n", "shared.hcl": blockOn("../p"), "a/": includesLine, "b/": includesLine, "p/": ""},
		edit: files{"b/": includesLine + input("dependency.d.outputs.id")},
	},
	// In the next five, a comment falls out of use in a unit that the edit seems not to concern.
	"a comment on a guarded read": {
		tree: files{"shared.hcl": ignores("unknown-output") + input(`try(dependency.d.outputs.name, "")`), "a/": includesLine + blockOn("../p"), "b/": includesLine + blockOn("../q"), "p/": "", "q/": ""},
		edit: files{"q/main.tf": namedModule},
	},
	"a comment on an input": {
		tree: files{"shared.hcl": blockOn("../p") + ignores("unknown-input") + "inputs = { extra = dependency.d.outputs.id }", "a/": includesLine, "b/": includesLine, "p/": ""},
		edit: files{"b/main.tf": `variable "extra" {}`},
	},
	"a comment on a label": {
		tree: files{"shared.hcl": ignores("unknown-dependency") + input(`try(dependency.d.outputs.id, "")`), "a/": includesLine, "b/": includesLine, "p/": ""},
		edit: files{"b/": includesLine + blockOn("../p")},
	},
	"a comment on a file that an output names": {
		tree: files{
			"shared.hcl": ignores("invalid-config") + input(`jsondecode(file("${get_repo_root()}/${dependency.d.outputs.f}")).k`), "f.json": `{"j": 1}`,
			"a/": includesLine + blockOn("../p"), "p/": "", "p/main.tf": `output "f" { value = "f.json" }`,
			"b/": includesLine + blockOn("../q"), "q/": "", "q/main.tf": `output "f" { value = timestamp() }`,
		},
		edit: files{"f.json": `{"k": 1}`},
	},
	"a comment on a replaced block": {
		tree: files{"a/": ignores("dependency-cycle") + blockOn("../b"), "a/terragrunt.autoinclude.hcl": blockOn("../p"), "b/": blockOn("../a"), "c/": input(`file("../a/terragrunt.hcl")`), "p/": ""},
		edit: files{"b/": ""},
	},
	"the first reader of a remote file": {
		tree: files{".git/config": ownRemote, "m/main.tf": backendOfA, "a/": "", "b/": sourceAt(ownModule + "main"), "b/main.tf": gone, "c/": stateAt(`"b"`, "k")},
		edit: files{"a/": sourceAt(ownModule+"main") + excludesProducers},
	},
	"a fix that another reader forbids": {
		tree: files{"shared.hcl": "dependency \"d\" {\n  config_path = \"../p\"\n  mock_outputs = { id = \"m\" }\n}\n" + input("dependency.d.outputs.id"), "x/a/": includesLine, "x/p/": "", "y/b/": includesLine, "y/p/": ""},
		edit: files{"y/p/main.tf": takesV},
	},
	"a comment that another unit uses": {
		tree: files{"shared.hcl": ignores("unknown-output") + input("dependency.d.outputs.name"), "a/": includesLine + blockOn("../p"), "b/": includesLine + blockOn("../q"), "p/": "", "p/main.tf": namedModule, "q/": ""},
		edit: files{"q/main.tf": namedModule},
	},
	"a fingerprint's rank": {tree: files{"shared.hcl": twoBranches, "a/": includesLine, "b/": includesLine, "p/": ""}, edit: files{"a/": ""}},
	"an absent file": {
		tree: files{"a/": "", "b/": `locals { s = read_terragrunt_config("../absent.hcl") }`},
		edit: files{"a/": `locals { s = read_terragrunt_config("../absent.hcl") }`},
	},
	"a missing folder": {tree: files{"a/": "", "b/": sourceAt("../modules/b")}, edit: files{"a/": sourceAt("../modules/a")}},
	"modules that are not copied": {
		tree: files{"a/": "", "b/": "", "b/main.tf": `module "m" { source = "../n" }`, "m/main.tf": "", "n/main.tf": ""},
		edit: files{"a/main.tf": `module "m" { source = "../m" }`},
	},
	"the refs to a mapped source": {
		tree: files{
			".tglint.hcl": "version = 1\nsource_map = { \"git::https://example.com/m.git\" = \"modules\" }\n", "modules/m/main.tf": `output "other" { value = 1 }`,
			"a/": readerOf("../p"), "p/": sourceAt("git::https://example.com/m.git//m?ref=v1"), "p/main.tf": gone, "q/": sourceAt("git::https://example.com/m.git//m?ref=v1"),
		},
		edit: files{"q/": sourceAt("git::https://example.com/m.git//m?ref=v2")},
	},
}

var roleBearings = map[string]bearing{
	"an includer": {tree: files{"t/": sourceAt("../nowhere"), "a/": ""}, edit: files{"a/": includes("../t") + sourceAt(".")}},
	"a consumer that comes to include its producer": {
		tree: files{"t/": "", "t/main.tf": `output "other" { value = 1 }`, "a/": waitsFor("../t"), "c/": readerOf("../t")},
		edit: files{"a/": waitsFor("../t") + includes("../t")},
	},
	"an includer that is only pointed at": {
		tree: files{".tglint.hcl": excludesOld, "t/": sourceAt("../nowhere"), "old/x/": includes("../../t"), "a/": ""},
		edit: files{"a/": waitsFor("../old/x")},
	},
	"a consumer of what a stack copies": {
		tree: files{"live/terragrunt.stack.hcl": stackOf("../catalog/u"), "catalog/u/": sourceAt("/nowhere"), "a/": ""},
		edit: files{"a/": blockOn("../catalog/u")},
	},
	"a consumer that is included": {
		tree: files{"live/terragrunt.stack.hcl": stackOf("../catalog/u"), "catalog/u/": sourceAt("/nowhere"), "t/": blockOn("../catalog/u"), "x/a/": ""},
		edit: files{"x/a/": "include \"t\" {\n  path = \"../../t/terragrunt.hcl\"\n  merge_strategy = \"no_merge\"\n}\n"},
	},
	"a unit that waits for a filtered one": {
		tree: files{"x/.terragrunt-filters": "!./p\n!./q\n", "x/p/": waitsFor("../q"), "x/q/": sourceAt("../nowhere"), "a/": ""},
		edit: files{"a/": waitsFor("../x/p")},
	},
	"a neighbour that is a template": {
		tree: files{"c/a/": readerOf("../nowhere"), "c/t/": ""},
		edit: files{"c/t/": needsValues},
	},
	"a neighbour that does not work either": {
		tree: files{"c/a/": readerOf("../nowhere"), "c/b/": "", "c/c/": "", "c/t/": needsValues},
		edit: files{"c/b/": readerOf("../nowhere")},
	},
	"a neighbour without code": {
		tree: files{"c/a/": readerOf("../nowhere"), "c/b/": "", "c/b/main.tf": gone, "c/b/t/": needsValues, "c/w/": ""},
		edit: files{"c/b/main.tf": plainModule},
	},
	"a neighbour that includes a template": {
		tree: files{"c/a/": readerOf("../nowhere"), "c/b/": "", "c/t/": needsValues, "t/": ""},
		edit: files{"c/b/": includes("../../t")},
	},
}

var fileBearings = map[string]bearing{
	"the release that a pipeline installs": {
		tree: files{"a/": "skip = false", "b/": "", ".gitlab-ci.yml": "variables: {TERRAGRUNT_VERSION: 0.85.1}"},
		edit: files{".gitlab-ci.yml": "variables: {TERRAGRUNT_VERSION: 1.0.6}"},
	},
	"a script that copies a unit": {
		tree: files{"skeleton/a/": `inputs = { v = find_in_parent_folders("site.hcl") }`, "b/": "", "new.sh": ""},
		edit: files{"new.sh": "cp -R skeleton/a sites/$1/"},
	},
	"a script that sets a variable": {tree: files{"a/": "", "a/main.tf": `variable "needed" {}`, "run.sh": ""}, edit: files{"run.sh": "export TF_VAR_needed=1"}},
	"a new script":                  {tree: files{"a/": "", "a/main.tf": `variable "needed" {}`}, edit: files{"ci/setup.sh": "export TF_VAR_needed=1"}},
	"a script that makes a module":  {tree: files{"a/": sourceAt("../vendored/m"), "Makefile": ""}, edit: files{"Makefile": "all:\n\tgit clone $(URL) vendored\n"}},
	"a module that git ignores":     {tree: files{"a/": sourceAt("../vendored/m"), ".gitignore": ""}, edit: files{".gitignore": "vendored/\n"}},
	"a module in a submodule": {
		tree: files{"a/": sourceAt("../vendored/m"), ".gitmodules": ""},
		edit: files{".gitmodules": "[submodule \"v\"]\n\tpath = vendored\n"},
	},
	"a module beyond a sparse checkout": {
		tree: files{"shared.hcl": ignores("module-not-found") + sourceAt("../modules/${basename(get_terragrunt_dir())}"), "a/": includesLine, "b/": includesLine, "modules/b/main.tf": plainModule, ".git/config": ""},
		edit: files{".git/config": "[core]\n\tsparseCheckout = true\n"},
	},
}

// spelledOut writes each unit as its files.
func spelledOut(sets ...testtree.Files) testtree.Files {
	all := testtree.Files{}
	for _, set := range sets {
		for name, content := range set {
			if strings.HasSuffix(name, "/") {
				if _, hasCode := all[name+"main.tf"]; !hasCode {
					all[name+"main.tf"] = plainModule
				}
				name += "terragrunt.hcl"
			}
			all[name] = content
		}
	}
	return all
}

func TestAWarmRunFollowsEachBearing(t *testing.T) {
	for _, table := range []map[string]bearing{edgeBearings, hiddenBearings, sharedBearings, roleBearings, fileBearings} {
		for name, b := range table {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				before, after := spelledOut(b.tree), spelledOut(b.tree, b.edit)
				edited := slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(name string) bool {
					old, existed := before[name]
					return existed && old == after[name]
				})
				c := newCheckout(t, before)
				c.follow(after, edited)
				c.expectWarmth()
				c.follow(before, edited)
				c.expectWarmth()
			})
		}
	}
}

func TestAWarmRunChecksAllWhenTheSettingsAreNamed(t *testing.T) {
	c := newCheckout(t, spelledOut(files{".tglint.hcl": excludesOld, "a/": readerOf("../nowhere")}))
	testtree.Commit(t, c.dir)
	c.index()
	c.compare(lint.Options{Changed: []string{".tglint.hcl"}})
}

// A module that gains this backend has the state of the unit a, with which it had nothing to do.
const backendOfA = "terraform {\n  backend \"s3\" {\n    bucket = \"b\"\n    key = \"k\"\n    region = \"r\"\n  }\n}\n" + plainModule

// expectToNotice holds warm runs to cold ones after something has changed beside the tree.
func (c *checkout) expectToNotice(tree testtree.Files, change func()) {
	c.t.Helper()
	testtree.Lacks(c.t, c.index(), "shared-state")
	change()
	c.compareEach(tree)
	testtree.Contains(c.t, c.index(), "shared-state")
	c.expectWarmth()
}

func TestAWarmRunNoticesAFetch(t *testing.T) {
	const address = "git::https://example.com/m.git?ref=main"
	tree := spelledOut(files{"a/": stateAt(`"b"`, "k"), "b/": sourceAt(address), "b/main.tf": gone})
	for _, wasFetched := range []bool{false, true} {
		c := newCheckout(t, tree)
		entry := modsource.UserCache(testtree.Env(map[string]string{"XDG_CACHE_HOME": c.cache})).EntryDir(modsource.Parse(address))
		fetch := func(name, code string) {
			testtree.Write(t, entry, files{modsource.RecordFile: fmt.Sprintf(`{"resolved": %q, "moves": true, "tree": %[1]q}`, name), path.Join(name, "main.tf"): code})
		}
		if wasFetched {
			fetch("old", plainModule)
		}
		c.expectToNotice(tree, func() { fetch("new", backendOfA) })
	}
}

func TestAWarmRunNoticesThatACommitHasCome(t *testing.T) {
	c := newCheckout(t, files{"m/main.tf": backendOfA, ".git/config": ownRemote})
	commit := testtree.Commit(t, c.dir)
	object, aside := filepath.Join(c.dir, ".git", "objects", commit[:2], commit[2:]), filepath.Join(t.TempDir(), "commit")
	testtree.Must(t, os.Rename(object, aside))
	tree := spelledOut(files{"a/": stateAt(`"b"`, "k"), "b/": sourceAt(ownModule + commit), "b/main.tf": gone, "m/main.tf": plainModule})
	c.write(tree)
	c.expectToNotice(tree, func() { testtree.Must(t, os.Rename(aside, object)) })
}

func TestAWarmRunNoticesThatARefHasMoved(t *testing.T) {
	tree := spelledOut(files{
		"a/": stateAt(`"b"`, "k"), "b/": sourceAt(ownModule + "v1"), "b/main.tf": gone, "m/main.tf": plainModule,
		".git/config": ownRemote,
	})
	for name, form := range map[string]string{"refs/tags/v1": "%s\n", "packed-refs": "%s refs/tags/v1\n"} {
		// A linked work tree and a submodule keep their refs outside the tree.
		for _, isLinked := range []bool{false, true} {
			t.Run(fmt.Sprint(name, isLinked), func(t *testing.T) {
				c := newCheckout(t, tree)
				gitDir, first := filepath.Join(c.dir, ".git"), testtree.Commit(t, c.dir)
				c.write(files{"m/main.tf": backendOfA})
				second := testtree.Commit(t, c.dir)
				if isLinked {
					gitDir = filepath.Join(c.dir, "..", "elsewhere")
					testtree.Must(t, os.Rename(filepath.Join(c.dir, ".git"), gitDir))
					c.write(files{".git": "gitdir: ../elsewhere\n"})
				}
				testtree.Write(t, gitDir, files{name: fmt.Sprintf(form, first)})
				c.expectToNotice(tree, func() { testtree.Write(t, gitDir, files{name: fmt.Sprintf(form, second)}) })
			})
		}
	}
}

func TestAWarmRunNoticesPermissions(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("permissions do not hold for this user")
	}
	tree := spelledOut(files{"a/": stateAt(`"b"`, "k"), "x/b/": "", "x/b/main.tf": backendOfA})
	for name, mode := range map[string]os.FileMode{"x": 0o100, "x/b": 0o400, "x/b/main.tf": 0, "x/b/terragrunt.hcl": 0} {
		t.Run(name, func(t *testing.T) {
			c := newCheckout(t, tree)
			file := filepath.Join(c.dir, name)
			testtree.Must(t, os.Chmod(file, mode))
			c.expectToNotice(tree, func() { testtree.Must(t, os.Chmod(file, 0o700)) })
			c.index()
			testtree.Must(t, os.Chmod(file, mode))
			defer func() { testtree.Must(t, os.Chmod(file, 0o700)) }()
			c.compareEach(tree)
		})
	}
}
