package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

func TestBaseReportsOnlyWhatIsNew(t *testing.T) {
	dir, base := committed(t, producerAndConsumer, brokenBystander)
	unchanged := run(dir, "--base "+base)
	testtree.Equal(t, unchanged.status, 0)
	testtree.Contains(t, unchanged.stdout, "No findings", "1 in the base")

	testtree.Write(t, dir, testtree.Files{"n/terragrunt.hcl": "inputs = { v = local.nope }\n"})
	testtree.Equal(t, reportedUnits(run(dir, "-f short --base "+base)), "n")
	testtree.Commit(t, dir)
	testtree.Equal(t, reportedUnits(run(dir, "-f short --base "+base)), "n")
}

func TestBaseKnowsAFindingThatMoves(t *testing.T) {
	dir, base := committed(t, producerAndConsumer, brokenBystander)
	testtree.Must(t, os.Rename(filepath.Join(dir, "z"), filepath.Join(dir, "y")))
	testtree.Lacks(t, run(dir, "-f short --base "+base).stdout, "invalid-config")

	testtree.Must(t, os.Rename(filepath.Join(dir, "y"), filepath.Join(dir, "z")))
	testtree.Write(t, dir, testtree.Files{"z/terragrunt.hcl": "# moved down\r\n\r\ninputs = { v = local.nope }\r\n"})
	testtree.Equal(t, run(dir, "-f short --base "+base).stdout, "")
}

func TestBaseTellsAnotherMistakeInAnOldFile(t *testing.T) {
	dir, base := committed(t, producerAndConsumer, brokenBystander)
	testtree.Write(t, dir, testtree.Files{"z/terragrunt.hcl": "inputs = {\n  w = local.fresh\n  v = local.nope\n}\n"})
	got := run(dir, "-f short --base "+base).stdout
	testtree.Contains(t, got, "fresh")
	testtree.Lacks(t, got, "nope")
}

func TestBaseSharesWhatGitIgnores(t *testing.T) {
	dir, base := committed(t, producerAndConsumer, testtree.Files{
		".gitignore": "private.hcl\n", "z/terragrunt.hcl": "inputs = { v = read_terragrunt_config(\"private.hcl\").locals.nope }\n",
	})
	testtree.Write(t, dir, testtree.Files{"z/private.hcl": "locals { a = 1 }\n"})
	testtree.Equal(t, [2]int{run(dir, "").status, run(dir, "--base "+base).status}, [2]int{1, 0})
}

func TestBaseThatDoesNotParseSpoilsNothingElse(t *testing.T) {
	dir, base := committed(t, producerAndConsumer, testtree.Files{"p/terragrunt.hcl": "inputs = {\n"})
	testtree.Write(t, dir, producerAndConsumer)
	got := run(dir, "-f short --base "+base)
	testtree.Equal(t, got.stdout, "")
	testtree.Equal(t, got.status, 0)
}

func TestBaseThatCannotBeHadGetsOneLine(t *testing.T) {
	dir, _ := committed(t, producerAndConsumer)
	check := func(got outcome, remedy string) {
		t.Helper()
		testtree.Equal(t, [2]int{got.status, strings.Count(got.stderr, "\n")}, [2]int{2, 1})
		testtree.Contains(t, got.stderr, remedy)
	}
	check(run(dir, "--base nope"), "git fetch origin")
	testtree.Write(t, dir, testtree.Files{".git/shallow": ""})
	check(run(dir, "--base origin/main"), "git fetch --unshallow")
	remove(t, dir, ".git")
	check(run(dir, "--base main"), "needs a git repository")
}
