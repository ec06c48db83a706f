package refs_test

import (
	"testing"

	"tglint/internal/testtree"
)

const (
	// localNet keeps the producer's state beside its config.
	localNet = "-- net/terragrunt.hcl --\nterraform { source = \"../modules/net\" }\n"
	app      = "-- app/terragrunt.hcl --\n"
	netState = `file("../net/terraform.tfstate")`
	readsOld = "inputs = { a = try(dependency.net.outputs.old, \"\") }\n"
	// db is another producer with an output of the same name.
	db = "-- db/terragrunt.hcl --\n-- db/main.tf --\noutput \"OLD\" { value = 1 }\n"
)

func dependingOn(configPath string) string {
	return app + "dependency \"net\" { config_path = " + configPath + " }\n" + readsOld
}

func TestRenameReachesIndirectReaders(t *testing.T) {
	for name, archive := range map[string]string{
		"state file": localNet + db + app + `locals {
  text  = ` + netState + `
  state = try(jsondecode(local.text), {})
}
inputs = {
  a = try(jsondecode(` + netState + `).outputs.old.value, "")
  b = jsondecode(local.text).outputs["old"].value
  c = jsondecode(file("../db/terraform.tfstate")).outputs.OLD.value
  d = local.state.serial
  e = [for name in ["net"] : jsondecode(file("../${name}/terraform.tfstate")).outputs.old.value]
  f = false ? local.state.outputs.old.value : fileexists("../net/terraform.tfstate")
}`,
		"state file on disk, under any name": `-- net/terragrunt.hcl --
terraform { source = "../modules/net" }
remote_state {
  backend = "local"
  config  = { path = "${get_terragrunt_dir()}/../states/net.json" }
}
-- .gitignore --
states
-- states/net.json --
{"outputs": {"OLD": {"value": 1}}}
` + app + `inputs = { a = jsondecode(file("../states/net.json")).outputs.old.value }`,
		"other files": app + `inputs = { a = jsondecode(file("data.json")).outputs.OLD, b = file(get_env("KEY", "data.json")) }
-- app/data.json --
{"outputs": {"OLD": 1}}`,
		"variable path to units of one module": db + dependingOn(`"../${get_env("STAGE", "dev")}/net"`) + `-- dev/net/terragrunt.hcl --
terraform { source = "../../modules/net" }`,
		"variable path that cannot lead to it": db + app + `dependency "db" { config_path = "../db${get_env("SUFFIX", "")}" }
inputs = { a = dependency.db.outputs.OLD }`,
		"variable that the settings declare": db + dependingOn(`"../${get_env("PEER", "db")}"`) + `-- .tglint.hcl --
environment "prod" { env = { PEER = "net" } }`,
		"path that refers to itself": app + `locals { path = "${get_env("A", "")}${local.path}${local.path}" }
inputs = { a = file(local.path) }`,
		"variable include": reader + `include { path = "../stages/${get_env("STAGE", "dev")}.hcl" }
-- stages/dev.hcl --
-- stages/prod.hcl --
` + readsOld,
		"remote state of an excluded unit": "-- .tglint.hcl --\nexclude = [\"net\"]\n" + app + `-- app/main.tf --
data "terraform_remote_state" "net" {
  backend = "s3"
  config  = { bucket = "b", key = "net" }
}
output "a" { value = data.terraform_remote_state.net.outputs.old }`,
	} {
		t.Run(name, func(t *testing.T) { checkRename(t, withProducer(archive)) })
	}
}

func TestRenameIsRefusedForIndirectReaders(t *testing.T) {
	const (
		mayRead  = "app/terragrunt.hcl:2 may read it, through a path that cannot be worked out"
		servesDB = "app/terragrunt.hcl:2 serves another producer too, in db"
		input    = localNet + app + "\ninputs = { a = "
	)
	for name, c := range map[string]struct{ archive, want string }{
		"whole state":      {input + "jsondecode(" + netState + ") }", "passed on as a whole, at app/terragrunt.hcl:2"},
		"state as text":    {input + `regex("old", ` + netState + ") }", "its state file is used as text, at app/terragrunt.hcl:2"},
		"committed state":  {input + "jsondecode(" + netState + ").outputs.old.value }\n-- net/terraform.tfstate --\n{}", "a state file that is committed, at app/terragrunt.hcl:2"},
		"state in a text":  {input + `"state: ${` + netState + `}" }`, "its state file is used as text"},
		"variable state":   {input + `jsondecode(file("../${get_env("PEER", "db")}/terraform.tfstate")).outputs.old.value }`, mayRead},
		"workspace state":  {input + `jsondecode(file("../net/terraform.tfstate.d/a/terraform.tfstate")).outputs.old.value }`, mayRead},
		"downloaded state": {input + `jsondecode(run_cmd("aws", "s3", "cp", "s3://b/net", "-")).outputs.old.value }`, mayRead},
		"state in a module": {
			app + "-- app/main.tf --\noutput \"a\" { value = jsondecode(file(\"${path.module}/../net/terraform.tfstate\")).outputs.old.value }",
			"app/main.tf:1 may read it",
		},
		"state in a data source": {
			app + "-- app/main.tf --\noutput \"a\" { value = jsondecode(data.local_file.state.content).outputs.old.value }",
			"app/main.tf:1 may read it",
		},
		"state in a script": {"-- ci/deploy.sh --\njq -r .outputs.old.value net/terraform.tfstate", "a script may ask for it, at ci/deploy.sh:1"},

		"absent submodule": {"-- .gitmodules --\n[submodule \"apps\"]\n\tpath = live/apps", "the submodule live/apps is not checked out"},

		"variable":            {db + dependingOn(`"../${get_env("PEER", "db")}"`), mayRead},
		"variable in a local": {db + dependingOn(`local.path`) + `locals { path = format("../%s", get_env("PEER", "db")) }`, mayRead},
		"feature flag":        {db + dependingOn(`"../${feature.peer.value}"`) + `feature "peer" { default = "db" }`, mayRead},
		"branch in a path":    {db + dependingOn(`"../${get_env("A", "") == "" ? "db" : "net"}"`), servesDB},
		"table of paths":      {db + dependingOn(`"../${local.peers[get_env("A", "a")]}/"`) + `locals { peers = { a = "db", b = "net" } }`, servesDB},
		"variable source": {
			app + "dependency \"net\" { config_path = \"../db\" }\n" + readsOld + `-- db/terragrunt.hcl --
terraform { source = "../modules//${get_env("MODULE", "db")}" }
-- modules/db/main.tf --
output "old" { value = 1 }`,
			"app/terragrunt.hcl:2 serves another producer too, in modules/db",
		},
		"variable in a command": {
			db + input + `run_cmd("terragrunt", "output", "-raw", "old", "--working-dir", "../${get_env("PEER", "db")}") }`, mayRead,
		},
		"variable remote state": {
			app + `inputs = { key = get_env("PEER", "db") }
-- app/main.tf --
variable "key" {}
data "terraform_remote_state" "peer" {
  backend = "s3"
  config  = { bucket = "b", key = var.key }
}
output "a" { value = data.terraform_remote_state.peer.outputs.old }`,
			"whose address is not fixed may read it, at app/main.tf:6",
		},
	} {
		t.Run(name, func(t *testing.T) {
			testtree.Contains(t, refusal(t, withProducer(c.archive), "modules/net/outputs.tf", "fresh"), c.want)
		})
	}
}
