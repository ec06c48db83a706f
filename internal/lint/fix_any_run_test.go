package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/testtree"
)

const (
	inDev = `get_env("STAGE", "prod") == "dev"`

	mocksOnApply = `# app/terragrunt.hcl
dependency "p" {
  config_path  = "../p"
  mock_outputs = { id = "mock" }
}
inputs = { v = dependency.p.outputs.id }
`
	guardedCommand = `# app/terragrunt.hcl
locals { p = jsondecode(run_cmd("terragrunt", "output", "-json", "--working-dir", "../p")) }
inputs = { v = try(local.p.id.value, "none") }
`
	plainOutput = `output "id" { value = "x" }`
)

func excludeBlock(condition, more string) string {
	return "exclude {\n  if = " + condition + "\n  actions = [\"all\"]\n" + more + "\n}"
}

func producer(config, code string) string {
	return "# p/terragrunt.hcl\n" + config + "\n# p/main.tf\n" + code + "\n"
}

// expectFix holds that a tree gets a fix if the reason is "", and otherwise that it gets none for that reason.
func expectFix(t *testing.T, text string, options lint.Options, reason string) (fixed string) {
	t.Helper()
	session, result := testtree.Lint(t, tree(t, text), options)
	fixes, err := session.FixAll(t.Context(), result, nil)
	testtree.Must(t, err)
	help := ""
	for _, f := range fixes.Left.Findings {
		help += f.Help + "\n"
	}
	if reason != "" {
		testtree.Equal(t, len(fixes.Changes), 0)
		testtree.Contains(t, help, "there is no automatic fix, because ", reason)
		return ""
	}
	if len(fixes.Changes) != 1 {
		t.Fatalf("no fix: %s", help)
	}
	return string(fixes.Changes[0].After)
}

func TestAFixNeedsOutputsInEveryRun(t *testing.T) {
	const leftOut, mayBeNull, unknownCode = "can leave out p", "may be null", "is not fetched"
	const flag = "feature \"off\" { default = false }\n"
	const counted = "variable \"on\" { default = true }\nresource \"terraform_data\" \"r\" { count = var.on ? 1 : 0 }\n"
	const passed = "variable \"id\" { type = string }\noutput \"id\" { value = var.id }"
	const child = "module \"m\" {\n  source = \"./m\"\n  id = %s\n}\noutput \"id\" { value = module.m.id }\n# p/m/main.tf\n" + passed
	other := func(config string) string {
		return "# other/terragrunt.hcl\ndependencies { paths = [\"../p\"] }\n" + config + "\n"
	}
	for name, c := range map[string]struct {
		tree, reason string
		options      lint.Options
	}{
		"a constant":            {tree: producer("", plainOutput)},
		"an id under count":     {tree: producer("", counted+`output "id" { value = terraform_data.r[0].id }`)},
		"a splat":               {tree: producer("", counted+`output "id" { value = terraform_data.r[*].id }`)},
		"a fallback, not null":  {tree: producer("", counted+`output "id" { value = try(terraform_data.r[0].id, "") }`)},
		"a fixed input":         {tree: producer(`inputs = { id = "x" }`, passed)},
		"a child's output":      {tree: producer("", fmt.Sprintf(child, `"x"`))},
		"never excluded":        {tree: producer(excludeBlock("false", ""), plainOutput)},
		"excluded from destroy": {tree: producer("exclude {\n  if = "+inDev+"\n  actions = [\"destroy\"]\n}", plainOutput)},
		"a varying provider":    {tree: producer("generate \"p\" {\n  path = \"p.tf\"\n  if_exists = \"overwrite\"\n  contents = \"# ${get_env(\"R\", \"a\")}\"\n}", plainOutput)},

		"an unset variable":    {tree: producer(excludeBlock(inDev, ""), plainOutput), reason: leftOut},
		"a set variable":       {tree: producer(excludeBlock(inDev, ""), plainOutput), reason: leftOut, options: lint.Options{Env: testtree.Env(map[string]string{"STAGE": "prod"})}},
		"a given variable":     {tree: producer(excludeBlock(inDev, ""), plainOutput), reason: leftOut, options: lint.Options{Variables: map[string]string{"STAGE": "prod"}}},
		"a flag":               {tree: producer(flag+excludeBlock("feature.off.value", ""), plainOutput), reason: leftOut},
		"a given flag":         {tree: producer(flag+excludeBlock("feature.off.value", ""), plainOutput), reason: leftOut, options: lint.Options{Features: map[string]string{"off": "false"}}},
		"a command":            {tree: producer(excludeBlock(`run_cmd("stage") == "dev"`, ""), plainOutput), reason: leftOut},
		"an absent file":       {tree: producer(excludeBlock(`fileexists("off")`, ""), plainOutput), reason: leftOut},
		"varying actions":      {tree: producer("exclude {\n  if = true\n  actions = [get_env(\"A\", \"destroy\")]\n}", plainOutput), reason: leftOut},
		"skip":                 {tree: producer("skip = "+inDev, plainOutput) + "# .tglint.hcl\nterragrunt_version = \"0.85.1\"\n", reason: leftOut},
		"exclude_dependencies": {tree: producer("", plainOutput) + other(excludeBlock(inDev, "exclude_dependencies = true")), reason: leftOut},

		"a varying input":   {tree: producer("inputs = { id = "+inDev+` ? null : "x" }`, passed), reason: mayBeNull},
		"count":             {tree: producer("", counted+`output "id" { value = one(terraform_data.r[*].id) }`), reason: mayBeNull},
		"count under a try": {tree: producer("inputs = { on = true }", counted+`output "id" { value = try(terraform_data.r[0].id, null) }`), reason: mayBeNull},
		"a TF_VAR_ switch":  {tree: producer("", counted+`output "id" { value = var.on ? "x" : null }`), reason: mayBeNull},
		"an attribute":      {tree: producer("", "resource \"aws_instance\" \"r\" {}\noutput \"id\" { value = aws_instance.r.public_ip }"), reason: mayBeNull},
		"null to a child":   {tree: producer("", counted+fmt.Sprintf(child, `var.on ? "x" : null`)), reason: mayBeNull},

		"an unfetched module": {tree: producer(`terraform { source = "git::https://example.com/m.git" }`, ""), reason: unknownCode},
		"a varying source":    {tree: producer(`terraform { source = get_env("M", "../m") }`, "") + "# m/outputs.tf\n" + plainOutput, reason: unknownCode},
		"a varying include":   {tree: producer(`include { path = get_env("I", "../a.hcl") }`, plainOutput) + "# a.hcl\nlocals {}\n", reason: unknownCode},
		"generated outputs": {
			tree:   producer("generate \"o\" {\n  path = \"o.tf\"\n  if_exists = \"overwrite\"\n  disable = "+inDev+"\n  contents = \"output \\\"id\\\" { value = 1 }\"\n}", "locals {}"),
			reason: unknownCode,
		},
	} {
		t.Run("mocks/"+name, func(t *testing.T) { expectFix(t, mocksOnApply+c.tree, c.options, c.reason) })
		t.Run("run_cmd/"+name, func(t *testing.T) { expectFix(t, guardedCommand+c.tree, c.options, c.reason) })
	}
}

func TestAFixNeedsTheSameBlockInEveryRun(t *testing.T) {
	block := func(settings string) string {
		return "# app/terragrunt.hcl\ndependency \"p\" {\n  mock_outputs = { id = \"m\" }\n" + settings + "\n}\ninputs = { v = dependency.p.outputs.id }\n"
	}
	const racing = "# app/terragrunt.hcl\ninputs = { v = OUTPUTS }\n"
	const merged = "config_path = \"../p\"\nmock_outputs_merge_strategy_with_state = \"shallow\""
	const switched = "variable \"on\" { default = true }\noutput \"other\" { value = 1 }\noutput \"id\" { value = var.on ? \"x\" : null }"
	set := lint.Options{Env: testtree.Env(map[string]string{"STAGE": "prod"})}
	given := lint.Options{Variables: map[string]string{"STAGE": "prod"}}
	for name, c := range map[string]struct{ tree, reason string }{
		"config_path":           {block("config_path = " + inDev + ` ? "../p" : "../vpc"`), "config_path can differ"},
		"enabled":               {block("config_path = \"../vpc\"\nenabled = !(" + inDev + ")"), "enabled can differ"},
		"skip_outputs":          {block("config_path = \"../vpc\"\nskip_outputs = " + inDev), "with skip_outputs"},
		"a merged output":       {block(merged) + producer("", plainOutput), ""},
		"a merged null":         {block(merged) + producer("", switched), "merged with the state"},
		"a file or directory":   {"# app/terragrunt.hcl\ndependency \"p\" { config_path = " + inDev + ` ? "../vpc" : "../vpc/terragrunt.hcl" }`, "may name a directory"},
		"an edge":               {racing, ""},
		"an edge that excludes": {racing + excludeBlock(inDev, "exclude_dependencies = true"), "exclude_dependencies of app"},
		"a cycle by enabled":    {racing + "# vpc/terragrunt.hcl\ndependency \"a\" {\n  config_path = \"../app\"\n  skip_outputs = true\n  enabled = " + inDev + "\n}\n", "would make a cycle"},
		"a cycle by paths":      {racing + "# vpc/terragrunt.hcl\ndependencies { paths = " + inDev + ` ? ["../app"] : [] }`, "would make a cycle"},
	} {
		t.Run(name, func(t *testing.T) { expectFix(t, c.tree, set, c.reason) })
		t.Run(name+", with the variable given", func(t *testing.T) { expectFix(t, c.tree, given, c.reason) })
	}
}

func TestAGuardStaysWhereAVariableCanTakeTheValueAway(t *testing.T) {
	const code = "variable \"on\" { default = true }\nvariable \"keys\" { default = [\"a\"] }\n" + plainOutput +
		"\noutput \"nat\" { value = var.on ? \"x\" : null }\noutput \"ids\" { value = { for key in var.keys : key => \"x\" } }"
	for read, want := range map[string]string{
		"id.value":    "v = dependency.p.outputs.id }",
		"nat.value":   `v = try(dependency.p.outputs.nat, "none")`,
		"ids.value.a": `v = try(dependency.p.outputs.ids.a, "none")`,
	} {
		consumer := strings.Replace(guardedCommand, "id.value", read, 1)
		testtree.Contains(t, expectFix(t, consumer+producer("", code), lint.Options{}, ""), want)
	}
}

func TestMocksForThePlanReachNoApply(t *testing.T) {
	const list = "mock_outputs = { id = \"m\" }\nmock_outputs_allowed_terraform_commands = "
	for block, reason := range map[string]string{
		list + "[\"plan\"]\n":                 "",
		"enabled = !(" + inDev + ")\n":        "can be disabled",
		list + inDev + " ? [] : [\"plan\"]\n": "may let apply use",
	} {
		base, head := pair{block: block, value: "OUT.id"}, pair{block: block, value: "OUT.port", db: out("port", "1")}
		_, result := reviewOf(t, base.files(), head.files(), lint.Options{Variables: map[string]string{"STAGE": "prod"}})
		i := slices.IndexFunc(result.Findings, func(f diag.Finding) bool { return f.Rule == "output-not-applied" })
		if i < 0 {
			t.Fatalf("no finding for %s", block)
		}
		testtree.Equal(t, result.Findings[i].SuggestedFix != nil, reason == "")
		testtree.Contains(t, result.Findings[i].Help, reason)
	}
}
