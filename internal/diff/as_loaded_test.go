package diff

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

var randomChanges = flag.Int("changes", 400, "how many random changes to compare both ways")

// treeTemplate is a chain of units. Each @name is one of the variants of that name.
var treeTemplate = map[string]string{
	"root.hcl":                "inputs = {\n  tags = @tags\n}\n@generate\n",
	"net/terragrunt.hcl":      includeRoot + "inputs = {\n  name = @name\n}\n",
	"net/main.tf":             "variable \"name\" {}\nvariable \"tags\" {}\n" + producerOutputs + "output \"extra\" {\n  value = @extra\n}\n",
	"spare/terragrunt.hcl":    includeRoot + "inputs = {\n  name = \"spare\"\n}\n",
	"spare/main.tf":           "variable \"name\" {}\n" + producerOutputs,
	"app/terragrunt.hcl":      includeRoot + "terraform {\n  source = \"../module\"\n}\n@dependency\ninputs = {\n  size = @size\n  given = @given\n}\n",
	"module/variables.tf":     "variable \"tags\" {\n  type = map(string)\n}\nvariable \"size\" {}\nvariable \"given\" {\n  @type\n}\n",
	"module/main.tf":          "resource \"null_resource\" \"a\" {\n  tags = var.tags\n  @argument\n}\noutput \"id\" {\n  value = @output\n}\n",
	"frontend/terragrunt.hcl": includeRoot + "dependency \"app\" {\n  config_path = \"../app\"\n}\ninputs = {\n  app = dependency.app.outputs.id\n}\n",
	"frontend/main.tf":        "variable \"app\" {}\nresource \"aws_instance\" \"a\" {\n  app = var.app\n}\n",
}

const (
	includeRoot     = "include {\n  path = \"../root.hcl\"\n  merge_strategy = \"deep\"\n}\n"
	producerOutputs = `resource "aws_vpc" "a" {}
output "id" { value = aws_vpc.a.id }
output "name" { value = var.name }
output "zones" { value = ["b", "a", "b"] }
output "config" { value = { port = 80, name = var.name } }
`
)

func dependencyOn(path, more string) string {
	return fmt.Sprintf("dependency \"p\" {\n  config_path = %q\n  %s\n}", path, more)
}

func generated(path, contents string) string {
	return fmt.Sprintf("generate \"g\" {\n  path = %q\n  if_exists = \"overwrite\"\n  contents = %q\n}", path, contents)
}

// The first variant of each is the usual one.
var variants = map[string][]string{
	"tags": {`{ a = "1" }`, `{ a = "2" }`, `{ a = "1", b = "2" }`},
	"generate": {
		"", generated("provider.tf", "provider \"aws\" {\n}\n"), generated("provider.tf", "provider \"aws\" {\n  region = \"x\"\n}\n"),
		generated("a_override.tf", "variable \"given\" {\n  type = set(string)\n}\n"), generated("a_override.tf", "variable \"given\" {\n  type = list(string)\n}\n"),
	},
	"name":  {`"net"`, `"other"`, "null"},
	"extra": {`"x"`, `"y"`, "null", "var.tags"},
	"size":  {"1", "2", "0"},
	"dependency": {
		dependencyOn("../net", ""), dependencyOn("../spare", ""), dependencyOn("../net", `mock_outputs = { name = "mock" }`),
		dependencyOn("../net", "skip_outputs = true\n  mock_outputs = { name = \"a\" }"), dependencyOn("../net", "skip_outputs = true\n  mock_outputs = { name = \"b\" }"),
		dependencyOn("../net", "mock_outputs = { extra = \"a\" }\n  mock_outputs_merge_strategy_with_state = \"shallow\""),
	},
	"given": {
		"dependency.p.outputs.name", "dependency.p.outputs.id", "dependency.p.outputs.zones", "dependency.p.outputs.config", "dependency.p.outputs.extra",
		"dependency.p.outputs.config.name", `dependency.p.outputs["name"]`, "dependency.p.outputs", `"net"`, `["b", "a", "b"]`,
		`[dependency.p.outputs.name, "a"]`, `[dependency.p.outputs.name, "b"]`, `{ name = dependency.p.outputs.name, port = 1 }`, `{ name = dependency.p.outputs.name, port = 2 }`,
		`"${dependency.p.outputs.name}-a"`, `try(dependency.p.outputs.extra, "a")`, `merge({ port = 1 }, dependency.p.outputs.config)`, `merge({ port = 2 }, dependency.p.outputs.config)`,
	},
	"type": {
		"type = any", "type = string", "type = list(string)", "type = set(string)", "type = map(string)",
		"type = object({ name = string, size = optional(number, 1) })", "type = object({ name = string, size = optional(number, 2) })",
		"validation {\n    condition = var.given != \"net\" || var.size == \"1\"\n    error_message = \"No.\"\n  }",
	},
	"argument": {
		"given = var.given", "triggers = { given = var.given, size = var.size }", "count = var.size\n  given = var.given",
		`given = var.size == "1" ? var.given : "net"`, "count = length(var.given)", "size = var.size",
	},
	"output": {"null_resource.a.id", "null_resource.a[*].id", "var.given", "var.size", `"fixed"`},
}

type choices map[string]string

func (chosen choices) files() map[string]string {
	files := maps.Clone(treeTemplate)
	for path, text := range files {
		for name, all := range variants {
			variant, isChosen := chosen[name]
			if !isChosen {
				variant = all[0]
			}
			text = strings.ReplaceAll(text, "@"+name, variant)
		}
		files[path] = text
	}
	return files
}

// vary returns a copy in which up to some choices are made anew.
func (chosen choices) vary(random *rand.Rand, most int) choices {
	varied, names := maps.Clone(chosen), slices.Sorted(maps.Keys(variants))
	for range 1 + random.IntN(most) {
		name := names[random.IntN(len(names))]
		varied[name] = variants[name][random.IntN(len(variants[name]))]
	}
	return varied
}

// loadedChange holds both sides of a change, and their pairs.
type loadedChange struct {
	base, head *simulate.Result
	pairs      []Pair
	changed    []string
}

// load shows each side in an empty directory.
func load(t *testing.T, dir string, before, after choices, keepsEvaluations bool) (c loadedChange) {
	t.Helper()
	base, head := before.files(), after.files()
	for _, path := range slices.Sorted(maps.Keys(base)) {
		if base[path] != head[path] {
			c.changed = append(c.changed, filepath.Join(dir, path))
		}
	}
	options := project.LoadOptions{Dirs: []string{dir}, Context: tgconfig.Context{Env: func(string) (string, bool) { return "", false }}}
	if keepsEvaluations {
		// With root.hcl listed, every unit is kept, and not only those that read what has changed.
		options.Context.Touched = tgconfig.NewTouchedUnits([]string{filepath.Join(dir, "root.hcl")})
	}
	simulated := func(files map[string]string) *simulate.Result {
		buffers := map[string][]byte{}
		for path, text := range files {
			buffers[filepath.Join(dir, path)] = []byte(text)
		}
		configs, err := project.Load(t.Context(), source.New(source.Disk{}, source.Root{Dir: dir, IsRepository: true}, nil).WithBuffers(buffers), options, nil)
		if err != nil {
			t.Fatal(err)
		}
		return simulate.Simulate(project.New(configs, project.Options{WorkDir: dir}), simulate.Scenario{}, nil)
	}
	c.base, c.head = simulated(base), simulated(head)
	for _, u := range c.head.Units {
		c.pairs = append(c.pairs, Pair{Before: c.base.Unit(u.Dir), After: u, IsTouched: true})
	}
	return c
}

func (c loadedChange) describe() string {
	var text strings.Builder
	for _, u := range OfChange(c.base, c.head, c.pairs, c.changed).Units {
		fmt.Fprintln(&text, filepath.Base(u.Dir()), u.NotCompared, u.NewErrors, u.Failures, u.mayHarm, u.hidesOutputs)
		for _, change := range u.Changes {
			fmt.Fprintln(&text, " ", change.Kind, change.Name, change.Action, change.IsCertain, change.Note)
			for _, d := range change.Differences {
				fmt.Fprintln(&text, "   ", d.Path, string(d.Before.JSON()), string(d.After.JSON()), d.IsCertain)
			}
		}
	}
	return text.String()
}

func TestAUnitIsComparedAsLoadedOnlyIfOutputsCannotMatter(t *testing.T) {
	dir := source.Canonical(t.TempDir())
	for name, c := range map[string]struct {
		before, after choices
		want          bool
	}{
		"another tag":             {choices{}, choices{"tags": variants["tags"][1]}, true},
		"another provider":        {choices{"generate": variants["generate"][1]}, choices{"generate": variants["generate"][2]}, true},
		"another output is read":  {choices{}, choices{"given": "dependency.p.outputs.id"}, false},
		"another type":            {choices{}, choices{"type": "type = string"}, false},
		"another generated type":  {choices{"generate": variants["generate"][3]}, choices{"generate": variants["generate"][4]}, false},
		"another producer":        {choices{}, choices{"dependency": variants["dependency"][1]}, false},
		"the module computes":     {choices{"argument": "count = length(var.given)"}, choices{"argument": "count = length(var.given)", "size": "2"}, false},
		"an instance is replaced": {choices{"argument": variants["argument"][2]}, choices{"argument": variants["argument"][2], "size": "2"}, false},
	} {
		loaded := load(t, dir, c.before, c.after, true)
		comparison := OfChange(loaded.base, loaded.head, nil, loaded.changed)
		if got := comparison.compareAsLoaded(loaded.pairs[0]) != nil; got != c.want {
			t.Errorf("%s: got %t for %s", name, got, loaded.pairs[0].Dir())
		}
	}
}

func TestComparingAsLoadedChangesNoResult(t *testing.T) {
	dir, random := source.Canonical(t.TempDir()), rand.New(rand.NewPCG(1, 2))
	for range *randomChanges {
		before := choices{}.vary(random, 6)
		after := before.vary(random, 2)
		if got, want := load(t, dir, before, after, true).describe(), load(t, dir, before, after, false).describe(); got != want {
			t.Fatalf("from %q\nto %q\nas loaded:\n%s\nwith the producers' values:\n%s", before, after, got, want)
		}
	}
}

func TestAnUntouchedReaderIsComparedIfOnlyTheTypeOfAnOutputChanges(t *testing.T) {
	before, after := choices{"output": "var.given"}, choices{"output": "var.given", "type": "type = set(string)"}
	loaded := load(t, source.Canonical(t.TempDir()), before, after, false)
	for i, pair := range loaded.pairs {
		loaded.pairs[i].IsTouched = filepath.Base(pair.Dir()) == "app"
	}
	units := OfChange(loaded.base, loaded.head, loaded.pairs, loaded.changed).Units
	if len(units) != 1 || filepath.Base(units[0].Dir()) != "frontend" || len(units[0].NewErrors) != 1 {
		t.Errorf("got %+v, want a new error in frontend", units)
	}
}
