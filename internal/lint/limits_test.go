package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/lint"
	"tglint/internal/testtree"
)

func nest(open, middle, closer string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(closer, depth)
}

// grow defines locals l0 to lN, each from the one before, which the step calls P.
func grow(first, step string, n int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "locals {\n  l0 = %s\n", first)
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "  l%d = %s\n", i, strings.ReplaceAll(step, "P", fmt.Sprintf("local.l%d", i-1)))
	}
	return text.String() + "}\n"
}

// backwardChain makes the first local need all the others.
func backwardChain(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "  l%05d = local.l%05d\n", i, i+1)
	}
	return fmt.Sprintf("locals {\n%s  l%05d = 1\n}\n", text.String(), n)
}

func input(expr string) string { return "inputs = { v = " + expr + " }\n" }

func yamlBomb() string {
	text := `a0: &a0 [x,x,x,x,x,x,x,x,x,x]\n`
	for i := 1; i < 9; i++ {
		text += fmt.Sprintf(`a%d: &a%d [%s]\n`, i, i, strings.TrimSuffix(strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10), ","))
	}
	return `yamldecode("` + text + `")`
}

// hostile maps a name to a config, and to part of the message that it must get.
var hostile = map[string][2]string{
	"brackets":           {input(nest("[", "", "]", 100_000)), "limit of 500 levels"},
	"unclosed brackets":  {input(strings.Repeat("(", 100_000)), "limit of 500 levels"},
	"templates":          {input(nest(`"${`, "1", `}"`, 70_000)), "limit of 500 levels"},
	"blocks":             {nest("a {\n", "", "}\n", 200_000), "limit of 500 levels"},
	"directives":         {input(`"` + nest("%{if true}", "", "%{endif}", 9_000) + `"`), "limit of 500 levels"},
	"negations":          {input(strings.Repeat("!", 300_000) + "true"), "operators than the limit"},
	"sums":               {input(strings.Repeat("1+", 500_000) + "1"), "operators than the limit"},
	"sums over lines":    {input("{ for x in [] : x => " + strings.Repeat("1+\n", 500_000) + "1 }"), "operators than the limit"},
	"conditionals":       {input(strings.Repeat("a?1:", 400_000) + "1"), "operators than the limit"},
	"splats":             {input("a" + strings.Repeat("[*]", 200_000)), "operators than the limit"},
	"file size":          {input("[" + strings.Repeat("1,", 1_100_000) + "]"), "limit of 2 MiB"},
	"heredoc":            {input("<<E\n" + strings.Repeat("line\n", 50_000) + "E\n"), "pieces than the limit"},
	"dollars":            {input(`"` + strings.Repeat("$ ", 50_000) + `"`), "pieces than the limit"},
	"unclosed comments":  {strings.Repeat("/* ", 300_000), "no */ after"},
	"doubled string":     {grow(`"xx"`, `"${P}${P}"`, 40), "limit of 16 MiB"},
	"replace":            {grow(`"xxxxxxxx"`, `replace(P, "x", P)`, 8), "limit of 16 MiB"},
	"join":               {grow(`"xxxxxxxx"`, `join(P, range(1000))`, 8), "limit of 16 MiB"},
	"doubled list":       {grow(`[1]`, `concat(P, P)`, 40), "limit of"},
	"shared parts":       {grow(`[1]`, `[P, P]`, 60) + input("local.l60 == local.l59"), "more parts than the limit"},
	"shared types":       {grow(`[1]`, `[P, P]`, 60) + input("jsonencode(true ? null : local.l60)"), "more parts than the limit"},
	"deep value":         {grow(`1`, `[P]`, 2000) + input("jsonencode(local.l2000)"), "limit of 500 levels"},
	"loops":              {input(nest("[for x in range(100) : ", "1", "]", 6)), "more steps than the limit"},
	"setproduct":         {input("setproduct(" + strings.Repeat("range(10), ", 9) + ")"), "more parts than the limit"},
	"format":             {input(`format("%999999999s", "")`), "wider than the limit"},
	"indent":             {input(`indent(9e9, "a\nb")`), "limit of 16 MiB"},
	"YAML aliases":       {input(yamlBomb()), "more parts than the limit"},
	"deep YAML":          {input(`yamldecode("` + nest("[", "", "]", 20_000) + `")`), "limit of 500 levels"},
	"deep JSON":          {input(`jsondecode("` + nest("[", "", "]", 20_000) + `")`), "limit of 500 levels"},
	"large exponent":     {input(`"x${1e1000000}"`), "limit of 1000 digits"},
	"small exponent":     {input(`1e-100000 == 1.5`), "limit of 1000 digits"},
	"exponent in text":   {input(`"1e600000000" + 1`), "limit of 1000 digits"},
	"exponent in JSON":   {input(`"x${jsondecode("1e60000000")}"`), "limit of 1000 digits"},
	"squares":            {grow(`10`, `P * P`, 40), "limit of 1000 digits"},
	"long number":        {input(strings.Repeat("9", 1_000_000)), "limit of 1000 digits"},
	"chained references": {backwardChain(30_000), "chained deeper than the limit"},
	"read cycle":         {input(`read_terragrunt_config("terragrunt.hcl")`), "without end"},
	"long script":        {input(`run_cmd("sh", "-c", "` + strings.Repeat("(", 300_000) + `")`), "limit of 256 KiB"},
	"negative indent":    {input(`indent(-1, "a\nb")`), "indent() fails"},
	"UTF-16":             {"\xff\xfei\x00n\x00", "UTF-16"},
}

const bystander = "# app/terragrunt.hcl\nDEP_VPC\ninputs = { v = dependency.vpc.outputs.idd }\n"

// checkRefusal expects the one error of the bystander, and one in a file with a message.
func checkRefusal(t *testing.T, dir, file, message string) {
	t.Helper()
	session, result := testtree.Lint(t, dir, lint.Options{})
	if len(result.Findings) != 2 || result.Count(diag.Error) != 2 {
		t.Fatalf("want two errors, got:\n%s", testtree.Findings(session, result))
	}
	testtree.Contains(t, testtree.Findings(session, result), "unknown-output app/", "invalid-config "+file)
	testtree.Contains(t, result.Findings[1].Message, message)
	testtree.Lacks(t, result.Findings[1].Message, "goroutine")
}

func TestLimits(t *testing.T) {
	for name, c := range hostile {
		t.Run(name, func(t *testing.T) {
			dir := tree(t, bystander)
			testtree.Write(t, dir, testtree.Files{"bad/terragrunt.hcl": c[0]})
			checkRefusal(t, dir, "bad/terragrunt.hcl", c[1])
		})
	}
}

func TestLimitsInOtherFiles(t *testing.T) {
	chain := testtree.Files{"bad/terragrunt.hcl": input(`read_terragrunt_config("0.hcl")`)}
	for i := range 150 {
		chain[fmt.Sprintf("bad/%d.hcl", i)] = fmt.Sprintf("locals { a = read_terragrunt_config(\"%d.hcl\") }\n", i+1)
	}
	for name, c := range map[string]struct {
		files         testtree.Files
		file, message string
	}{
		"data file":   {testtree.Files{"bad/terragrunt.hcl": input(`file("big")`), "bad/big": strings.Repeat("x", 17<<20)}, "bad/terragrunt.hcl", "bad/big cannot be read: it is larger than the limit of 16 MiB"},
		"module":      {testtree.Files{"bad/terragrunt.hcl": "", "bad/main.tf": "locals { a = " + nest("[", "", "]", 90_000) + " }"}, "bad/main.tf", "limit of 500 levels"},
		"output":      {testtree.Files{"bad/terragrunt.hcl": "", "bad/main.tf": grow(`"xx"`, `"${P}${P}"`, 40) + `output "o" { value = local.l40 }`}, "bad/main.tf", "limit of 16 MiB"},
		"template":    {testtree.Files{"bad/terragrunt.hcl": input(`templatefile("t", {})`), "bad/t": nest("${[", "", "]}", 1) + "${" + strings.Repeat("[", 90_000)}, "bad/t", "limit of 500 levels"},
		"JSON config": {testtree.Files{"bad/terragrunt.hcl.json": nest("[", "", "]", 900_000)}, "bad/terragrunt.hcl.json", "limit of 500 levels"},
		"read chain":  {chain, "bad/99.hcl", "deeper than the limit of 100"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := tree(t, bystander)
			testtree.Write(t, dir, c.files)
			checkRefusal(t, dir, c.file, c.message)
		})
	}
}

func TestCostlyButLegalInput(t *testing.T) {
	many := `flatten([for a in range(100) : [for b in range(100) : "${a}-${b}"]])`
	for name, config := range map[string]string{
		"nested try":      input(nest("try(", "local.nope", ", 1)", 200)),
		"chain of locals": grow("1", "P + 1", 5000),
		"conversions":     grow(many, `length(toset(P)) + length(distinct(P)) + length(join(",", P)) + length(true ? P : [])`, 1),
		"mixed list":      grow(many, `toset(concat(P, [1]))`, 1),
		"lookups":         grow(`{ for k in `+many+` : k => 1 }`, `[for k, v in P : lookup(P, k, 0)]`, 1),
		"contains":        grow(`[for i in range(1000) : "n${i}"]`, `[for s in P : contains(P, s)]`, 1),
		"nested script":   input(`run_cmd("sh", "-c", "` + nest("( ", "x", " )", 60_000) + `")`),
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, testtree.Files{"terragrunt.hcl": config})
			testtree.Equal(t, testtree.Findings(testtree.Lint(t, dir, lint.Options{})), "")
		})
	}
}

func TestDiamondsOfReadsAreEvaluatedOnce(t *testing.T) {
	files := testtree.Files{
		"app/terragrunt.hcl": "locals { a = read_terragrunt_config(\"../0.hcl\") }\n" + input("local.a.locals.id"),
		"30.hcl":             "locals { id = run_cmd(\"terragrunt\", \"output\", \"--working-dir\", \"vpc\") }\n",
	}
	for i := range 30 {
		files[fmt.Sprintf("%d.hcl", i)] = fmt.Sprintf("locals {\n  a = read_terragrunt_config(\"%[1]d.hcl\")\n  b = read_terragrunt_config(\"%[1]d.hcl\")\n  id = local.a.locals.id\n}\n", i+1)
	}
	testtree.Equal(t, testtree.Findings(testtree.Lint(t, testtree.New(t, testtree.VPC, files), lint.Options{})), "error run-cmd-too-early 30.hcl:1")
}

func TestACostlySharedFileIsPaidForOnce(t *testing.T) {
	files := testtree.Files{"root.hcl": hostile["loops"][0], ".tglint.hcl": `rule "invalid-config" { severity = "off" }`}
	for i := range 300 {
		files[fmt.Sprintf("u%d/terragrunt.hcl", i)] = `include "root" { path = "../root.hcl" }`
	}
	session, result := testtree.Lint(t, testtree.New(t, files), lint.Options{})
	testtree.Equal(t, testtree.Findings(session, result), "error invalid-config root.hcl:1")
	testtree.Equal(t, len(result.Findings[0].Units), 300)
}

func TestStacksCannotNestWithoutBound(t *testing.T) {
	files := testtree.Files{}
	for i := range 25 {
		files[fmt.Sprintf("s%d/terragrunt.stack.hcl", i)] = fmt.Sprintf("stack \"a\" {\n  source = \"${get_repo_root()}/s%d\"\n  path = \"a\"\n}\n", i+1)
	}
	_, result := testtree.Lint(t, testtree.New(t, files), lint.Options{})
	testtree.Contains(t, result.Findings[0].Message, "nested deeper than the limit of 20")
}

func TestStacksCannotGenerateWithoutBound(t *testing.T) {
	many := func(kind, source string) string {
		var text strings.Builder
		for i := range 230 {
			fmt.Fprintf(&text, "%s \"n%d\" {\n  source = \"${get_repo_root()}/%s\"\n  path = \"n%[2]d\"\n}\n", kind, i, source)
		}
		return text.String()
	}
	dir := testtree.New(t, testtree.Files{"live/terragrunt.stack.hcl": many("stack", "inner"), "inner/terragrunt.stack.hcl": many("unit", "unit"), "unit/terragrunt.hcl": ""})
	_, result := testtree.Lint(t, dir, lint.Options{Paths: []string{"live"}})
	testtree.Contains(t, result.Findings[0].Message, "more units than the limit of 50000")
}

// Each tree has a mistake that shows within a bound, and is out of sight just past it.
func TestBoundsOnFollowing(t *testing.T) {
	const read = "terragrunt output --working-dir ../vpc"
	script := func(text string) testtree.Files {
		return testtree.Files{"app/terragrunt.hcl": input(`run_cmd("./get.sh")`), "app/get.sh": text}
	}
	for name, c := range map[string]struct {
		bound int
		files func(n int) testtree.Files
	}{
		"statements": {limit.ScriptSteps, func(n int) testtree.Files { return script(strings.Repeat(":\n", n) + read) }},
		"functions": {limit.ScriptDepth, func(n int) testtree.Files {
			text := "f0() { " + read + "; }\n"
			for i := range n {
				text += fmt.Sprintf("f%d() { f%d; }\n", i+1, i)
			}
			return script(text + fmt.Sprint("f", n))
		}},
		"modules": {limit.ModuleDepth, func(n int) testtree.Files {
			files := testtree.Split(abbreviations.Replace("# app/terragrunt.hcl\nDEP_VPC\n" + input("dependency.vpc.outputs.deep")))
			for i := range n {
				files["vpc/"+strings.Repeat("m/", i)+"deep.tf"] = "module \"m\" { source = \"./m\" }\noutput \"deep\" { value = module.m.deep }\n"
			}
			files["vpc/"+strings.Repeat("m/", n)+"deep.tf"] = `output "deep" { value = null }`
			return files
		}},
		"conversions": {limit.ConvertedItems, func(n int) testtree.Files {
			return testtree.Files{"app/terragrunt.hcl": input("tolist([1, " + strings.Repeat(`"a", `, n) + "])[99999]")}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			for n, errors := range map[int]int{c.bound / 3: 1, c.bound + 1: 0} {
				_, result := testtree.Lint(t, testtree.New(t, testtree.VPC, c.files(n)), lint.Options{})
				testtree.Equal(t, result.Count(diag.Error), errors)
			}
		})
	}
}

func TestExplainFollowsAMockThroughSomeUnits(t *testing.T) {
	const passOn = "variable \"v\" { type = string }\noutput \"id\" { value = var.v }\n"
	files := testtree.Files{"u0/main.tf": passOn, "u0/terragrunt.hcl": "dependency \"p\" {\n  config_path = \"../vpc\"\n  enabled = false\n  mock_outputs = { id = \"mock\" }\n}\n" + input("dependency.p.outputs.id")}
	for i := range limit.UpstreamUnits + 1 {
		files[fmt.Sprintf("u%d/main.tf", i+1)] = passOn
		files[fmt.Sprintf("u%d/terragrunt.hcl", i+1)] = fmt.Sprintf("dependency \"p\" { config_path = \"../u%d\" }\n", i) + input("dependency.p.outputs.id")
	}
	session, result := testtree.Lint(t, testtree.New(t, testtree.VPC, files), lint.Options{})
	for n, want := range map[int]bool{limit.UpstreamUnits: true, limit.UpstreamUnits + 1: false} {
		explanation, err := session.Explain(result, fmt.Sprint("u", n))
		testtree.Must(t, err)
		testtree.Equal(t, explanation.Inputs()[0].Second.Sketch() == "mock", want)
	}
}
