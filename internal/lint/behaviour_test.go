package lint_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/terragrunt"
	"tglint/internal/testtree"
)

// abbreviations keep the trees in the tests short.
var abbreviations = strings.NewReplacer(
	"DEP_VPC", "dependency \"vpc\" { config_path = \"../vpc\" }",
	"BESIDE_APPLY", `[
    "init", "validate", "plan", "show", "destroy", "output", "providers", "refresh", "state", "import", "console", "graph",
    "get", "fmt", "test", "query", "taint", "untaint", "workspace", "force-unlock", "login", "logout", "metadata",
    "version", "exec", "print", "bootstrap", "migrate", "delete", "terragrunt-info", "validate-inputs",
  ]`,
	"WAIT_VPC", "dependencies { paths = [\"../vpc\"] }",
	"OUTPUTS", `run_cmd("terragrunt", "output", "-json", "--working-dir", "../vpc")`,
)

func tree(t *testing.T, text string) string {
	t.Helper()
	return testtree.New(t, testtree.VPC, testtree.Split(abbreviations.Replace(text)))
}

func undecidedReasons(result *lint.Result) string {
	reasons := ""
	for _, u := range result.Undecided() {
		reasons += string(u.Reason) + " "
	}
	return reasons
}

// eachArchive runs a test on the tree in each txtar file below a folder of testdata, beside the unit vpc.
// An archive starts with a title; the test gets the lines between that and the first file.
func eachArchive(t *testing.T, pattern string, test func(t *testing.T, dir string, head []string)) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", pattern, "*.txtar"))
	testtree.Must(t, err)
	testtree.Equal(t, len(paths) > 0, true)
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			files, comment := testtree.Archive(abbreviations.Replace(testtree.Read(t, path)))
			test(t, testtree.New(t, testtree.VPC, files), strings.Split(strings.TrimSpace(comment), "\n")[1:])
		})
	}
}

func sortedSet(words []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), " ")
}

// TestBehaviour reads from an archive's head every finding, every `undecided REASON`, `env NAME=VALUE` and `version V`.
func TestBehaviour(t *testing.T) {
	eachArchive(t, "behaviour/*", func(t *testing.T, dir string, head []string) {
		t.Helper()
		var findings, reasons []string
		env := map[string]string{}
		options := lint.Options{Env: testtree.Env(env)}
		for _, line := range head {
			switch word, rest, _ := strings.Cut(line, " "); word {
			case "undecided":
				reasons = append(reasons, rest)
			case "env":
				name, value, _ := strings.Cut(rest, "=")
				env[name] = value
			case "version":
				version, err := terragrunt.ParseRelease(rest)
				testtree.Must(t, err)
				options.TerragruntVersion = &version
			default:
				findings = append(findings, line)
			}
		}
		session, result := testtree.Lint(t, dir, options)
		testtree.Equal(t, testtree.Findings(session, result), strings.Join(findings, "\n"))
		if got, want := sortedSet(strings.Fields(undecidedReasons(result))), sortedSet(reasons); got != want {
			t.Errorf("undecided: got [%s], want [%s]: %v", got, want, result.Undecided())
		}
	})
}

func TestSymlinkedConfigIsEvaluatedWhereItIsLinked(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Txtar(`
-- shared/deep/unit.hcl --
dependency "vpc" { config_path = "../vpc" }
inputs = { v = dependency.vpc.outputs.idd }
-- app/main.tf --
variable "v" {}
`))
	testtree.Must(t, os.Symlink("../shared/deep/unit.hcl", filepath.Join(dir, "app/terragrunt.hcl")))
	testtree.Must(t, os.Symlink(".", filepath.Join(dir, "loop")))
	session, result := testtree.Lint(t, dir, lint.Options{})
	testtree.Equal(t, testtree.Findings(session, result), "error unknown-output shared/deep/unit.hcl:2")
	testtree.Equal(t, len(result.Units), 2)
}

func TestOrdinaryVariantsGiveTheSameFindings(t *testing.T) {
	variants := map[string]func(string) string{
		"BOM":              func(text string) string { return "\ufeff" + text },
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"tabs":             func(text string) string { return strings.ReplaceAll(text, "\n  ", "\n\t") },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"Latin-1 comment":  func(text string) string { return text + "# caf\xe9\n" },
	}
	for _, name := range []string{"run-cmd-locals-script", "report-null-output-dropped", "remote-state-module-no-edge"} {
		files := testtree.Case(t, name)
		files[".tglint.hcl"] = "rule \"unordered-remote-state\" {\n  severity = \"error\"\n}\n"
		want := testtree.Findings(testtree.Lint(t, testtree.New(t, files), lint.Options{}))
		testtree.Contains(t, want, "error ")
		for variant, change := range variants {
			t.Run(name+"/"+variant, func(t *testing.T) {
				changed := testtree.Files{}
				for path, text := range files {
					changed["d\u00e9 j\u00e0/"+path] = change(text)
				}
				dir := filepath.Join(testtree.New(t, changed), "d\u00e9 j\u00e0")
				testtree.Equal(t, testtree.Findings(testtree.Lint(t, dir, lint.Options{})), want)
			})
		}
	}
}
