//go:build real

package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// clonedAfterAChange returns a clone, made by a script, of a repository whose branch topic changes the modules of p and of q.
// That of p lies in a submodule. The branch also moves a submodule that no unit reads.
func clonedAfterAChange(t *testing.T, script string) string {
	t.Helper()
	const module = `output "id" { value = "x" }` + "\n"
	top := filepath.Dir(testtree.New(t, producerAndConsumer, testtree.Files{
		"p/terragrunt.hcl": `terraform { source = "../mods//vpc" }`, "p/main.tf": "", "../mods/vpc/main.tf": module,
		"q/terragrunt.hcl": `terraform { source = "../lib/q" }`, "lib/q/main.tf": module + "# A blob of its own.\n",
		"r/terragrunt.hcl": `terraform { source = "../lib/r" }`, "lib/r/main.tf": module,
		"../config": "[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n[uploadpack]\nallowFilter\n[gc]\nautoDetach = false\n",
	}))
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(top, "config"))
	realtools.Run(t, top, "bash", "-ec", `ci() { git add -A; git commit -qm x; }; url=file://$PWD
		cd mods; git init -q; ci
		cd ../repo; git init -q; git submodule add -q $url/mods; git submodule add -q $url/mods theme; ci
		cd ../mods; echo '# note' >>vpc/main.tf; ci
		cd ../repo; git checkout -qb topic; git submodule update -q --remote; echo '# note' >>lib/q/main.tf; ci
		cd ..; `+script)
	return filepath.Join(top, "clone")
}

func TestRealRemediesWork(t *testing.T) {
	const clone, update = "git clone -q $url/repo clone ", "; cd clone; git submodule update -q --init mods"
	for name, c := range map[string]struct{ script, says string }{
		"one branch":        {clone + "--single-branch" + update, "no such revision"},
		"shallow":           {clone + "--depth 1" + update, "--unshallow"},
		"shallow branches":  {clone + "--depth 1 --no-single-branch" + update, "the clone is shallow"},
		"no blobs":          {clone + "--filter=blob:none" + update, "--refetch"},
		"no trees":          {clone + "--filter=tree:0" + update, "--refetch"},
		"no submodule":      {clone, "not checked out (../mods)"},
		"shallow submodule": {clone + "; cd clone; git submodule update -q --init --depth 1 mods", "the submodule ../mods lacks"},
		"sparse":            {clone + update + "; git sparse-checkout set a p q", "leaves out (../lib/q/main.tf)"},
		"sparse index":      {clone + update + "; git sparse-checkout set --sparse-index a p q", "sparse-checkout add"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := clonedAfterAChange(t, c.script)
			// A remedy is typed where tglint ran, which need not be the top.
			below := filepath.Join(dir, "a")
			got := run(below, "--base origin/main ..")
			testtree.Equal(t, got.status, 2)
			testtree.Contains(t, got.stderr, c.says)
			testtree.Equal(t, run(dir, "affected --base origin/main").status, 2)
			remedy := regexp.MustCompile("run `(.*)`").FindStringSubmatch(got.stderr)
			if remedy == nil {
				t.Fatalf("no remedy in %q", got.stderr)
			}
			realtools.Run(t, below, "bash", "-ec", remedy[1])
			got = run(below, "--base origin/main ..")
			testtree.Equal(t, got.status, 0)
			testtree.Equal(t, strings.TrimSpace(run(dir, "affected --base origin/main -f matrix").stdout),
				`{"include":[{"path":"p","group":1},{"path":"q","group":1},{"path":"a","group":2}]}`)
		})
	}
}

func TestRealChangeThatNoUnitOfASparseCheckoutReads(t *testing.T) {
	dir := clonedAfterAChange(t, "git clone -q $url/repo clone; cd clone; git sparse-checkout set --sparse-index r")
	got := run(dir, "affected --base origin/main -f matrix")
	testtree.Equal(t, got, outcome{stdout: `{"include":[]}` + "\n"})
}

func TestRealBaselineKeepsWhatIsNotCheckedOut(t *testing.T) {
	misspelt := "dependency \"p\" { config_path = \"../p\" }\ninputs = { v = dependency.p.outputs.idd }\n"
	dir := commitWithGit(t, producerAndConsumer, brokenBystander, testtree.Files{"a/terragrunt.hcl": misspelt})
	inner := commitWithGit(t, brokenBystander)
	git(t, dir, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner, "my units")
	run(dir, "--write-baseline b.json")
	whole := testtree.Read(t, dir, "b.json")
	testtree.Contains(t, whole, `"a"`, `"z"`, `"my units/z"`)
	git(t, dir, "add", ".")
	git(t, dir, "commit", "-qm", "baseline")
	for _, command := range []string{"submodule deinit -q -f --all", "sparse-checkout set a", "sparse-checkout set --sparse-index p"} {
		git(t, dir, strings.Fields(command)...)
		got := run(dir, "--baseline b.json")
		testtree.Equal(t, got.status, 0)
		testtree.Lacks(t, got.stdout+got.stderr, "--write-baseline")
		run(dir, "--write-baseline b.json")
		testtree.Equal(t, testtree.Read(t, dir, "b.json"), whole)
	}
}
