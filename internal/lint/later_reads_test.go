package lint_test

import (
	"path/filepath"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

func TestAFileThatAnOutputNamesIsReadByTheConsumer(t *testing.T) {
	const want, broken = "error invalid-config app/terragrunt.hcl:2", `{"other": 1}`
	dir := testtree.New(t, testtree.Files{
		"vpc/terragrunt.hcl": "", "vpc/main.tf": `output "file" { value = "../data/zones.json" }`, "data/zones.json": `{"zone": 1}`,
		"app/terragrunt.hcl": "dependency \"vpc\" { config_path = \"../vpc\" }\ninputs = { v = jsondecode(file(dependency.vpc.outputs.file)).zone }",
	})
	testtree.Commit(t, dir)
	editor, result := testtree.Lint(t, dir, lint.Options{})
	testtree.Equal(t, testtree.Findings(editor, result), "")

	editor.Edit(filepath.Join(dir, "data", "zones.json"), []byte(broken))
	result, err := editor.Run(t.Context())
	testtree.Must(t, err)
	testtree.Equal(t, testtree.Findings(editor, result), want)

	testtree.Write(t, dir, testtree.Files{"data/zones.json": broken})
	for _, options := range []lint.Options{{}, {Paths: []string{"data/zones.json"}}, {Changed: []string{"data/zones.json"}}} {
		testtree.Equal(t, testtree.Findings(testtree.Lint(t, dir, options)), want)
	}
}

func TestACacheInsideTheTreeHoldsNoUnits(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"app/terragrunt.hcl": "", ".cache/tglint/sources/x/tree/terragrunt.hcl": ""})
	_, result := testtree.Lint(t, dir, lint.Options{Env: testtree.Env(map[string]string{"XDG_CACHE_HOME": filepath.Join(dir, ".cache")})})
	testtree.Equal(t, len(result.Units), 1)
}
