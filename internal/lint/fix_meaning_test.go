package lint_test

import (
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

const typedOutputs = `# vpc/typed.tf
resource "terraform_data" "r" {}
output "on" { value = terraform_data.r.id == "x" }
output "pem" { value = terraform_data.r.output }
output "zones" { value = toset(["a", "b"]) }
`

var commands = strings.NewReplacer("RUN(", `run_cmd("terragrunt", "--working-dir", "../vpc", "output", `)

func fixesFor(t *testing.T, text string) lint.Fixes {
	t.Helper()
	session, result := testtree.Lint(t, tree(t, typedOutputs+commands.Replace(text)), lint.Options{})
	fixes, err := session.FixAll(t.Context(), result, nil)
	testtree.Must(t, err)
	return fixes
}

func readAndUse(read, use string) string {
	return "# app/terragrunt.hcl\nlocals {\n  a = " + read + "\n}\ninputs = { v = " + use + " }\n"
}

func TestAFixKeepsValueAndType(t *testing.T) {
	const outputs = "dependency.vpc.outputs"
	for _, c := range []struct{ read, use, want, mocks string }{
		{`try(RUN("-raw", "on"), "")`, `local.a == "true"`, `try(tostring(` + outputs + `.on), "") == "true"`, `{ on = "mock-on" }`},
		{`RUN("-raw", "pem")`, `local.a`, `trimsuffix(` + outputs + `.pem, "\n")`, `{ pem = "mock-pem" }`},
		{`trimspace(RUN("-raw", "pem"))`, `local.a`, `trimspace(` + outputs + `.pem)`, `{ pem = "mock-pem" }`},
		{`try(RUN("-json", "id"), "")`, `local.a`, `try(jsonencode(` + outputs + `.id), "")`, `{}`},
		{`try(jsondecode(OUTPUTS).id.value, "placeholder")`, `local.a`, outputs + `.id`, `{ id = "placeholder" }`},
		{`try(jsondecode(OUTPUTS).pem.value, "none")`, `local.a`, `try(` + outputs + `.pem, "none")`, `{ pem = "none" }`},
		{`jsondecode(OUTPUTS)`, `[try(local.a.id.value, "a"), try(local.a.id.value, "b")]`, `[try(` + outputs + `.id, "a"), try(` + outputs + `.id, "b")]`, `{}`},
		{`jsondecode(OUTPUTS).zones.value`, `local.a[0]`, `jsondecode(jsonencode(` + outputs + `.zones))[0]`, ``},
		{`jsondecode(OUTPUTS).zones.value`, `local.a == ["a", "b"]`, `jsondecode(jsonencode(` + outputs + `.zones)) == ["a", "b"]`, ``},
		{`jsondecode(OUTPUTS).zones.value`, `{ all = local.a }`, `{ all = ` + outputs + `.zones }`, ``},
		{`jsondecode(OUTPUTS)`, `{ for k, o in local.a : k => o.value }`, `{ for k, o in jsondecode(jsonencode(` + outputs + `)) : k => o }`, `{}`},
	} {
		t.Run(c.read+" as "+c.use, func(t *testing.T) {
			fixes := fixesFor(t, readAndUse(c.read, c.use))
			if len(fixes.Changes) != 1 {
				t.Fatalf("no fix: %s", fixes.Left.Findings[0].Help)
			}
			fixed := string(fixes.Changes[0].After)
			testtree.Contains(t, fixed, "inputs = { v = "+c.want+" }")
			if c.mocks == "" {
				testtree.Lacks(t, fixed, "mock_outputs")
				return
			}
			testtree.Contains(t, fixed, "mock_outputs = "+c.mocks+"\n", `"providers", "refresh"`)
			testtree.Lacks(t, fixed, `"apply"`)
		})
	}
}

func TestTheHelpSaysWhyThereIsNoFix(t *testing.T) {
	const id = `try(jsondecode(OUTPUTS).id.value, "none")`
	mocked := func(settings string) string {
		return "# app/terragrunt.hcl\ndependency \"p\" {\n  mock_outputs = { id = \"m\", extra = \"m\" }\n" + settings + "\n}\ninputs = { v = dependency.p.outputs.id }\n"
	}
	const cycle = "# vpc/terragrunt.hcl\ndependencies { paths = [\"../app\"] }\n# app/terragrunt.hcl\ninputs = { v = OUTPUTS }\n"
	for name, c := range map[string]struct{ tree, reason string }{
		"the human form":      {readAndUse(`RUN("id")`, `local.a`), "prints for people"},
		"the type":            {readAndUse(`try(jsondecode(OUTPUTS).id.type, "")`, `local.a`), "`type` and `sensitive` members"},
		"all of the JSON":     {readAndUse(`jsondecode(OUTPUTS)`, `local.a`), "`type` and `sensitive` members"},
		"another flag":        {readAndUse(`RUN("-raw", "id", "--feature=a=b")`, `local.a`), "the flag feature"},
		"a random part":       {readAndUse(`"${`+id+`}-${uuid()}"`, `[local.a, local.a]`), "local.a calls uuid()"},
		"an unused command":   {readAndUse(id+"\n  login = run_cmd(\"login\", local.a)", `local.a`), "local.login calls run_cmd()"},
		"an assertion":        {readAndUse(id+"\n  check = regex(\"^[a-zA-Z]\", local.a)", `local.a`), "no setting uses local.check"},
		"all locals":          {readAndUse(id, `[local.a, local]`), "locals as a whole"},
		"a captured name":     {readAndUse(id, `[for dependency in [1] : local.a]`), "loop variable"},
		"a varying producer":  {readAndUse(`run_cmd("terragrunt", "output", "-raw", "id", "--working-dir", get_env("P", "../vpc"))`, `local.a`), "on the environment"},
		"state never found":   {readAndUse(`run_cmd("tofu", "-chdir=../vpc", "output", "-raw", "id")`, `local.a`), "would change what is deployed"},
		"a guarded singular":  {"# app/terragrunt.hcl\nDEP_VPC\ninputs = { v = try(dependency.vpc.output.id, 1) }\n", "would replace the fallback"},
		"merged mocks":        {mocked("config_path = \"../vpc\"\nmock_outputs_merge_strategy_with_state = \"shallow\""), "merged with the state"},
		"merged, and remote":  {mocked("config_path = \"../far\"\nmock_outputs_merge_with_state = true") + "# far/terragrunt.hcl\nterraform { source = \"git::https://example.com/m.git\" }\n", "merged with the state"},
		"skipped elsewhere":   {mocked("config_path = \"../vpc\"\nskip_outputs = get_env(\"SKIP\", \"false\")"), "with skip_outputs"},
		"a cycle":             {cycle, "a finding of dependency-cycle"},
		"a cycle that is off": {cycle + "# .tglint.hcl\nexclude = [\"vpc\"]\nrule \"dependency-cycle\" { severity = \"off\" }\n", "a finding of dependency-cycle"},
	} {
		t.Run(name, func(t *testing.T) {
			fixes := fixesFor(t, c.tree)
			testtree.Equal(t, len(fixes.Changes), 0)
			testtree.Contains(t, fixes.Left.Findings[0].Help, "there is no automatic fix, because ", c.reason)
		})
	}
}

func TestOneBadFixInABatchStopsNoOther(t *testing.T) {
	text := "# vpc/terragrunt.hcl\ndependencies { paths = [\"../c\"] }\n# common.hcl\ninputs = { v = OUTPUTS }\n"
	for _, name := range []string{"a", "b", "c", "d"} {
		text += "# " + name + "/terragrunt.hcl\ninclude { path = \"../common.hcl\" }\n"
	}
	fixes := fixesFor(t, text)
	testtree.Equal(t, len(fixes.Changes), 3)
	// The one finding that the units share is still there for c.
	testtree.Equal(t, fixes.Fixed, 0)
}
