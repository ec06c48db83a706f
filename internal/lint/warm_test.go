package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// cachedTree has ten pairs of a producer and a consumer, of which the first consumer misspells an output.
type cachedTree struct {
	t          *testing.T
	dir, cache string
	variables  map[string]string
}

func newCachedTree(t *testing.T, more testtree.Files) cachedTree {
	t.Helper()
	files := testtree.Files{"root.hcl": `locals { region = get_env("REGION", "") }`}
	for i := range 10 {
		files[fmt.Sprintf("%d/vpc/terragrunt.hcl", i)] = `include { path = find_in_parent_folders("root.hcl") }`
		files[fmt.Sprintf("%d/vpc/main.tf", i)] = `output "id" { value = 1 }`
		files[fmt.Sprintf("%d/app/terragrunt.hcl", i)] = "dependency \"vpc\" { config_path = \"../vpc\" }\ninputs = { v = dependency.vpc.outputs.id }"
	}
	files["0/app/terragrunt.hcl"] = strings.Replace(files["0/app/terragrunt.hcl"], ".id", ".idd", 1)
	c := cachedTree{t: t, dir: testtree.New(t, files, more), cache: t.TempDir()}
	c.variables = map[string]string{"XDG_CACHE_HOME": c.cache}
	testtree.Commit(t, c.dir)
	return c
}

// hook returns how many units a run on the first producer's config evaluates.
func (c cachedTree) hook(options lint.Options) int {
	c.t.Helper()
	options.Changed, options.Env, options.UsesCache = []string{"0/vpc/terragrunt.hcl"}, testtree.Env(c.variables), true
	session, result := testtree.Lint(c.t, c.dir, options)
	testtree.Equal(c.t, testtree.Findings(session, result), "error unknown-output 0/app/terragrunt.hcl:2")
	return session.Evaluated
}

func (c cachedTree) indexes() []string {
	paths, err := filepath.Glob(filepath.Join(c.cache, "tglint", "trees", "*"))
	testtree.Must(c.t, err)
	return paths
}

const coldRun, warmRun = 20, 2

func TestAWarmRunEvaluatesWhatAChangeCanTouch(t *testing.T) {
	c := newCachedTree(t, nil)
	testtree.Equal(t, c.hook(lint.Options{}), coldRun)
	testtree.Equal(t, c.hook(lint.Options{}), warmRun)

	testtree.Write(t, c.dir, testtree.Files{"5/vpc/main.tf": `output "id" { value = 2 }`})
	testtree.Equal(t, c.hook(lint.Options{}), warmRun+2)
	testtree.Equal(t, c.hook(lint.Options{}), warmRun)

	testtree.Write(t, c.dir, testtree.Files{"NOTES.txt": "", "5/.vpc.swp": ""})
	c.variables["UNREAD"] = "x"
	testtree.Equal(t, c.hook(lint.Options{}), warmRun)

	// A new pipeline may name a release.
	testtree.Write(t, c.dir, testtree.Files{"buildspec-plan.yaml": ""})
	testtree.Equal(t, c.hook(lint.Options{}), coldRun)
}

func TestAnotherSetupMakesTheRunCold(t *testing.T) {
	for name, change := range map[string]func(cachedTree, *lint.Options){
		"variable": func(c cachedTree, _ *lint.Options) { c.variables["REGION"] = "" },
		"--env":    func(_ cachedTree, o *lint.Options) { o.Variables = map[string]string{"REGION": "north"} },
		"feature":  func(_ cachedTree, o *lint.Options) { o.Features = map[string]string{"f": "true"} },
		"rule":     func(_ cachedTree, o *lint.Options) { o.Disable = []string{"null-output"} },
		"settings": func(c cachedTree, _ *lint.Options) {
			testtree.Write(c.t, c.dir, testtree.Files{".tglint.hcl": "# edited"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, options := newCachedTree(t, testtree.Files{".tglint.hcl": ""}), lint.Options{}
			c.hook(options)
			change(c, &options)
			testtree.Equal(t, c.hook(options), coldRun)
			testtree.Equal(t, c.hook(options), warmRun)
		})
	}
}

func TestADamagedIndexMakesTheRunCold(t *testing.T) {
	c := newCachedTree(t, nil)
	c.hook(lint.Options{})
	path := c.indexes()[0]
	whole := testtree.Read(t, path)
	for _, damaged := range []string{"", "text", whole[:len(whole)/2], whole + "x", strings.Replace(whole, "5/vpc", "5/vpx", 1)} {
		testtree.Must(t, os.WriteFile(path, []byte(damaged), 0o600))
		testtree.Equal(t, c.hook(lint.Options{}), coldRun)
		testtree.Equal(t, c.hook(lint.Options{}), warmRun)
	}
}

func TestACacheThatCannotBeWrittenMakesTheRunCold(t *testing.T) {
	c := newCachedTree(t, nil)
	c.hook(lint.Options{})
	path := c.indexes()[0]
	testtree.Must(t, os.Remove(path))
	testtree.Write(t, path, testtree.Files{"in-the-way": ""})
	testtree.Equal(t, c.hook(lint.Options{}), coldRun)
	testtree.Equal(t, len(c.indexes()), 1)

	c.variables["XDG_CACHE_HOME"] = filepath.Join(path, "in-the-way")
	testtree.Equal(t, c.hook(lint.Options{})+c.hook(lint.Options{}), 2*coldRun)
}

func TestRunsAtOnceShareAnIndex(t *testing.T) {
	c := newCachedTree(t, nil)
	var runs sync.WaitGroup
	for i := range 8 {
		// Two setups keep replacing each other's index.
		runs.Go(func() {
			for range 4 {
				c.hook(lint.Options{Variables: map[string]string{"REGION": []string{"north", "south"}[i%2]}})
			}
		})
	}
	runs.Wait()
	testtree.Equal(t, len(c.indexes()), 1)
}

func TestTheIndexHoldsNoValue(t *testing.T) {
	const secret = "hunter2hunter2"
	for name, c := range map[string]struct {
		files   testtree.Files
		indexes int
	}{
		"paths and state": {testtree.Files{"x/terragrunt.hcl": `
			dependency "d" { config_path = "../${get_env("SECRET")}" }
			include { path = "../${get_env("SECRET")}.hcl" }
			terraform { source = "../${get_env("SECRET")}" }
			remote_state {
			  backend = "s3"
			  config  = { bucket = "b", key = get_env("SECRET") }
			}
			inputs = { v = try(file(get_env("SECRET")), ""), password = "hunter2hunter2" }`}, 1},
		"the name of a variable": {testtree.Files{"x/terragrunt.hcl": `inputs = { v = get_env("KEY_${get_env("SECRET")}", "") }`}, 0},
		"a generated folder":     {testtree.Files{"x/terragrunt.stack.hcl": "unit \"u\" {\n  source = \"../9/vpc\"\n  path = get_env(\"SECRET\")\n}"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			tree := newCachedTree(t, c.files)
			tree.variables["SECRET"] = secret
			tree.hook(lint.Options{})
			testtree.Equal(t, len(tree.indexes()), c.indexes)
			for _, path := range tree.indexes() {
				testtree.Lacks(t, testtree.Read(t, path), secret, "idd")
			}
		})
	}
}

func TestUnitsWhoseStatesCannotBeComparedAreNotTied(t *testing.T) {
	root := stateIn("s3", `bucket = "b", key = run_cmd("./key.py"), region = "r"`)
	c := newCachedTree(t, testtree.Files{"root.hcl": root})
	testtree.Equal(t, c.hook(lint.Options{}), coldRun)
	testtree.Equal(t, c.hook(lint.Options{}), warmRun)
}
