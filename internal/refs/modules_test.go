package refs_test

import (
	"testing"

	"tglint/internal/testtree"
)

func generating(path, ifExists, contents string) string {
	return "generate \"g\" {\n path = \"" + path + "\"\n if_exists = \"" + ifExists + "\"\n contents = <<EOF\n" + contents + "\nEOF\n}\n"
}

func TestRenameFollowsTheAssembledModule(t *testing.T) {
	const netUnit = "-- net/terragrunt.hcl --\nterraform { source = \"../modules/net\" }\n"
	for name, archive := range map[string]string{
		"override of the output": reader + readsOld + "-- net/outputs_override.tf --\noutput \"old\" { sensitive = true }",
		"override of a source": db + `-- all/main.tf --
module "n" { source = "../db" }
output "a" { value = module.n.old }
-- all/main_override.tf --
module "n" { source = "../modules/net" }`,
		"override of a local": `-- all/z.tf --
module "n" { source = "../modules/net" }
locals { n = {} }
output "a" { value = try(local.n.old, "") }
-- all/override.tf --
locals { n = module.n }`,
		"override of a remote state": app + `-- app/main.tf --
data "terraform_remote_state" "net" {
  backend = "s3"
  config  = { bucket = "b", key = "foreign" }
}
output "a" { value = data.terraform_remote_state.net.outputs.old }
-- app/override.tf --
data "terraform_remote_state" "net" {
  config = { bucket = "b", key = "net" }
}`,
		"file for each engine": `-- all/main.tf --
module "n" { source = "../modules/net" }
locals { n = module.n }
output "a" { value = try(local.n.old, "") }
-- all/main.tofu --
locals { n = {} }
-- modules/net/outputs.tofu --
output "old" { value = 1 }`,
		"file that a unit replaces": reader + readsOld + `-- net2/terragrunt.hcl --
terraform { source = "../modules/net" }
-- net2/outputs.tf --
output "OLD" { value = 1 }
-- app2/terragrunt.hcl --
dependency "net" { config_path = "../net2" }
inputs = { a = dependency.net.outputs.OLD }`,
		"generated file that is skipped": reader + readsOld + netUnit + generating("outputs.tf", "skip", `output "OLD" { value = 1 }`),
		"call from beside the config": app + `terraform { source = "../modules//all" }
-- modules/all/main.tf --
-- app/more.tf --
module "n" { source = "../net" }
output "a" { value = module.n.old }`,
	} {
		t.Run(name, func(t *testing.T) { checkRename(t, withProducer(archive)) })
	}
}

func TestRenameIsRefusedForTheAssembledModule(t *testing.T) {
	const caller = "-- app/main.tf --\nmodule \"n\" { source = \"../modules/net\" }\n" + app
	for name, c := range map[string]struct{ archive, want string }{
		"declared twice":        {"-- net/more.tf --\noutput \"old\" { value = 1 }", "a unit declares it twice"},
		"partly unknown text":   {caller + generating("more.tf", "overwrite", "${run_cmd(\"x\")} {\noutput \"a\" { value = module.n.old }"), "app/terragrunt.hcl:1"},
		"generated in a folder": {app + generating("sub/a.tf", "overwrite", "module \"n\" { source = \"../../modules/net\" }\nlocals { a = module.n.old }"), "generated code"},
		"remote state of the other engine": {app + `-- app/main.tofu --
-- app/main.tf --
data "terraform_remote_state" "net" {
  backend = "s3"
  config  = { bucket = "b", key = "net" }
}
output "a" { value = data.terraform_remote_state.net.outputs.old }`, "app/main.tf:5 may read it"},
	} {
		t.Run(name, func(t *testing.T) {
			testtree.Contains(t, refusal(t, withProducer(c.archive), "modules/net/outputs.tf", "fresh"), c.want)
		})
	}
}
