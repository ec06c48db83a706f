package lint_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tglint/internal/limit"
	"tglint/internal/lint"
	"tglint/internal/testtree"
	"tglint/internal/tfeval"
)

// copies writes some files n times over, with a number for each @.
func copies(n int, files testtree.Files) testtree.Files {
	all := testtree.Files{}
	for i := range n {
		number := strings.NewReplacer("@", fmt.Sprintf("%03d", i))
		for name, content := range files {
			all[number.Replace(name)] = number.Replace(content)
		}
	}
	return all
}

func bigModule(outputs int) testtree.Files {
	const part = `variable "v@" {
  type    = map(string)
  default = {}
}
locals { l@ = merge(var.v@, { n = "${var.name}-@" }) }
output "o@" { value = local.l@.n }
`
	code := "variable \"name\" {}\n"
	for i := range outputs {
		code += strings.ReplaceAll(part, "@", fmt.Sprint(i))
	}
	return testtree.Files{"mod/main.tf": code}
}

func unitOfModule(inputs string) string {
	return "terraform { source = \"../mod\" }\ninputs = { " + inputs + " }\n"
}

func reader(expr string) string {
	return "dependency \"p\" { config_path = \"../p@\" }\n" + input(expr)
}

func moduleIn(result *lint.Result, dir, unit string) *tfeval.RootModule {
	return result.Simulation.Unit(filepath.Join(dir, unit)).Module
}

// allocated counts the bytes that linting a tree allocates.
func allocated(t *testing.T, files ...testtree.Files) int {
	t.Helper()
	dir := testtree.New(t, files...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	testtree.Lint(t, dir, lint.Options{})
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestAnEditToACalledModuleReachesTheOutputs(t *testing.T) {
	files := bigModule(20)
	files["mod/calls.tf"] = "module \"m\" {\n  source = \"./m\"\n  for_each = var.v1\n  id = each.value\n}\n" +
		"output \"a\" { value = module.m }\noutput \"b\" { value = module.m[\"k\"].id }\noutput \"z\" { value = " + burn(10, "var.name") + " }"
	files["mod/m/main.tf"] = "variable \"id\" {}\noutput \"id\" { value = var.id }"
	files["a/terragrunt.hcl"] = unitOfModule(`name = "x", v1 = { k = "one" }`)
	dir := testtree.New(t, files)
	session, result := testtree.Lint(t, dir, lint.Options{})
	before, _ := moduleIn(result, dir, "a").Output("b")
	testtree.Equal(t, before.Value.PartialString(), "one")

	session.Edit(filepath.Join(dir, "mod/m/main.tf"), []byte(`output "id" { value = "edited" }`))
	result, err := session.Run(t.Context())
	testtree.Must(t, err)
	output, _ := moduleIn(result, dir, "a").Output("b")
	testtree.Equal(t, output.Value.PartialString(), "edited")
}

func TestAnOutputPastALimitIsUndecidedForItsReader(t *testing.T) {
	files := bigModule(0)
	files["mod/large.tf"] = grow("upper(var.name)", `join("", [P, P])`, 22) + `output "z" { value = [for s in [1] : local.l22] }` + "\n" + `output "a" { value = 1 }`
	dir := testtree.New(t, files, copies(1, testtree.Files{
		"p@/terragrunt.hcl": unitOfModule(`name = "0123456789"`), "c@/terragrunt.hcl": reader("dependency.p.outputs.z"), "c@/main.tf": `variable "v" {}`,
	}))
	_, result := testtree.Lint(t, dir, lint.Options{})
	testtree.Contains(t, fmt.Sprint(result.Undecided()), "limit of 16 MiB")
}

func TestASharedFilesetCostsAFurtherUnitNothing(t *testing.T) {
	further := func(matches int) int {
		data := copies(matches, testtree.Files{"data/@.yaml": ""})
		units := testtree.Files{
			"u@/terragrunt.hcl": "locals { all = fileset(\"../data\", \"*.yaml\") }\ninputs = { n = length(local.all), v = local.all }",
			"u@/main.tf":        "variable \"n\" {}\nvariable \"v\" { type = set(string) }",
		}
		return allocated(t, data, copies(210, units)) - allocated(t, data, copies(10, units))
	}
	if few, many := further(5), further(500); many > few*3/2 {
		t.Errorf("200 units take %d bytes with few matches, and %d with many", few, many)
	}
}

func TestHashedFilesAreNotKept(t *testing.T) {
	const units, size = 40, 3 << 20
	for _, expr := range []string{`filemd5("f")`, `md5(file("f"))`, `sha1(filebase64("f"))`} {
		dir := testtree.New(t, copies(units, testtree.Files{"u@/terragrunt.hcl": input(expr), "u@/main.tf": `variable "v" {}`, "u@/f": strings.Repeat("x", size)}))
		session, result := testtree.Lint(t, dir, lint.Options{})
		testtree.Equal(t, testtree.Findings(session, result)+undecidedReasons(result), "")
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		if stats.HeapAlloc > units*size*2/3 {
			t.Errorf("%s leaves %d MiB in use", expr, stats.HeapAlloc>>20)
		}
		runtime.KeepAlive(session)
	}
}

// burn takes some thousands of steps, but only once a value is known.
func burn(thousands int, once string) string {
	// A call on a long text takes a step for each 64 bytes, and this one next to no time.
	text := `format("%63000s", ` + once + `)`
	return fmt.Sprintf(`length([for text in [%s] : [for a in range(%d) : [for b in range(5) : startswith(text, "n")]]])`, text, thousands/5)
}

// costlyOutputs takes most of the steps of a module, and stays within the limit of each expression.
func costlyOutputs(once string) string {
	return repeat(4, `output "z@" { value = `+burn(425, once)+" }\n")
}

func TestWorkUnderEachUnitsLimitIsRefusedOnceItAddsUp(t *testing.T) {
	const units = 60
	consumer := func(config string) testtree.Files {
		return testtree.Files{"u@/terragrunt.hcl": config, "u@/main.tf": `variable "v" {}`, "p@/terragrunt.hcl": "", "p@/main.tf": `output "o" { value = "a" }`}
	}
	lazy := bigModule(20)
	lazy["mod/z.tf"] = costlyOutputs("var.name")
	for name, c := range map[string]struct {
		shared, each testtree.Files
		blamed       string
	}{
		"configs":       {each: testtree.Files{"u@/terragrunt.hcl": input(burn(1700, "1"))}, blamed: "u000 ("},
		"read configs":  {each: testtree.Files{"u@/terragrunt.hcl": input(`read_terragrunt_config("a.hcl")`), "u@/a.hcl": input(burn(1700, "1"))}, blamed: "u000/a.hcl ("},
		"own modules":   {each: testtree.Files{"u@/terragrunt.hcl": "", "u@/main.tf": costlyOutputs("1")}, blamed: "u000 ("},
		"read outputs":  {lazy, testtree.Files{"p@/terragrunt.hcl": unitOfModule(`name = "p@"`), "u@/terragrunt.hcl": reader("dependency.p.outputs.z0")}, "p000 ("},
		"re-evaluation": {each: consumer(reader(burn(1700, "dependency.p.outputs.o"))), blamed: "u000 ("},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, c.shared, copies(units, c.each))
			session, err := lint.Open(lint.Options{WorkDir: dir, Env: testtree.Env(nil)})
			testtree.Must(t, err)
			_, err = session.Run(t.Context())
			if _, isRefusal := errors.AsType[*limit.Refusal](err); !isRefusal {
				t.Fatalf("want a refusal, got %v", err)
			}
			testtree.Contains(t, err.Error(), "more steps than the limit of", "Most went to "+c.blamed)
		})
	}
}

func TestStacksPastTheBudgetAreRefused(t *testing.T) {
	dir := testtree.New(t, copies(60, testtree.Files{"u@/terragrunt.stack.hcl": "locals { a = " + burn(1700, "1") + " }"}))
	session, result := testtree.Lint(t, dir, lint.Options{})
	testtree.Contains(t, testtree.Findings(session, result), "error invalid-config u059/terragrunt.stack.hcl")
}

func TestASessionRecoversFromARefusal(t *testing.T) {
	costly := input(burn(1700, "basename(get_terragrunt_dir())"))
	dir := testtree.New(t, testtree.Files{"root.hcl": ""}, copies(60, testtree.Files{"u@/terragrunt.hcl": `include "root" { path = "../root.hcl" }`}))
	session, _ := testtree.Lint(t, dir, lint.Options{})
	session.Edit(filepath.Join(dir, "root.hcl"), []byte(costly))
	before := session.Evaluated
	_, first := session.Run(t.Context())
	if most := limit.StepsOfRun(60)/(limit.Steps*3/4) + runtime.GOMAXPROCS(0); first == nil || session.Evaluated-before > most {
		t.Fatalf("%d units were evaluated, and the error is %v", session.Evaluated-before, first)
	}
	_, again := session.Run(t.Context())
	testtree.Equal(t, fmt.Sprint(again), first.Error())

	session.Edit(filepath.Join(dir, "root.hcl"), nil)
	result, err := session.Run(t.Context())
	testtree.Must(t, err)
	testtree.Equal(t, len(result.Units), 60)
}

func TestSharedWorkIsChargedAlikeToAllAndCountsOnce(t *testing.T) {
	dir := testtree.New(t,
		testtree.Files{"env.hcl": input(burn(1700, "1")), "root.hcl": `locals { env = read_terragrunt_config(find_in_parent_folders("env.hcl")) }`},
		copies(60, testtree.Files{"u@/terragrunt.hcl": `include "root" { path = "../root.hcl" }`}))
	_, result := testtree.Lint(t, dir, lint.Options{})
	for _, u := range result.Units {
		testtree.Equal(t, fmt.Sprint(u.Cost), fmt.Sprint(result.Units[0].Cost))
		testtree.Equal(t, u.Cost.Own < limit.LargeWork && u.Cost.Total() > limit.Steps/2, true)
	}
}
