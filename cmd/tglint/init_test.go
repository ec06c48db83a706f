package main

import (
	"regexp"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

var guessMark = regexp.MustCompile(`(?m)^# `)

// initialized runs init, checks that the file changes nothing and that its guesses are valid, and leaves them uncommented.
func initialized(t *testing.T, dir string, env map[string]string) (file, steps string) {
	t.Helper()
	before := runWords(dir, env, "-f", "json")
	got := runWords(dir, env, "init")
	testtree.Equal(t, got.stderr, "")
	testtree.Equal(t, got.status, exitClean)
	testtree.Equal(t, runWords(dir, env, "-f", "json"), before)
	file = testtree.Read(t, dir, ".tglint.hcl")
	uncommented := guessMark.ReplaceAllString(file, "")
	testtree.Write(t, dir, testtree.Files{".tglint.hcl": uncommented})
	testtree.Equal(t, runWords(dir, env).status == exitTrouble, false)
	// The examples of checks come last, are those of the manual, and are no guess about the tree.
	guesses, examples, _ := strings.Cut(uncommented, "\ncheck ")
	testtree.Equal(t, strings.Count(examples, "error_message"), 3)
	testtree.Contains(t, testtree.Read(t, testtree.Project("docs", "checks.md")), examples)
	testtree.Write(t, dir, testtree.Files{".tglint.hcl": guesses + "\n"})
	return file, got.stdout
}

func TestInitSurveysTheTree(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, unitsIn("live/dev", 2, soundUnit), unitsIn("live/prod", 2, soundUnit), unitsIn("old/test", 3, misspeltUnit),
		unitsIn("live/prod/db", 3, `inputs = { v = [get_env("A_TOKEN"), get_env("STAGE", "dev"), get_env("KEY_${get_env("A_TOKEN")}")] }`),
		unitsIn("live/dev/app", 2, strings.Replace(soundUnit, "VPC", `${get_repo_root()}/${get_env("NETWORK")}`, 1)),
		testtree.Files{".terragrunt-version": "1.0.6\n", "remote/terragrunt.hcl": `terraform { source = "git::https://example.com/m.git?ref=v1" }`})
	file, steps := initialized(t, dir, map[string]string{"A_TOKEN": "hunter2"})
	testtree.Lacks(t, file+steps, "hunter2", "terragrunt_version", `environment "test"`, dir)
	testtree.Contains(t, file, "from .terragrunt-version", "\n# exclude = [\"old\"]\n",
		"# env = {\n#   NETWORK = \"\" # needed to check 2 output reads\n#   A_TOKEN = \"\" # read by 3 units\n# }\n",
		"# environment \"dev\" {\n#   paths = [\"live/dev\"]\n#   env = { STAGE = \"dev\" }\n# }\n# environment \"prod\" {")
	testtree.Contains(t, steps, "tglint fetch\n", "--write-baseline .tglint-baseline.json\n", "pre-commit")
	testtree.Lacks(t, run(dir, "-f short").stdout, "old/")
}

func TestInitOfAPlainTree(t *testing.T) {
	file, steps := initialized(t, testtree.New(t, testtree.VPC), nil)
	testtree.Contains(t, file, "Nothing in the tree pins", "\n# terragrunt_version = ")
	testtree.Lacks(t, file+steps, "fetch", "baseline", "exclude", "env")
}

func TestInitOnlyGuessesAnInexactRelease(t *testing.T) {
	for want, pins := range map[string]testtree.Files{
		"different releases": {".terragrunt-version": "1.0.6", "a/.terragrunt-version": "0.85.1"},
		"not pinned exactly": {"vpc/terragrunt.hcl": `terragrunt_version_constraint = ">= 0.50, < 2"`, "a/.terragrunt-version": "latest"},
	} {
		file, _ := initialized(t, testtree.New(t, testtree.VPC, unitsIn("a", 1, soundUnit), pins), nil)
		testtree.Contains(t, file, want, "\n# terragrunt_version = ")
	}
}

func TestInitFindsEnvironmentsThatAVariablePicks(t *testing.T) {
	dir := testtree.New(t, unitsIn("a", 1, `inputs = { v = file("../../envs/${get_env("ENV")}.yaml") }`), testtree.Files{"envs/qa.yaml": "", "envs/prod.yaml": ""})
	file, _ := initialized(t, dir, nil)
	testtree.Contains(t, file, "# environment \"qa\" {\n#   env = { ENV = \"qa\" }\n", `# environment "prod"`)
}

func TestInitGivesAVariableToTheUnitsThatAskForIt(t *testing.T) {
	picksProducer := strings.Replace(soundUnit, "VPC", `${get_repo_root()}/${get_env("STAGE")}/vpc`, 1)
	producers := testtree.Files{}
	for _, stage := range []string{"dev", "prod"} {
		producers[stage+"/vpc/terragrunt.hcl"], producers[stage+"/vpc/main.tf"] = "", `output "id" { value = 1 }`
	}
	dir := testtree.New(t, producers, unitsIn("apps", 2, picksProducer))
	file, _ := initialized(t, dir, nil)
	testtree.Contains(t, file, "# environment \"dev\" {\n#   env = { STAGE = \"dev\" }\n")
	testtree.Contains(t, run(dir, "").stdout, "No findings", "checked 4 of 4")
}

func TestInitExcludesNoFolderForItsNameAlone(t *testing.T) {
	tree := []testtree.Files{testtree.VPC, unitsIn("_archive", 2, soundUnit), unitsIn("legacy", 2, soundUnit)}
	file, _ := initialized(t, testtree.New(t, tree...), nil)
	testtree.Lacks(t, file, "exclude")
	file, _ = initialized(t, testtree.New(t, append(tree, unitsIn("x", 3, misspeltUnit))...), nil)
	testtree.Contains(t, file, "All 3 errors come from the 3 units", "\n# exclude = [\"x\"]\n")
}

func TestInitKeepsNamesAsText(t *testing.T) {
	const odd = "\"${x}*[a]\nfail_on = 1 %{y}"
	dir := testtree.New(t, testtree.VPC, unitsIn("old "+odd, 3, misspeltUnit), unitsIn("dev-"+odd, 1, soundUnit),
		unitsIn("prod", 1, `inputs = { v = [get_env("for"), get_env("a\"$${b}\nc")] }`), testtree.Files{"dev-" + odd + "/.terragrunt-version": "1.0.6"})
	file, _ := initialized(t, dir, nil)
	testtree.Contains(t, file, `"for" = ""`, `"a\"$${b}\nc" = ""`, `environment "dev"`)
	testtree.Contains(t, run(dir, "").stdout, "No findings in 3 units")
	testtree.Contains(t, run(dir, "--environment dev").stdout, "No findings in 1 unit")
}
