package refs_test

import (
	"testing"

	"tglint/internal/testtree"
)

const isRenamed = "it is renamed"

// readingState is a unit whose var.v comes from the environment.
func readingState(fallback, config, read string) string {
	return app + `inputs = { v = get_env("V", "` + fallback + `") }
-- app/main.tf --
variable "v" {}
data "terraform_remote_state" "peer" {
  backend = "s3"
  config  = { ` + config + ` }
}
output "a" { value = data.terraform_remote_state.peer.` + read + " }\n"
}

func TestRenameWithAVariableInARemoteState(t *testing.T) {
	for name, archive := range map[string]string{
		"profile":               readingState("dev", `bucket = "b", key = "net", profile = var.v`, "outputs.old"),
		"bucket":                readingState("b", `bucket = var.v, key = "net"`, "outputs.old"),
		"bucket of another key": readingState("b", `bucket = var.v, key = "db"`, "outputs"),
		"key in another bucket": readingState("net", `bucket = "other", key = var.v`, "outputs.OLD"),
	} {
		t.Run(name, func(t *testing.T) { checkRename(t, withProducer(archive)) })
	}
	const mayRead = "whose address is not fixed may read it, at app/main.tf:6"
	for name, c := range map[string]struct{ archive, want string }{
		"key that names it now":     {readingState("net", `bucket = "b", key = var.v`, "outputs.old"), mayRead},
		"bucket that may hold it":   {readingState("other", `bucket = var.v, key = "net"`, "outputs.old"), mayRead},
		"all outputs of some state": {readingState("db", `bucket = "b", key = var.v`, "outputs"), mayRead},
		"owner whose bucket varies": {readingState("db", `bucket = "other", key = var.v`, "outputs.old") + `-- net/terragrunt.hcl --
terraform { source = "../modules/net" }
remote_state {
  backend = "s3"
  config  = { bucket = get_env("B", "b"), key = "net" }
}`, mayRead},
	} {
		t.Run(name, func(t *testing.T) {
			testtree.Contains(t, refusal(t, withProducer(c.archive), "modules/net/outputs.tf", "fresh"), c.want)
		})
	}
}

func TestRenameWithAVariableInACommand(t *testing.T) {
	const (
		readsAll = "reads all outputs"
		anyUnit  = "through a path that cannot be worked out"
		output   = `"terragrunt", "output", "-json", `
		script   = "\n-- app/get.sh --\nexport AWS_PROFILE=$1\ncd \"../$2\" && terragrunt output -json"
	)
	running := func(args string) string { return "inputs = { a = run_cmd(" + args + ") }" }
	hook := func(args string) string {
		return "terraform {\n before_hook \"h\" {\n commands = [\"apply\"]\n execute = [" + args + "]\n }\n}"
	}
	for config, want := range map[string]string{
		running(output + `"--working-dir", "../db", "--log-level", get_env("L", "info")`):              isRenamed,
		running(`"--terragrunt-quiet", ` + output + `"--working-dir", "../db${get_env("S", "")}"`):     isRenamed,
		running(`"sh", "-c", "cd ../db && AWS_PROFILE=${get_env("P", "a")} terragrunt output -json"`):  isRenamed,
		running(`"./get.sh", get_env("P", "a"), "db"`) + script:                                        isRenamed,
		hook(output + `"--working-dir", "${get_repo_root()}/db", "--log-level", get_env("L", "info")`): isRenamed,
		running(output + `"--working-dir", "../n${get_env("S", "o")}"`):                                readsAll,
		running(output + `"--working-dir", "../${get_env("PEER", "db")}"`):                             anyUnit,
		running(output + `get_env("FLAG", "--working-dir=../db")`):                                     anyUnit,
		running(`"./get.sh", "a", get_env("PEER", "db")`) + script:                                     anyUnit,
		running(`"sh", "-c", get_env("COMMAND", "cd ../db && terragrunt output")`):                     anyUnit,
		running(`[` + output + `"--working-dir", get_env("PEER", "../db")]...`):                        anyUnit,
		hook(output + `"--working-dir", "${get_repo_root()}/${get_env("PEER", "db")}"`):                anyUnit,
	} {
		t.Run(config, func(t *testing.T) {
			testtree.Contains(t, refusal(t, withProducer(db+app+config), "modules/net/outputs.tf", "fresh"), want)
		})
	}
}

func TestRenameWithASubmoduleThatIsNotCheckedOut(t *testing.T) {
	const (
		refused = "the submodule lib is not checked out"
		tree    = `-- .gitmodules --
[submodule "lib"]
	path = lib
-- root.hcl --
locals { old = 1 }
-- modules/inner/main.tf --
output "old" { value = 1 }
-- modules/net/main.tf --
module "inner" { source = "../inner" }
`
		library = app + "terraform { source = \"../lib//app\" }\n"
	)
	for name, c := range map[string]struct{ archive, from, want string }{
		"local":                     {library, "root.hcl", isRenamed},
		"local, library of calls":   {"-- all/main.tf --\nmodule \"a\" { source = \"../lib/a\" }", "root.hcl", isRenamed},
		"output of a called module": {library, "modules/inner/main.tf", isRenamed},
		"output in a state":         {library, "modules/net/outputs.tf", refused},
		"nothing leads into it":     {"", "root.hcl", refused},
		"it has units":              {library + `dependency "a" { config_path = "../lib/a" }`, "root.hcl", refused},
		"it has includes":           {library + `include { path = "../lib/a.hcl" }`, "root.hcl", refused},
	} {
		t.Run(name, func(t *testing.T) {
			testtree.Contains(t, refusal(t, withProducer(tree+c.archive), c.from, "fresh"), c.want)
		})
	}
}
