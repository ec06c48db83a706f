package lint_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tglint/internal/limit"
	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// repeat writes a text n times over, with a number for each @.
func repeat(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(text, "@", fmt.Sprint(i)))
	}
	return all.String()
}

// assertLinear counts the bytes that some work allocates at one size and at four times that.
func assertLinear(t *testing.T, size int, prepare func(size int) (work func())) {
	t.Helper()
	cost := func(size int) uint64 {
		work := prepare(size)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		work()
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := cost(size), cost(4*size); large > 6*small {
		t.Errorf("a size of %d takes %d bytes, and one of %d takes %d", size, small, 4*size, large)
	}
}

func withMockedBlocks(blocks int) testtree.Files {
	return testtree.Files{
		"app/main.tf": testtree.Deploys,
		"app/terragrunt.hcl": repeat(blocks, "dependency \"p@\" {\n  config_path  = \"../vpc\"\n  mock_outputs = { id = \"mock\" }\n}\n") +
			input("["+repeat(blocks, "dependency.p@.outputs.id, ")+"]"),
	}
}

func TestTheFixesOfOneFileTakeLinearWork(t *testing.T) {
	assertLinear(t, 20, func(blocks int) func() {
		dir := testtree.New(t, testtree.VPC, withMockedBlocks(blocks))
		return func() {
			testtree.Equal(t, fixAll(t, dir) > 0, true)
			testtree.Equal(t, strings.Count(testtree.Read(t, dir, "app/terragrunt.hcl"), "mock_outputs_allowed"), blocks)
		}
	})
}

func TestAFixThatFailsKeepsNoOtherFromItsFile(t *testing.T) {
	const block = "dependency %q {\n  config_path = \"../%[1]s/terragrunt.hcl\"\n}\n"
	// With an edge to loop, app would be on a cycle.
	dir := testtree.New(t, copies(2, testtree.Files{"p@/terragrunt.hcl": "", "p@/main.tf": `output "id" { value = 1 }`}), testtree.Files{
		"loop/terragrunt.hcl": `dependencies { paths = ["../app"] }`, "loop/main.tf": `output "id" { value = 1 }`, "app/main.tf": `variable "v" {}`,
		"app/terragrunt.hcl": fmt.Sprintf(block, "p000") + fmt.Sprintf(block, "loop") + fmt.Sprintf(block, "p001") +
			input("[dependency.p000.outputs.id, dependency.loop.outputs.id, dependency.p001.outputs.id]"),
	})
	fixAll(t, dir)
	testtree.Contains(t, testtree.Read(t, dir, "app/terragrunt.hcl"), `"../p000"`, `"../p001"`, `"../loop/terragrunt.hcl"`)
}

func TestAnInputThatManyUnitsLackTakesLinearWork(t *testing.T) {
	assertLinear(t, 200, func(units int) func() {
		dir := testtree.New(t, testtree.Files{"mod/main.tf": `variable "password" {}`}, copies(units, testtree.Files{"u@/terragrunt.hcl": unitOfModule("")}))
		return func() {
			_, result := testtree.Lint(t, dir, lint.Options{})
			testtree.Equal(t, len(result.ByUnit()), units)
		}
	})
}

// costlyModules each pass a limit. The reason must hold the text that is their key.
func costlyModules() map[string]testtree.Files {
	main := func(code string) testtree.Files { return testtree.Files{"mod/main.tf": code} }
	nested := testtree.Files{"mod/m8/main.tf": "", "mod/main.tf": "module \"a\" { source = \"./m0\" }\n"}
	for level := range 8 {
		nested[fmt.Sprintf("mod/m%d/main.tf", level)] = fmt.Sprintf("module \"m\" {\n source = \"../m%d\"\n count = 10\n}\n", level+1)
	}
	return map[string]testtree.Files{
		"r.a has more instances than the limit of 10000":        main(`resource "r" "a" { count = 1e12 }`),
		"r.a5 would give the unit more instances":               main(repeat(20, "resource \"r\" \"a@\" { count = 9000 }\n")),
		"r.a has a dynamic block that makes more blocks":        main("resource \"r\" \"a\" {\n" + nest("dynamic \"d\" {\nfor_each = range(50)\ncontent {\n", "", "}\n}\n", 6) + "}"),
		"r.a takes more steps for its instances":                main("resource \"r\" \"a\" {\n count = 100\n v = " + burn(100, "count.index") + "\n}"),
		"module.a and the modules below it have more instances": nested,
		"an expression of the module takes more steps":          main(`output "a" { value = ` + burn(4000, "1") + " }"),
		"references are chained deeper than the limit of 25000": main(backwardChain(26_000)),
		"modules call each other beyond the limit of 8 levels":  main(`module "a" { source = "./" }`),
	}
}

func TestABlockPastALimitSpoilsNoOther(t *testing.T) {
	// The mistake is in the last block, and only its second instance has it.
	rest := testtree.Files{"mod/z.tf": "resource \"r\" \"z\" {\n count = 2\n v = [\"a\"][count.index]\n}\n"}
	for reason, module := range costlyModules() {
		t.Run(reason, func(t *testing.T) {
			session, result := testtree.Lint(t, testtree.New(t, module, rest, testtree.Files{"app/terragrunt.hcl": unitOfModule("")}), lint.Options{})
			testtree.Contains(t, fmt.Sprint(result.AllUndecided()), reason)
			testtree.Contains(t, testtree.Findings(session, result), "module-expression-fails mod/z.tf:3")

			dir := testtree.New(t, module, testtree.VPC)
			_, unreached := testtree.Lint(t, dir, lint.Options{})
			testtree.Contains(t, fmt.Sprint(unreached.AllUndecided()), reason, filepath.Join(dir, "mod"))
		})
	}
}

func TestUnreachedModulesPastTheBudgetAreUndecided(t *testing.T) {
	const modules = 30
	costly := testtree.Files{"m@/main.tf": costlyOutputs("1")}
	dir := testtree.New(t, copies(modules, costly), testtree.Files{"app/terragrunt.hcl": input("local.typo"), "app/main.tf": `variable "v" {}`})
	session, result := testtree.Lint(t, dir, lint.Options{})
	testtree.Contains(t, testtree.Findings(session, result), "app/terragrunt.hcl:1")
	undecided := fmt.Sprint(result.AllUndecided())
	testtree.Contains(t, undecided, fmt.Sprintf("no unit reaches take more steps than the limit of %d", limit.StepsOfRun(modules)), filepath.Join(dir, "m029"))
	testtree.Lacks(t, undecided, filepath.Join(dir, "m000"))
}
