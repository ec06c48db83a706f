package main

import (
	"strings"
	"testing"

	"tglint/internal/testtree"
)

const vpcBlock = "dependency \"vpc\" {\n  config_path = \"../vpc\"\n}\n"

func TestUsesFindsEachKindOfRead(t *testing.T) {
	const state = "data \"terraform_remote_state\" \"net\" {\n  backend = \"local\"\n  config  = { path = \"../vpc/terraform.tfstate\" }\n}\n"
	const all, unsure = "(all outputs, or one by a computed name)\n", "(from a unit that cannot be worked out, perhaps this one)\n"
	for name, c := range map[string]struct {
		files testtree.Files
		want  string
	}{
		"input": {
			testtree.Files{"app/terragrunt.hcl": vpcBlock + "inputs = { a = dependency.vpc.outputs.id, b = dependency.vpc.outputs.subnets }"},
			"id\n  app/terragrunt.hcl:4 -> input a\n\n1 read of \"id\" of vpc by name, in 1 unit.\n",
		},
		"lookup": {
			testtree.Files{"app/terragrunt.hcl": vpcBlock + `inputs = { a = lookup(dependency.vpc.outputs, "id", "") }`},
			"id\n  app/terragrunt.hcl:4 -> input a\n\n",
		},
		"setting": {
			testtree.Files{"app/terragrunt.hcl": vpcBlock + "generate \"g\" {\n  path = \"g.tf\"\n  if_exists = \"skip\"\n  contents = \"# ${dependency.vpc.outputs.id}\"\n}"},
			"id\n  app/terragrunt.hcl:7 -> generate \"g\"\n\n",
		},
		"include": {
			testtree.Files{"shared.hcl": vpcBlock + "inputs = { a = dependency.vpc.outputs.id }", "app/terragrunt.hcl": `include { path = "../shared.hcl" }`},
			"id\n  shared.hcl:4 -> input a (in app)\n\n",
		},
		"branch not taken": {
			testtree.Files{"app/terragrunt.hcl": vpcBlock + `inputs = { a = false ? dependency.vpc.outputs.id : "" }`},
			"id\n  app/terragrunt.hcl:4 (not used here)\n\n",
		},
		"all outputs": {
			testtree.Files{"app/terragrunt.hcl": vpcBlock + "inputs = dependency.vpc.outputs"},
			all + "  app/terragrunt.hcl:4 -> inputs\n\nNothing surely reads \"id\" of vpc by name, but 1 read above may.\n",
		},
		"read config": {
			testtree.Files{
				"shared/deps.hcl":    vpcBlock,
				"app/terragrunt.hcl": "locals { c = read_terragrunt_config(\"../shared/deps.hcl\") }\ninputs = { a = local.c.dependency.vpc.outputs.id }",
			},
			"id\n  app/terragrunt.hcl:2 -> input a (read_terragrunt_config)\n\n",
		},
		"command": {
			testtree.Files{"app/terragrunt.hcl": `inputs = { a = run_cmd("terragrunt", "output", "-raw", "id", "--working-dir", "../vpc") }`},
			"id\n  app/terragrunt.hcl:1 -> input a (run_cmd)\n\n",
		},
		"remote state": {
			testtree.Files{"app/terragrunt.hcl": "", "app/data.tf": state, "app/main.tf": "locals {\n  a = data.terraform_remote_state.net.outputs.id\n}\n"},
			"id\n  app/main.tf:2 -> local.a (remote_state)\n\n",
		},
		"unknown producer": {
			testtree.Files{"app/terragrunt.hcl": "dependency \"x\" {\n  config_path = run_cmd(\"./where\")\n}\ninputs = { a = dependency.x.outputs.id }"},
			unsure + "  app/terragrunt.hcl:4 -> input a\n\nNothing surely",
		},
		"nobody": {
			testtree.Files{"app/terragrunt.hcl": vpcBlock + "inputs = { b = dependency.vpc.outputs.subnets }"},
			"Nothing in this tree reads \"id\" of vpc.\n",
		},
		"hook on its own state": {
			testtree.Files{"app/terragrunt.hcl": "terraform {\n  after_hook \"h\" {\n    commands = [\"apply\"]\n    execute = [\"tofu\", \"output\", \"id\"]\n  }\n}"},
			"Nothing in this tree reads",
		},
		"broken config": {
			testtree.Files{"app/terragrunt.hcl": "inputs = {"},
			"Nothing reads \"id\" of vpc in the code that tglint could read.\nnote: configs that were not read in full may hold more reads: app\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, testtree.VPC, c.files)
			got := run(dir, "uses vpc id").stdout
			if !strings.HasPrefix(got, c.want) {
				t.Errorf("got:\n%s\nwant it to start with:\n%s", got, c.want)
			}
			validate(t, "uses", run(dir, "uses vpc -f json").stdout)
		})
	}
}

func TestUsesKeepsTextAndSecrets(t *testing.T) {
	testtree.Lacks(t, run(hostileTree(t), "uses vpc").stdout, "\x1b", "\n::error::")
	dir := testtree.New(t, testtree.VPC, testtree.Files{
		"app/terragrunt.hcl": vpcBlock + `inputs = {
  a = dependency.vpc.outputs[get_env("NAME")]
  b = run_cmd("terragrunt", "output", "-raw", get_env("NAME"), "--working-dir", "../vpc")
}`,
	})
	for _, line := range []string{"uses vpc", "graph"} {
		got := run(dir, line+" --env NAME=hunter2").stdout
		testtree.Contains(t, got, "all outputs")
		testtree.Lacks(t, got, "hunter2")
	}
}
