package main

import (
	"strings"
	"testing"

	"tglint/internal/testtree"
)

// everyOutput joins all that tglint prints or stores about a tree with a unit app.
func everyOutput(t *testing.T, files testtree.Files) string {
	t.Helper()
	dir := testtree.New(t, testtree.VPC, testtree.Files{"app/main.tf": `variable "v" { type = any }`}, files)
	var all strings.Builder
	for _, line := range []string{
		"-v", "-f short", "-f json", "-f sarif", "-f github", "-f gitlab", "-f junit", "explain -v app", "explain -f json app",
		"graph", "graph -f json", "--write-baseline b.json",
	} {
		got := runInEnv(dir, map[string]string{"S": "hunter"}, line)
		testtree.Equal(t, got.status == exitTrouble, false)
		all.WriteString(got.stdout + got.stderr)
	}
	return strings.ToLower(all.String() + testtree.Read(t, dir, "b.json"))
}

func TestCredentialsInURLsReachNoOutput(t *testing.T) {
	for _, url := range []string{
		"git::https://bot:hunter/x@example.test/m.git//x?ref=v1", "git::https://bot:a@hunter@example.test/m.git", "https://hunter@example.test/m.zip",
		"git::https://bot:hunter//x?y@example.test/m.git", "https://example.test/m.zip?token=hunter", "bot:hunter@example.test/m.git",
	} {
		all := everyOutput(t, testtree.Files{
			"db/terragrunt.hcl":         `terraform { source = "` + url + `" }`,
			"lost/terragrunt.hcl":       `dependency "x" { config_path = "` + url + `" }`,
			"live/terragrunt.stack.hcl": "unit \"a\" {\n  source = \"" + url + "\"\n  path = \"a\"\n}",
			"app/terragrunt.hcl":        onVPC + strings.ReplaceAll(`inputs = { v = ["URL", file("URL"), dependency.vpc.outputs["URL"]], "URL" = dependency.vpc.outputs.id, w = "URL" }`, "URL", url),
		})
		testtree.Contains(t, all, "example.test", "***", "unknown-output", "unknown-input", "dependency-not-found")
		testtree.Equal(t, linesWith(all, "hunter"), "")
	}
}

func linesWith(text, part string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		if strings.Contains(line, part) {
			lines.WriteString(line)
		}
	}
	return lines.String()
}

func TestKeysFromTheEnvironmentReachNoOutput(t *testing.T) {
	const (
		id      = "dependency.vpc.outputs.id"
		outputs = `jsondecode(run_cmd("terragrunt", "output", "-json", "--working-dir", "../vpc"))`
		skipped = "dependency \"vpc\" {\n  config_path = \"../vpc\"\n  skip_outputs = true\n  mock_outputs = { id = \"m\" }\n}\n"
	)
	for name, c := range map[string]struct{ app, vpc, shows string }{
		"input":        {app: onVPC + `inputs = { (get_env("S")) = ` + id + ` }`, shows: `no variable "(sensitive)"`},
		"its sibling":  {app: onVPC + `inputs = { (get_env("S")) = 1, plain = ` + id + ` }`, shows: `no variable "plain"`},
		"merged input": {app: onVPC + `inputs = merge({ v = 1 }, { "x_${upper(get_env("S"))}" = ` + id + ` })`, shows: "inputs.(sensitive)"},
		"for":          {app: onVPC + `inputs = { for k in [get_env("S")] : k => ` + id + ` }`, shows: "inputs.(sensitive)"},
		"for on merge": {app: onVPC + `inputs = { for k, _ in merge({ (get_env("S")) = 1 }) : k => ` + id + ` }`, shows: "inputs.(sensitive)"},
		"key as value": {app: `inputs = { v = [for k, _ in merge({ (get_env("S")) = 1 }) : k] }`, shows: `["(sensitive)"]`},
		"mock key":     {app: "dependency \"vpc\" {\n  config_path = \"../vpc\"\n  mock_outputs = { (get_env(\"S\")) = 1 }\n}\ninputs = { v = dependency.vpc.outputs.hunted }", vpc: "generate \"o\" {\n  path = \"o.tf\"\n  if_exists = \"overwrite\"\n  contents = \"output \\\"hunted\\\" { value = 1 }\"\n}", shows: "mock-missing-output"},
		"nested":       {app: `inputs = { v = merge({ a = 1 }, { (get_env("S")) = 2 }, { "${get_env("S")}2" = 3 }) }`, shows: `"(sensitive) 2"`},
		"mocked":       {app: skipped + `inputs = { (get_env("S")) = ` + id + ` }`, shows: `input "(sensitive)" holds`},
		"command":      {app: "locals { o = " + outputs + " }\n" + `inputs = { (get_env("S")) = try(local.o.id.value, "") }`, shows: "run_cmd() -> (sensitive)"},
		"pick":         {app: `inputs = { v = ` + outputs + `[get_env("S")].value }`, shows: `no output "(sensitive)"`},
		"output":       {app: onVPC + `inputs = { v = [dependency.vpc.outputs[get_env("S")], lookup(dependency.vpc.outputs, get_env("S"), 1)] }`, shows: "dependency.vpc.outputs"},
		"label":        {app: skipped + `generate = { (get_env("S")) = { path = "a.txt", if_exists = "skip", contents = ` + id + ` } }`, shows: `generate "(sensitive)"`},
		"offered key":  {app: onVPC + `inputs = { v = dependency.vpc.outputs.tags.hunted }`, vpc: `inputs = { tags = merge({ a = 1 }, { (get_env("S")) = 2 }) }`, shows: "unknown-output"},
		"offered output": {
			app: onVPC + `inputs = { v = dependency.vpc.outputs.hunted }`, shows: "it offers id",
			vpc: "generate \"o\" {\n  path = \"o.tf\"\n  if_exists = \"overwrite\"\n  contents = \"output \\\"${get_env(\"S\")}\\\" { value = 1 }\"\n}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			all := everyOutput(t, testtree.Files{
				"app/terragrunt.hcl": c.app, "vpc/terragrunt.hcl": c.vpc, "vpc/tags.tf": "variable \"tags\" { type = any }\noutput \"tags\" { value = var.tags }",
			})
			testtree.Equal(t, linesWith(all, c.shows) != "", true)
			testtree.Equal(t, linesWith(all, "hunter"), "")
		})
	}
}

func TestSourceLinesMaskValuesAndKeepNames(t *testing.T) {
	const block = "dependency \"vpc\" {\n  config_path = \"../vpc\"\n  mock_outputs = { \"id\" = \"hunter\", pin = 4711 } # was \"hunter\"\n"
	for name, c := range map[string]struct {
		file, text string
		shows      []string
	}{
		"commands": {
			text:  block + "  mock_outputs_allowed_terraform_commands = [\"plan\", \"apply\"]\n}\ninputs = { v = dependency.vpc.outputs[\"id\"] }",
			shows: []string{`= ["plan", "apply"]`, `{ "id" = "******", pin = **** }`, `outputs["id"]`},
		},
		"arguments": {
			text:  block + "}\ninputs = { v = \"hunter${dependency.vpc.outputs.id}${get_env(\"t\", \"hunter\")}${file(\"main.tf\")}\" }",
			shows: []string{`"******${dependency.vpc.outputs.id}${get_env("t", "******")}${file("main.tf")}"`},
		},
		"heredoc": {
			text:  "\ufeff" + strings.ReplaceAll(onVPC+"inputs = {\n  v = <<E\nhunter ${dependency.vpc.outputs.idd}\nE\n}\n", "\n", "\r\n"),
			shows: []string{"*******${dependency.vpc.outputs.idd}"},
		},
		"command": {
			text:  `inputs = { v = try(run_cmd("terragrunt", "output", "-raw", "id", "--working-dir", "../vpc"), "hunter") }`,
			shows: []string{`"terragrunt", "output", "-raw", "id", "--working-dir", "../vpc"`},
		},
		"JSON": {
			file: ".json", shows: []string{`"config_path": "../vpc"`, `{"id": "******"}`, `"${dependency.vpc.outputs.id}"`},
			text: `{"dependency": {"vpc": {"config_path": "../vpc", "mock_outputs": {"id": "hunter"}}},` + "\n" + `"inputs": {"v": "${dependency.vpc.outputs.id}"}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			all := everyOutput(t, testtree.Files{"app/terragrunt.hcl" + c.file: c.text, "app/main.tf": strings.Replace(testtree.Deploys, "{}", "{ sensitive = true }", 1)})
			testtree.Contains(t, all, c.shows...)
			testtree.Equal(t, linesWith(all, "hunter")+linesWith(all, "= 4711"), "")
		})
	}
}

func TestPathsLoseOnlyWhatTheEnvironmentPutThere(t *testing.T) {
	for config, shows := range map[string]string{
		`terraform { source = "../modules/${get_env("S")}-app" }`:                      "modules/${s}-app",
		`locals { f = find_in_parent_folders("${get_env("S")}/common-vars.yaml") }`:    "no parent folder holds ${s}/common-vars.yaml",
		`locals { f = find_in_parent_folders("${get_env("UNSET", "dev")}.hcl") }`:      "no parent folder holds dev.hcl",
		`locals { f = find_in_parent_folders(format("%s.hcl", upper(get_env("S")))) }`: "no parent folder holds (sensitive).hcl",
		`locals { f = file("${get_repo_root()}/modules/vpc/${get_env("S")}.yaml") }`:   "modules/vpc/${s}.yaml is not there",
		`locals { f = file("/${get_env("S")}/keys/id.pub") }`:                          "/${s}/keys/id.pub is outside",
		`include { path = "../env-${get_env("S")}.hcl" }`:                              "env-${s}.hcl is not there",
		`locals { f = run_cmd("${get_env("S")}/lookup.sh") }`:                          "the output of lookup.sh",
		`terraform { source = "../modules/${upper(get_env("S"))}/app" }`:               "modules/(sensitive)/app",
		`terraform { source = "git::https://example.test/${get_env("S")}/app.git" }`:   "git::https://example.test/${s}/app.git",
	} {
		all := everyOutput(t, testtree.Files{"app/terragrunt.hcl": config, "modules/vpc/main.tf": ""})
		testtree.Contains(t, all, shows)
		testtree.Equal(t, linesWith(all, "hunter"), "")
	}
}

func TestPathsInSharedFilesAreMaskedAlikeForEachUnit(t *testing.T) {
	const unit = `include { path = "../root.hcl" }`
	all := everyOutput(t, testtree.Files{
		"app/terragrunt.hcl": unit, "db/terragrunt.hcl": unit, "env.hcl": `locals { name = get_env("UNSET", "dev") }`,
		"root.hcl": `locals {
  env  = read_terragrunt_config(find_in_parent_folders("env.hcl"))
  vars = find_in_parent_folders("${get_env("S")}/${local.env.locals.name}-vars.yaml")
}`,
	})
	testtree.Contains(t, all, "no parent folder holds ${s}/dev-vars.yaml (app, db)")
	testtree.Equal(t, linesWith(all, "hunter")+linesWith(all, "(sensitive)"), "")
}

func TestLiteralCredentialsReachNoSnippet(t *testing.T) {
	all := everyOutput(t, testtree.Files{
		"db/terragrunt.hcl":  "remote_state {\n  backend = \"s3\"\n  config = { secret_key = \"hunter\", bucket = local.nope }\n}",
		"web/terragrunt.hcl": `inputs = { password = "hunter" {{`,
		"app/terragrunt.hcl": onVPC + "inputs = { v = dependency.vpc.outputs.id }",
	})
	testtree.Contains(t, all, `secret_key = "******", bucket = local.nope`, `password = "******"`)
	testtree.Equal(t, linesWith(all, "hunter"), "")
}

func TestDiffShowsACredentialOnlyIfThePatchNeedsIt(t *testing.T) {
	const block = "dependency \"vpc\" {\n  config_path = \"../vpc\"\n  mock_outputs = { id = \"mock\" }\n}\ninputs = { v = dependency.vpc.outputs.id }\n"
	treeWith := func(config string) string {
		return testtree.New(t, testtree.VPC, testtree.Files{"app/main.tf": testtree.Deploys, "app/terragrunt.hcl": config})
	}
	near := treeWith(block + `locals { token = "hunter" }`)
	patch := run(near, "--diff")
	testtree.Contains(t, patch.stdout, "+  mock_outputs_allowed_terraform_commands")
	testtree.Lacks(t, patch.stdout+patch.stderr, "hunter", "***", "credential")

	adjacent := treeWith(strings.Replace(block, `"mock" }`, `"mock", password = "hunter", url = "https://a:hunter@example.test" }`, 1))
	patch = run(adjacent, "--diff")
	testtree.Contains(t, patch.stdout, `password = "hunter"`)
	testtree.Contains(t, patch.stderr, "contains a credential")
	for _, shown := range []outcome{run(adjacent, "--diff --color always"), runWith(app{workDir: adjacent, stdoutIsTerminal: true}, "--diff --color never")} {
		testtree.Contains(t, shown.stdout, `password = "******"`)
		testtree.Lacks(t, shown.stdout, "hunter")
	}
}
