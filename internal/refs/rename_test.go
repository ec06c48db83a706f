package refs_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

// In these trees the name to rename is `old`. Where it is written `OLD`, it is another thing of the same name, which must stay.

var producer = testtree.Txtar(`
-- modules/net/outputs.tf --
output "old" { value = "a" }
output "other" { value = "b" }
-- net/terragrunt.hcl --
terraform { source = "../modules/net" }
remote_state {
  backend = "s3"
  config  = { bucket = "b", key = "net" }
}
`)

const (
	onNet  = "dependency \"net\" { config_path = \"../net\" }\n"
	reader = "-- app/terragrunt.hcl --\n" + onNet
)

func mocked(mocks string) string {
	return "-- app/terragrunt.hcl --\ndependency \"net\" {\n config_path = \"../net\"\n mock_outputs = " + mocks + "\n}\n"
}

var oldName = regexp.MustCompile(`\bold\b`)

func plant(t *testing.T, files testtree.Files) *tree {
	t.Helper()
	onDisk := testtree.Files{}
	for path, text := range files {
		onDisk[path] = strings.ReplaceAll(text, "OLD", "old")
	}
	return load(t, testtree.New(t, onDisk))
}

// checkRename starts from each `old` in turn, and expects all of them to change, and nothing else.
func checkRename(t *testing.T, files testtree.Files) {
	t.Helper()
	tr := plant(t, files)
	for path, text := range files {
		for _, at := range oldName.FindAllStringIndex(text, -1) {
			from := tr.At(filepath.Join(tr.dir, path), at[0])
			if from == nil {
				t.Fatalf("nothing is named in %s after %q", path, text[:at[0]])
			}
			sites, err := tr.Rename(from, "fresh")
			testtree.Must(t, err)
			changed := tr.renamed(t, sites, "fresh")
			for path, text := range files {
				got, isChanged := changed[filepath.Join(tr.dir, path)]
				if isChanged || oldName.MatchString(text) {
					testtree.Equal(t, string(got), strings.ReplaceAll(oldName.ReplaceAllString(text, "fresh"), "OLD", "old"))
				}
			}
		}
	}
}

func withProducer(archive string) testtree.Files {
	files := maps.Clone(producer)
	maps.Copy(files, testtree.Txtar(archive))
	return files
}

func TestRenameOfAnOutput(t *testing.T) {
	for name, archive := range map[string]string{
		"forms": mocked(`{ old = "m", other = { OLD = 1 } }`) + `inputs = {
  OLD = dependency.net.outputs.old
  b   = "${dependency["net"].outputs["old"]}-OLD" # OLD
  c   = lookup(dependency.net.outputs, "old", "OLD")
  d   = false ? try(dependency.net.outputs, {}).old : dependency.net.outputs.other.OLD
  e   = [for d in [dependency.net] : d.outputs.old if length(d.outputs) > 0]
  f   = [dependency.net][*].outputs.old
  g   = [for dependency in [{ net = { outputs = { OLD = 1 } } }] : dependency.net.outputs.OLD]
}`,
		"every unit of the module": reader + `inputs = { a = dependency.net.outputs.old }
-- net2/terragrunt.hcl --
terraform { source = "${get_repo_root()}/modules//net" }
-- db/terragrunt.hcl --
-- db/main.tf --
output "OLD" { value = 1 }
-- app2/terragrunt.hcl --
dependency "n" { config_path = "../net2" }
dependency "net" { config_path = "../db" }
inputs = { a = dependency.n.outputs.old, b = dependency.net.outputs.OLD }`,
		"read config and alias": "-- shared/deps.hcl --\n" + onNet + `-- app/terragrunt.hcl --
locals {
  deps = read_terragrunt_config("../shared/deps.hcl")
  net  = local.deps.dependency.net.outputs
}
inputs = { a = local.net.old, b = local.deps.dependency.net.outputs.old }`,
		"mocks in a local": mocked(`merge(local.mocks, { "old" = 2 })`) + "locals { mocks = { old = 1 } }",
		"deep merge": `-- root.hcl --
dependency "net" {
  config_path  = "../elsewhere"
  mock_outputs = { old = 1 }
}
inputs = { a = dependency.net.outputs.old }
` + reader + "include {\n path = \"../root.hcl\"\n merge_strategy = \"deep\"\n}",
		"excluded unit": "-- .tglint.hcl --\nexclude = [\"app\"]\n" + reader + "inputs = { a = dependency.net.outputs.old }",
		"stack": `-- units/net/terragrunt.hcl --
terraform { source = "${get_repo_root()}/modules/net" }
-- units/web/terragrunt.hcl --
dependency "net" { config_path = values.net }
inputs = { a = dependency.net.outputs.old }
-- live/terragrunt.stack.hcl --
unit "OLD" {
  source = "../units/net"
  path   = "net"
}
unit "web" {
  source = "../units/web"
  path   = "web"
  values = { net = "../net" }
  autoinclude {
    dependency "auto" { config_path = "../net" }
    inputs = { b = dependency.auto.outputs.old }
  }
}
-- app/terragrunt.hcl --
dependency "live" {
  config_path  = "../live"
  mock_outputs = { OLD = { old = 1 } }
}
inputs = { a = dependency.live.outputs.OLD.old }`,
		"calling modules": `-- modules/all/main.tf --
module "one" { source = "../net" }
module "many" {
  source     = "../net"
  count      = 2
  depends_on = [module.one]
}
module "remote" { source = "a/b/c" }
locals { one = module.one }
output "OLD" { value = [module.one.old, local.one.old, module.many[0].old, module.many[*].old, [for m in module.many : m.old], module.remote.OLD] }`,
		"remote state": `-- app/terragrunt.hcl --
-- app/main.tf --
data "terraform_remote_state" "net" {
  backend  = "s3"
  config   = { bucket = "b", key = "net" }
  defaults = { old = "" }
}
data "terraform_remote_state" "foreign" {
  backend = "s3"
  config  = { bucket = "b", key = "foreign" }
}
output "a" { value = [data.terraform_remote_state.net.outputs.old, data.terraform_remote_state.foreign.outputs.OLD] }`,
		"unrelated trouble": "-- broken/terragrunt.hcl --\ninputs = {\n" + reader + `inputs = { a = run_cmd("terragrunt", "output", "-raw", "other", "--working-dir", "../net") }`,
	} {
		t.Run(name, func(t *testing.T) { checkRename(t, withProducer(archive)) })
	}
}

func TestRenameOfALabelOrALocal(t *testing.T) {
	const include = "include \"root\" {\n path = \"../root.hcl\"\n expose = true\n merge_strategy = \"deep\"\n}\n"
	for name, archive := range map[string]string{
		"shared block": `-- root.hcl --
dependency "old" { config_path = "../net" }
-- a/terragrunt.hcl --
` + include + `inputs = { a = dependency.old.outputs.OLD, b = include.root.dependency["old"].outputs.OLD }
-- b/terragrunt.hcl --
` + include + `dependency old { mock_outputs = { OLD = 1 } }
-- c/terragrunt.hcl --
dependency "OLD" { config_path = "../net" }
inputs = { a = dependency.OLD.outputs.OLD }`,
		"shared read": `-- root.hcl --
inputs = { a = dependency.old.outputs.id }
-- a/terragrunt.hcl --
` + include + `dependency "old" { config_path = "../x" }
-- b/terragrunt.hcl --
` + include + `dependency "old" { config_path = "../y" }
-- c/terragrunt.hcl --
inputs = { a = read_terragrunt_config("../b").dependency.old.outputs.id }`,
		"local": `-- root.hcl --
locals {
  old = 1
  two = local.old + local["old"]
}
-- a/terragrunt.hcl --
` + include + `locals {
  OLD  = include.root.locals.old
  root = read_terragrunt_config(find_in_parent_folders("root.hcl"))
  all  = merge(local.root.locals, { more = 1 })
}
inputs = { OLD = local.OLD, b = local.root.locals.old, c = local.all.old, d = lookup(local.root.locals, "old", 0) }
-- b/terragrunt.hcl --
include {
  path   = "../root.hcl"
  expose = true
}
inputs = { a = include.locals.old, b = read_terragrunt_config("../root.hcl").locals.old }`,
		"file that nothing reads": "-- a/terragrunt.hcl --\n-- spare.hcl --\nlocals {\n old = 1\n b = local.old\n}",
		"stack": `-- unit/terragrunt.hcl --
-- live/terragrunt.stack.hcl --
locals { old = "a" }
unit "a" {
  source = "../unit"
  path   = local.old
  autoinclude {
    inputs = { a = local.old }
  }
}`,
	} {
		t.Run(name, func(t *testing.T) { checkRename(t, testtree.Txtar(archive)) })
	}
}

// refusal renames the first `old` of a file.
func refusal(t *testing.T, files testtree.Files, path, name string) string {
	t.Helper()
	tr := plant(t, files)
	if _, err := tr.Rename(tr.At(filepath.Join(tr.dir, path), oldName.FindStringIndex(files[path])[0]), name); err != nil {
		return err.Error()
	}
	return "it is renamed"
}

func TestRenameOfAnOutputIsRefused(t *testing.T) {
	const shared = "include { path = \"../root.hcl\" }\n"
	for archive, want := range map[string]string{
		reader + `inputs = { a = merge(jsondecode("{\"old\": 1}"), dependency.net.outputs).old }`:                                    "from a computed object too",
		reader + "inputs = dependency.net.outputs":                                                                                   "passed on as a whole, at app/terragrunt.hcl:2",
		reader + "inputs = { a = jsonencode([dependency.net]) }":                                                                     "passed on as a whole",
		reader + `inputs = { a = dependency.net.outputs[get_env("K", "old")] }`:                                                      "indexed by a computed key",
		reader + "inputs = { for k, v in dependency.net.outputs : k => v }":                                                          "looped over",
		reader + `inputs = { a = contains(keys(dependency.net.outputs), "old") }`:                                                    "listed by keys()",
		reader + "inputs = { a = dependency.net.outputs.old":                                                                         "app/terragrunt.hcl does not parse",
		reader + `inputs = { a = run_cmd("terragrunt", "output", "-raw", "old", "--working-dir", "../net") }`:                        "a command or script asks for it",
		reader + "inputs = { a = run_cmd(\"./get.sh\") }\n-- app/get.sh --\ncd ../net && terragrunt output -json | jq .old.value":    "a command or script",
		reader + "inputs = { a = dependency.net.outputs.fresh }":                                                                     `"fresh" is already taken, at app/terragrunt.hcl:2`,
		mocked(`jsondecode("{\"old\": 1}")`):                                                                                         "its mock is computed",
		mocked(`{ for k in ["old"] : k => 1 }`):                                                                                      "its mock is computed",
		mocked("local.m") + "locals { m = { old = 1 } }\ninputs = local.m":                                                           "passed on as a whole",
		"-- modules/net/more.tf --\noutput {":                                                                                        "modules/net/more.tf does not parse",
		"-- modules/net/more.tf --\noutput \"fresh\" { value = 1 }":                                                                  "already taken, at modules/net/more.tf:1",
		"-- net/more.tf --\noutput \"fresh\" { value = 1 }":                                                                          "already taken, at net/more.tf:1",
		"-- modules/net/tests/a.tftest.hcl --\nrun \"a\" { x = output.old }":                                                         "a test of the module names it",
		"-- ci/deploy.sh --\nterragrunt output -raw old":                                                                             "a script may ask for it, at ci/deploy.sh:1",
		"-- all/main.tf --\nmodule \"n\" { source = \"../modules/net\" }\noutput \"a\" { value = module.n }":                         "passed on as a whole, at all/main.tf:2",
		"-- app/terragrunt.hcl --\ndependency \"x\" { config_path = run_cmd(\"where\") }\ninputs = { a = dependency.x.outputs.old }": "app/terragrunt.hcl:2 may read it",
		`-- net/terragrunt.hcl --
terraform {
  source = "../modules/net"
  after_hook "show" {
    commands = ["apply"]
    execute  = ["tofu", "output", "old"]
  }
}`: "a command or script asks for it",
		`-- app/main.tf --
module "n" { source = "../modules/net" }
-- app/terragrunt.hcl --
generate "more" {
  path      = "more.tf"
  if_exists = "overwrite"
  contents  = "output \"a\" { value = module.n.old }"
}`: "named in generated code, at app/terragrunt.hcl:1",
		"-- root.hcl --\ninputs = { a = dependency.net.outputs.old }\n" + reader + shared + "-- db/terragrunt.hcl --\n-- db/main.tf --\noutput \"old\" { value = 1 }\n" +
			"-- b/terragrunt.hcl --\ndependency \"net\" { config_path = \"../db\" }\n" + shared: "the shared line root.hcl:1 serves another producer too, in db",
	} {
		testtree.Contains(t, refusal(t, withProducer(archive), "modules/net/outputs.tf", "fresh"), want)
	}
	for _, name := range []string{"", "1a", "a b", "a.b", `a"`, "for"} {
		testtree.Contains(t, refusal(t, producer, "modules/net/outputs.tf", name), "is not a valid name")
	}
	for config, want := range map[string]string{
		`terraform { source = "git::https://example.com/net.git?ref=v1" }`:                                               "its module is remote",
		"generate \"o\" {\n path = \"o.tf\"\n if_exists = \"skip\"\n contents = \"output \\\"old\\\" { value = 1 }\"\n}": "generated code",
		"": "nothing in the tree declares it",
	} {
		files := withProducer(reader + "inputs = { a = dependency.net.outputs.old }\n-- net/terragrunt.hcl --\n" + config)
		testtree.Contains(t, refusal(t, files, "app/terragrunt.hcl", "fresh"), want)
	}
}

func TestRenameOfALabelOrALocalIsRefused(t *testing.T) {
	const (
		local   = "-- env.hcl --\nlocals { old = 1 }\n-- a/terragrunt.hcl --\n"
		label   = "-- env.hcl --\ndependency \"old\" { config_path = \"../x\" }\n-- a/terragrunt.hcl --\ninclude { path = \"../env.hcl\" }\n"
		readEnv = `read_terragrunt_config("../env.hcl")`
	)
	for archive, want := range map[string]string{
		local + "inputs = merge(" + readEnv + ".locals, {})":                                          "passed on as a whole, at a/terragrunt.hcl:1",
		local + "inputs = { all = " + readEnv + " }":                                                  "passed on as a whole",
		local + "inputs = { a = " + readEnv + `.locals[lower("OLD")] }`:                               "computed key",
		local + "inputs = { a = try(" + readEnv + ".locals.fresh, 1) }":                               "already taken",
		local + "inputs = { a = " + readEnv + ".locals.old":                                           "does not parse",
		local + `inputs = { a = read_terragrunt_config("${run_cmd("x")}/env.hcl").locals.old }`:       "cannot be worked out",
		local + `inputs = { a = read_terragrunt_config("../${get_env("E", "env")}.hcl").locals.old }`: "cannot be worked out",
		label + `dependency "fresh" { config_path = "../y" }`:                                         "already taken, at a/terragrunt.hcl:2",
		label + "inputs = { for k, d in dependency : k => d.outputs.id }":                             "looped over",
		label + `inputs = { a = dependency[lower("OLD")].outputs.id }`:                                "computed key",
		label + "inputs = { a = dependency.old.outputs.id":                                            "does not parse",
	} {
		testtree.Contains(t, refusal(t, testtree.Txtar(archive), "env.hcl", "fresh"), want)
	}
}

func TestLocalsThatShareALineAreRenamedFromThere(t *testing.T) {
	const unit = `include { path = find_in_parent_folders("root.hcl") }`
	files := testtree.Files{
		"root.hcl":    `inputs = { a = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals.old }`,
		"dev/env.hcl": "locals { old = 1 }", "dev/a/terragrunt.hcl": unit, "prod/env.hcl": "locals { old = 2 }", "prod/a/terragrunt.hcl": unit,
	}
	testtree.Contains(t, refusal(t, files, "dev/env.hcl", "fresh"), "the shared line root.hcl:1 reads it from prod/env.hcl too")
	tr := plant(t, files)
	sites, err := tr.Rename(tr.At(filepath.Join(tr.dir, "root.hcl"), strings.Index(files["root.hcl"], "old }")), "fresh")
	testtree.Must(t, err)
	testtree.Equal(t, len(tr.renamed(t, sites, "fresh")), 3)
}
