package simulate_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"tglint/internal/eval"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/testtree"
	"tglint/internal/tgconfig"
)

// producer is the unit db, which every tree here has.
var producer = testtree.Files{
	"db/terragrunt.hcl": "",
	"db/main.tf":        "resource \"terraform_data\" \"db\" {}\noutput \"id\" { value = \"real\" }\noutput \"net\" { value = { a = \"real\" } }\n",
}

// consumer is a unit whose output got holds an expression of its config.
func consumer(dir, config, got string) testtree.Files {
	return testtree.Files{
		dir + "/terragrunt.hcl": config + "\ninputs = { got = " + got + " }\n",
		dir + "/main.tf":        "variable \"got\" { type = any }\noutput \"got\" { value = var.got }\n",
	}
}

func simulateDir(t *testing.T, dir string) *simulate.Result {
	t.Helper()
	files := source.New(source.Disk{}, source.Root{Dir: dir, IsRepository: true}, nil)
	configs, err := project.Load(t.Context(), files, project.LoadOptions{Context: tgconfig.Context{Env: testtree.Env(nil)}, Dirs: []string{dir}}, nil)
	testtree.Must(t, err)
	result := simulate.Simulate(project.New(configs, project.Options{WorkDir: dir}), simulate.Scenario{}, nil)
	testtree.Must(t, result.Refusal)
	return result
}

func simulateTree(t *testing.T, files ...testtree.Files) *simulate.Result {
	t.Helper()
	return simulateDir(t, testtree.New(t, append([]testtree.Files{producer}, files...)...))
}

func unitOf(r *simulate.Result, name string) *simulate.Unit {
	return r.Unit(filepath.Join(r.Files.Root().Dir, name))
}

// given returns the input got of the unit app in a run.
func given(run *simulate.Run) eval.Value {
	got, _ := run.Evaluate(unitOf(run.Result, "app")).Inputs.Attribute("got")
	return got
}

func onDB(settings string) string {
	return "dependency \"db\" {\nconfig_path = \"../db\"\n" + settings + "\n}"
}

const mocks = "mock_outputs = { id = \"mock\", extra = \"mock\", net = { a = \"mock\", b = \"mock\" } }\n"

func TestWhatADependencyGivesOnApply(t *testing.T) {
	const allMocks = `{"extra":"mock","id":"mock","net":{"a":"mock","b":"mock"}}`
	const onlyReal = `{"id":"real","net":{"a":"real"}}`
	merging := func(strategy string) string {
		return mocks + fmt.Sprintf("mock_outputs_merge_strategy_with_state = %q\n", strategy)
	}
	for name, c := range map[string]struct{ settings, want string }{
		"no mocks":                     {"", onlyReal},
		"mocks give way":               {mocks, onlyReal},
		"skipped outputs":              {mocks + "skip_outputs = true", allMocks},
		"disabled":                     {mocks + "enabled = false", allMocks},
		"no merge":                     {merging("no_merge"), onlyReal},
		"shallow stays at the top":     {merging("shallow"), `{"extra":"mock","id":"real","net":{"a":"real"}}`},
		"deep_map_only goes into maps": {merging("deep_map_only"), `{"extra":"mock","id":"real","net":{"a":"real","b":"mock"}}`},
		"merged on plan only":          {merging("shallow") + `mock_outputs_allowed_terraform_commands = ["plan"]`, onlyReal},
	} {
		t.Run(name, func(t *testing.T) {
			r := simulateTree(t, consumer("app", onDB(c.settings), "dependency.db.outputs"))
			testtree.Equal(t, string(given(r.First).JSON()), c.want)
			testtree.Equal(t, string(given(r.Second).JSON()), c.want)
		})
	}
}

func TestWhyRealOutputsNeverArrive(t *testing.T) {
	excluded := testtree.Files{"db/terragrunt.hcl": "exclude {\nif = true\nactions = [\"all\"]\n}"}
	for name, c := range map[string]struct {
		settings string
		db       testtree.Files
		source   simulate.OutputSource
		cause    simulate.Cause
		fails    bool
	}{
		"they do":                {"", nil, simulate.RealOutputs, simulate.NoCause, false},
		"skipped, with no mocks": {"skip_outputs = true", nil, simulate.NoOutputs, simulate.Skipped, true},
		"disabled, with mocks":   {mocks + "enabled = false", nil, simulate.OnlyMocks, simulate.Disabled, false},
		"excluded, with mocks":   {mocks, excluded, simulate.OnlyMocks, simulate.ProducerExcluded, false},
		"none declared":          {"", testtree.Files{"db/main.tf": `resource "terraform_data" "db" {}`}, simulate.FetchFails, simulate.NoOutputsDeclared, true},
		"a command decides":      {`skip_outputs = run_cmd("ask") == "yes"`, nil, simulate.UnknownSource, simulate.NoCause, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := simulateTree(t, c.db, consumer("app", onDB(c.settings), "dependency.db.outputs.id"))
			app := unitOf(r, "app")
			testtree.Equal(t, app.Dependencies[0].Source, c.source)
			testtree.Equal(t, app.Dependencies[0].Cause, c.cause)
			testtree.Equal(t, r.Fails(app, simulate.FirstApply), c.fails)
		})
	}
}

const (
	waitsForDB = "dependencies { paths = [\"../db\"] }\n"
	// allOutputs prints {} while db has no state, and oneOutput fails then.
	allOutputs = `"terragrunt", "output", "-json", "--working-dir", "../db"`
	oneOutput  = `"terragrunt", "output", "-json", "id", "--working-dir", "../db"`
)

func idOr(command string) string {
	return `try(jsondecode(run_cmd(` + command + `)).id.value, "fallback")`
}

func TestAHiddenReadIsJudgedByWhenItRuns(t *testing.T) {
	inLocals := "locals { id = " + idOr(allOutputs) + " }\n"
	for name, c := range map[string]struct {
		config, got string
		verdict     simulate.Verdict
		first       string
	}{
		"in inputs, with no edge":      {"", idOr(allOutputs), simulate.Racing, "fallback"},
		"in inputs, behind an edge":    {waitsForDB, idOr(allOutputs), simulate.SilentFallback, "real"},
		"with no fallback":             {waitsForDB, "jsondecode(run_cmd(" + allOutputs + ")).id.value", simulate.Sound, "real"},
		"in locals, whatever the edge": {waitsForDB + inLocals, "local.id", simulate.TooEarly, "fallback"},
	} {
		t.Run(name, func(t *testing.T) {
			r := simulateTree(t, consumer("app", c.config, c.got))
			testtree.Equal(t, unitOf(r, "app").HiddenReads[0].Verdict, c.verdict)
			testtree.Equal(t, given(r.First).PartialString(), c.first)
			testtree.Equal(t, given(r.Second).PartialString(), "real")
		})
	}
}

func TestAnEarlyCommandFillsTheCacheForAnOrderedOne(t *testing.T) {
	const global = `"--terragrunt-global-cache", `
	for name, c := range map[string]struct {
		command     string
		isInLocals  bool
		wantsPoison bool
	}{
		"a racing read":              {global + allOutputs, false, true},
		"a read during discovery":    {global + allOutputs, true, true},
		"a cache for each directory": {allOutputs, false, false},
		"a failure is never cached":  {global + oneOutput, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			early := consumer("early", "", idOr(c.command))
			if c.isInLocals {
				early = consumer("early", "locals { id = "+idOr(c.command)+" }", "local.id")
			}
			r := simulateTree(t, early, consumer("app", waitsForDB, idOr(c.command)))
			testtree.Equal(t, unitOf(r, "app").HiddenReads[0].Verdict == simulate.CachePoisoned, c.wantsPoison)
			testtree.Equal(t, len(unitOf(r, "early").HiddenReads[0].Poisons) == 1, c.wantsPoison)
		})
	}
}

func TestAChangeOfAddressMovesTheState(t *testing.T) {
	state := func(key, workspace string) string {
		return fmt.Sprintf(`remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "b", key = %q }
}
terraform {
  extra_arguments "workspace" {
    commands = ["apply"]
    env_vars = { TF_WORKSPACE = %q }
  }
}`, key, workspace)
	}
	for name, c := range map[string]struct{ base, head, want string }{
		"the same":          {state("k", "blue"), state("k", "blue"), ""},
		"another key":       {state("k", "default"), state("l", "default"), "s3://b/k to s3://b/l"},
		"another workspace": {state("k", "blue"), state("k", "green"), "s3://b/env:/blue/k to s3://b/env:/green/k"},
		"a first workspace": {state("k", "default"), state("k", "blue"), "s3://b/k to s3://b/env:/blue/k"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, producer, testtree.Files{"db/terragrunt.hcl": c.base})
			base := simulateDir(t, dir)
			testtree.Write(t, dir, testtree.Files{"db/terragrunt.hcl": c.head})
			head := simulateDir(t, dir)
			got := ""
			if move, isMoved := simulate.NewReview(base, head, []string{filepath.Join(dir, "db", "terragrunt.hcl")}).MovedState(unitOf(head, "db")); isMoved {
				got = move.From + " to " + move.To
			}
			testtree.Equal(t, got, c.want)
		})
	}
}
