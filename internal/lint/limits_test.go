package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/lint"
	"tglint/internal/simulate"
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

// hostile maps a name to a config, and to part of the error that it must get.
var hostile = map[string][2]string{
	"brackets":          {input(nest("[", "", "]", 100_000)), "limit of 500 levels"},
	"unclosed brackets": {input(strings.Repeat("(", 100_000)), "limit of 500 levels"},
	"templates":         {input(nest(`"${`, "1", `}"`, 70_000)), "limit of 500 levels"},
	"blocks":            {nest("a {\n", "", "}\n", 200_000), "limit of 500 levels"},
	"directives":        {input(`"` + nest("%{if true}", "", "%{endif}", 9_000) + `"`), "limit of 500 levels"},
	"negations":         {input(strings.Repeat("!", 300_000) + "true"), "operators than the limit"},
	"sums":              {input(strings.Repeat("1+", 500_000) + "1"), "operators than the limit"},
	"sums over lines":   {input("{ for x in [] : x => " + strings.Repeat("1+\n", 500_000) + "1 }"), "operators than the limit"},
	"conditionals":      {input(strings.Repeat("a?1:", 400_000) + "1"), "operators than the limit"},
	"splats":            {input("a" + strings.Repeat("[*]", 200_000)), "operators than the limit"},
	"file size":         {input("[" + strings.Repeat("1,", 1_100_000) + "]"), "limit of 2 MiB"},
	"long number":       {input(strings.Repeat("9", 1_000_000)), "limit of 1000 digits"},
	"heredoc":           {input("<<E\n" + strings.Repeat("line\n", 50_000) + "E\n"), "pieces than the limit"},
	"dollars":           {input(`"` + strings.Repeat("$ ", 50_000) + `"`), "pieces than the limit"},
	"unclosed comments": {strings.Repeat("/* ", 300_000), "no */ after"},
	"loops":             {input(nest("[for x in range(100) : ", "1", "]", 6)), "more steps than the limit"},
	"read cycle":        {input(`read_terragrunt_config("terragrunt.hcl")`), "without end"},
	"negative indent":   {input(`indent(-1, "a\nb")`), "indent() fails"},
	"UTF-16":            {"\xff\xfei\x00n\x00", "UTF-16"},
}

// oversized maps a name to a config with a value past a limit, and to part of what is then undecided.
var oversized = map[string][2]string{
	"doubled string":     {grow(`"xx"`, `"${P}${P}"`, 40), "limit of 16 MiB"},
	"replace":            {grow(`"xxxxxxxx"`, `replace(P, "x", P)`, 8), "limit of 16 MiB"},
	"join":               {grow(`"xxxxxxxx"`, `join(P, range(1000))`, 8), "limit of 16 MiB"},
	"doubled list":       {grow(`[1]`, `concat(P, P)`, 40), "limit of"},
	"shared parts":       {grow(`[1]`, `[P, P]`, 60) + input("local.l60 == local.l59"), "more parts than the limit"},
	"shared types":       {grow(`[1]`, `[P, P]`, 60) + input("jsonencode(true ? null : local.l60)"), "more parts than the limit"},
	"deep value":         {grow(`1`, `[P]`, 2000) + input("jsonencode(local.l2000)"), "limit of 500 levels"},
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
	"chained references": {backwardChain(30_000), "chained deeper than the limit"},
	"long script":        {input(`run_cmd("sh", "-c", "` + strings.Repeat("(", 300_000) + `")`), "limit of 256 KiB"},
	"many large values":  {grow(`"xx"`, `"${P}${P}"`, 22) + input(`[for i in range(1000) : upper("${i}${local.l22}")]`), "large values take more steps than the limit"},
	"many large objects": {grow(`{ a = 1 }`, `{ a = P, b = P }`, 60) + input(`[for i in range(1000) : jsonencode(local.l60)]`), "large values take more steps than the limit"},
	"many long strings":  {grow(`"xx"`, `"${P}${P}"`, 23) + input(`[for i in range(1000) : [for j in range(30) : "${local.l23}x"]]`), "limit of 16 MiB"},
	"fileset groups":     {input(`fileset(".", "` + strings.Repeat("{a,b}", 40) + `")`), "groups than the limit of 8"},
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

// mistake is added to a unit with data past a limit, to show that the rest of it is checked.
const mistake = "\ndependency \"lost\" { config_path = \"../nowhere\" }\n"

// checkUndecided expects the errors of the bystander and of the mistake, and something undecided about the unit bad.
func checkUndecided(t *testing.T, dir string, reason diag.Reason, message string) {
	t.Helper()
	session, result := testtree.Lint(t, dir, lint.Options{})
	if len(result.Findings) != 2 {
		t.Fatalf("want two errors, got:\n%s", testtree.Findings(session, result))
	}
	testtree.Contains(t, testtree.Findings(session, result), "unknown-output app/", "dependency-not-found bad/")
	var messages []string
	for _, u := range result.Undecided() {
		if u.Reason == reason && session.Name(u.Units[0]) == "bad" {
			messages = append(messages, u.Message)
		}
	}
	testtree.Contains(t, strings.Join(messages, "\n"), message)
}

func TestValuesPastALimitAreUndecided(t *testing.T) {
	for name, c := range oversized {
		t.Run(name, func(t *testing.T) {
			dir := tree(t, bystander)
			testtree.Write(t, dir, testtree.Files{"bad/terragrunt.hcl": c[0] + mistake})
			checkUndecided(t, dir, diag.LargeValue, c[1])
		})
	}
}

func TestOtherConfigsPastALimitAreRefused(t *testing.T) {
	deep := nest("[", "", "]", 900_000)
	for file, files := range map[string]testtree.Files{
		"bad/terragrunt.hcl.json": {"bad/terragrunt.hcl.json": deep},
		"bad/root.hcl":            {"bad/terragrunt.hcl": `include { path = "root.hcl" }`, "bad/root.hcl": input(deep)},
	} {
		dir := tree(t, bystander)
		testtree.Write(t, dir, files)
		checkRefusal(t, dir, file, "limit of 500 levels")
	}
}

func TestFilesPastALimitAreUndecided(t *testing.T) {
	chain := testtree.Files{}
	for i := range 150 {
		chain[fmt.Sprintf("bad/%d.hcl", i)] = fmt.Sprintf("locals { a = read_terragrunt_config(\"%d.hcl\") }\n", i+1)
	}
	const read = "\nterragrunt output --working-dir ../vpc\n"
	const hook = "terraform {\n  before_hook \"h\" {\n    commands = [\"apply\"]\n    execute = [\"${get_terragrunt_dir()}/f\"]\n  }\n}\n"
	huge, deepCode := strings.Repeat("#", 17<<20), "locals { a = "+nest("[", "", "]", 90_000)+" }"
	f := func(content string) testtree.Files { return testtree.Files{"bad/f": content} }
	for name, c := range map[string]struct {
		config  string
		files   testtree.Files
		message string
	}{
		"file":             {input(`file("f")`), f(huge), "bad/f is not read: it is larger than the limit of 16 MiB"},
		"guarded file":     {input(`try(file("f"), local.nope)`), f(huge), "limit of 16 MiB"},
		"filebase64":       {input(`filebase64("f")`), f(huge[:13<<20]), "in Base64 it is longer than the limit of 16 MiB"},
		"file in a loop":   {input(`[for i in range(1000) : file("f")]`), f(huge[:8<<20]), "large values take more steps than the limit"},
		"deep template":    {input(`templatefile("f", {})`), f("${" + strings.Repeat("[", 90_000)), "limit of 500 levels"},
		"long template":    {input(`templatefile("f", {})`), f(strings.Repeat("line\n", 10_500)), "bad/f is not read: a string or heredoc has more lines and pieces than the limit of 10000"},
		"large template":   {input(`templatefile("f", {})`), f(huge[:3<<20]), "limit of 2 MiB"},
		"tfvars":           {input(`read_tfvars_file("f")`), f(huge[:3<<20]), "limit of 2 MiB"},
		"JSON":             {input(`jsondecode(file("f"))`), f("[" + strings.Repeat("1,", 1_100_000) + "1]"), "more parts than the limit"},
		"YAML":             {input(`yamldecode(file("f"))`), f(strings.Repeat("- 1\n", 1_100_000)), "more parts than the limit"},
		"script":           {input(`run_cmd("./f")`), f(huge[:300<<10] + read), "reads that are not checked: a script is larger than the limit of 256 KiB"},
		"script not taken": {input(`true ? "" : run_cmd("./f")`), f(huge[:300<<10] + read), "limit of 256 KiB"},
		"script of a hook": {hook, f(huge + read), "limit of 256 KiB"},
		"script steps":     {hook, f(strings.Repeat(":\n", limit.ScriptSteps) + read), "more steps than the limit of 20000"},
		"script depth":     {hook, f("f() { f; }; f"), "deeper than the limit of 16"},
		"module":           {"", testtree.Files{"bad/main.tf": deepCode}, "bad/main.tf is not read: nesting is deeper than the limit of 500 levels"},
		"huge module":      {"", testtree.Files{"bad/main.tf": huge}, "limit of 16 MiB"},
		"called module":    {"", testtree.Files{"bad/main.tf": "module \"m\" { source = \"./m\" }\noutput \"o\" { value = module.m.o }", "bad/m/m.tf": deepCode}, "bad/m/m.tf is not read"},
		"module cycle":     {"", testtree.Files{"bad/main.tf": "module \"m\" { source = \"./\" }\noutput \"o\" { value = module.m.o }"}, "limit of 8 levels"},
		"generated code":   {"generate \"g\" {\n  path = \"g.tf\"\n  if_exists = \"overwrite\"\n  contents = file(\"f\")\n}\n", testtree.Files{"bad/f": deepCode, "bad/main.tf": ""}, "the generated file g.tf is not read"},
		"automatic tfvars": {"", testtree.Files{"bad/terraform.tfvars": huge[:3<<20]}, "bad/terraform.tfvars is not read"},
		"output":           {"", testtree.Files{"bad/main.tf": grow(`"xx"`, `"${P}${P}"`, 40) + `output "o" { value = local.l40 }`}, "limit of 16 MiB"},
		"read chain":       {input(`read_terragrunt_config("0.hcl")`), chain, "deeper than the limit of 100"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := tree(t, bystander)
			testtree.Write(t, dir, c.files)
			testtree.Write(t, dir, testtree.Files{"bad/terragrunt.hcl": c.config + mistake})
			checkUndecided(t, dir, diag.LargeValue, c.message)
		})
	}
}

func TestALargeInputLeavesTheOthersKnown(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"app/terragrunt.hcl": grow(`[1]`, `[P, P]`, 60) + `inputs = { large = local.l60, small = ["a"] }`})
	session, result := testtree.Lint(t, dir, lint.Options{})
	explanation, err := session.Explain(t.Context(), result, "app", simulate.Scenario{})
	testtree.Must(t, err)
	testtree.Equal(t, explanation.Inputs()[0].First.IsKnown(), false)
	testtree.Equal(t, string(explanation.Inputs()[1].First.JSON()), `["a"]`)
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
