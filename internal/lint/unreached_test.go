package lint_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// unreachedTree has a unit that takes its module by URL and generates var.region, and one that reaches modules/db.
var unreachedTree = testtree.Txtar(`
-- live/app/terragrunt.hcl --
terraform { source = "git::https://example.test/infra.git//modules/app?ref=v1" }
generate "region" {
  path      = "region.tf"
  if_exists = "overwrite"
  contents  = "variable \"region\" { default = 1 }"
}
-- live/db/terragrunt.hcl --
terraform { source = "../../modules//db" }
-- modules/db/main.tf --
output "a" { value = var.nosuch }
-- modules/app/main.tf --
output "a" { value = var.region }
output "b" { value = var.nosuch }
output "c" { value = local.nosuch } # tglint-ignore: undeclared-reference
module "disk" {
  source = "../disk"
  size   = 1
}
-- modules/disk/main.tf --
variable "size" {}
`)

const (
	inApp = "warning undeclared-reference modules/app/main.tf:2"
	inDB  = "error undeclared-reference modules/db/main.tf:1"
)

func findingsIn(t *testing.T, dir string, options lint.Options) string {
	t.Helper()
	return testtree.Findings(testtree.Lint(t, dir, options))
}

func TestPathsSelectUnreachedModules(t *testing.T) {
	dir := testtree.New(t, unreachedTree)
	for path, want := range map[string]string{
		".": inApp + "\n" + inDB, "live": inDB, "modules/app": inApp, "modules/disk": "", "modules/disk/main.tf": inApp, "modules/db/main.tf": inDB,
	} {
		testtree.Equal(t, findingsIn(t, dir, lint.Options{Paths: []string{path}}), want)
	}
}

func TestChangedSelectsUnreachedModulesColdOrWarm(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"modules/disk/main.tf", "", inApp + "\nwarning module-call-mismatch modules/app/main.tf:6"},
		{"live/app/terragrunt.hcl", "", "warning undeclared-reference modules/app/main.tf:1\n" + inApp},
		{"live/db/terragrunt.hcl", "", strings.Replace(inDB, "error", "warning", 1)},
		{"modules/db/main.tf", "", ""},
		{"modules/new/main.tf", `output "a" { value = var.region }`, ""},
	} {
		dir := testtree.New(t, unreachedTree)
		testtree.Commit(t, dir)
		warm := lint.Options{UsesCache: true, Env: testtree.Env(map[string]string{"XDG_CACHE_HOME": t.TempDir()})}
		testtree.Lint(t, dir, warm)
		testtree.Write(t, dir, testtree.Files{c.file: c.content})
		warm.Changed = []string{c.file}
		testtree.Equal(t, findingsIn(t, dir, lint.Options{Changed: warm.Changed}), c.want)
		testtree.Equal(t, findingsIn(t, dir, warm), c.want)
	}
}

func TestTheBaseHidesOldFindingsOfUnreachedModules(t *testing.T) {
	dir := testtree.New(t, unreachedTree)
	base := testtree.Commit(t, dir)
	testtree.Write(t, dir, testtree.Files{"modules/app/more.tf": `output "d" { value = var.other }`})
	testtree.Equal(t, findingsIn(t, dir, lint.Options{Base: base}), "warning undeclared-reference modules/app/more.tf:1")
}

func TestABaselineHoldsFindingsOfUnreachedModules(t *testing.T) {
	dir := testtree.New(t, unreachedTree)
	options := lint.Options{Baseline: filepath.Join(dir, "baseline.json"), IgnoreBaseline: true}
	session, result := testtree.Lint(t, dir, options)
	_, err := session.WriteBaseline(options.Baseline, result)
	testtree.Must(t, err)
	options.IgnoreBaseline = false
	testtree.Equal(t, findingsIn(t, dir, options), "")

	// A syntax error hides the name that would be reported, and so does not make its entry stale.
	for content, stale := range map[string]int{"variable {{": 0, `variable "nosuch" {}`: 1} {
		testtree.Write(t, dir, testtree.Files{"modules/app/more.tf": content})
		_, result = testtree.Lint(t, dir, options)
		testtree.Equal(t, len(result.StaleEntries), stale)
	}
}

func TestASessionNoticesEditsToUnreachedModules(t *testing.T) {
	dir := testtree.New(t, unreachedTree)
	session, _ := testtree.Lint(t, dir, lint.Options{Watch: true})
	testtree.Write(t, dir, testtree.Files{"modules/app/more.tf": `variable "nosuch" {}`})
	testtree.Equal(t, session.Refresh(), true)
	result, err := session.Run(t.Context())
	testtree.Must(t, err)
	testtree.Equal(t, testtree.Findings(session, result), inDB)
}
