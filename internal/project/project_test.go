package project_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/internal/testtree"
	"tglint/internal/tgconfig"
)

// units gives each directory a config, and some code.
func units(configs map[string]string) testtree.Files {
	files := testtree.Files{}
	for dir, config := range configs {
		files[dir+"/terragrunt.hcl"], files[dir+"/main.tf"] = config, `output "id" { value = 1 }`
	}
	return files
}

func dependsOn(path string, more ...string) string {
	return fmt.Sprintf("dependency \"p\" {\nconfig_path = %s\n%s\n}\n", path, strings.Join(more, "\n"))
}

func load(t *testing.T, files *source.Snapshot, previous *project.Configs) *project.Configs {
	t.Helper()
	options := project.LoadOptions{Context: tgconfig.Context{Env: testtree.Env(nil)}, Dirs: []string{files.Root().Dir}}
	configs, err := project.Load(t.Context(), files, options, previous)
	testtree.Must(t, err)
	return configs
}

func snapshotOf(dir string) *source.Snapshot {
	return source.New(source.Disk{Watch: true}, source.Root{Dir: dir, IsRepository: true}, nil)
}

// join returns a project, and a way to find its units by name.
func join(t *testing.T, files ...testtree.Files) (*project.Project, func(name string) *project.Unit) {
	t.Helper()
	dir := testtree.New(t, files...)
	p := project.New(load(t, snapshotOf(dir), nil), project.Options{WorkDir: dir})
	return p, func(name string) *project.Unit { return p.Unit(filepath.Join(dir, name)) }
}

const excluded = "exclude {\nif = true\nactions = [\"all\"]\n}\n"

func TestOrderFollowsTheEdgesThatTerragruntWaitsOn(t *testing.T) {
	for name, c := range map[string]struct {
		app, middle string
		want        project.Order
	}{
		"no edge":                  {want: project.Unordered},
		"dependency":               {app: dependsOn(`"../db"`), want: project.Ordered},
		"dependencies":             {app: `dependencies { paths = ["../db"] }`, want: project.Ordered},
		"through another unit":     {dependsOn(`"../middle"`), dependsOn(`"../db"`), project.Ordered},
		"through an excluded unit": {dependsOn(`"../middle"`), dependsOn(`"../db"`) + excluded, project.Unordered},
		"disabled":                 {app: dependsOn(`"../db"`, "enabled = false"), want: project.Unordered},
		"outputs skipped":          {app: dependsOn(`"../db"`, "skip_outputs = true"), want: project.Ordered},
		"path of the config":       {app: dependsOn(`"../db/terragrunt.hcl"`), want: project.Unordered},
		"unknown path":             {app: dependsOn(`run_cmd("pick")`), want: project.MaybeOrdered},
		"unknown path further on":  {dependsOn(`"../middle"`), dependsOn(`run_cmd("pick")`), project.MaybeOrdered},
	} {
		t.Run(name, func(t *testing.T) {
			p, unit := join(t, units(map[string]string{"app": c.app, "middle": c.middle, "db": ""}))
			testtree.Equal(t, p.Order(unit("app"), unit("db")), c.want)
			testtree.Equal(t, p.Order(unit("db"), unit("app")), project.Unordered)
		})
	}
}

func TestCyclesHoldOnlyCertainEdges(t *testing.T) {
	for name, c := range map[string]struct{ b, want string }{
		"none":            {"", ""},
		"two units":       {dependsOn(`"../a"`), "a>b b>a"},
		"itself":          {dependsOn(`"."`), "b>b"},
		"three units":     {dependsOn(`"../c"`), "a>b b>c c>a"},
		"a disabled edge": {dependsOn(`"../a"`, "enabled = false"), ""},
		"an unsure edge":  {dependsOn(`"../a"`, `enabled = run_cmd("ask") == "yes"`), ""},
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := join(t, units(map[string]string{"a": dependsOn(`"../b"`), "b": c.b, "c": dependsOn(`"../a"`)}))
			var legs []string
			for _, e := range slices.Concat(p.Cycles()...) {
				legs = append(legs, e.From.Name+">"+e.To.Name)
			}
			testtree.Equal(t, strings.Join(legs, " "), c.want)
		})
	}
}

func TestARoleFollowsFromEvidence(t *testing.T) {
	stack := testtree.Files{"live/terragrunt.stack.hcl": "unit \"db\" {\nsource = \"../db\"\npath = \"db\"\n}\n"}
	for name, c := range map[string]struct {
		files testtree.Files
		want  project.Role
	}{
		"nothing refers to it":   {nil, project.Deployed},
		"another includes it":    {units(map[string]string{"app": `include { path = "../db/terragrunt.hcl" }`}), project.Parent},
		"a stack copies it":      {stack, project.Catalog},
		"copied and depended on": {testtree.Files{"live/terragrunt.stack.hcl": stack["live/terragrunt.stack.hcl"], "app/terragrunt.hcl": dependsOn(`"../db"`), "app/main.tf": ""}, project.Deployed},
		"it needs values":        {testtree.Files{"db/terragrunt.hcl": "inputs = { v = values.size }"}, project.Catalog},
		"a filter keeps it out":  {testtree.Files{".terragrunt-excludes": "db\n"}, project.FilteredOut},
	} {
		t.Run(name, func(t *testing.T) {
			_, unit := join(t, units(map[string]string{"db": ""}), c.files)
			testtree.Equal(t, unit("db").Role, c.want)
		})
	}
}

func TestAPathIsUnresolvedOnlyIfItSurelyLeadsNowhere(t *testing.T) {
	for name, c := range map[string]struct {
		config                string
		unresolved, undecided int
	}{
		"a unit":                 {config: dependsOn(`"../db"`)},
		"no such folder":         {config: dependsOn(`"../gone"`), unresolved: 1},
		"in a disabled block":    {config: dependsOn(`"../gone"`, "enabled = false")},
		"from a command":         {config: dependsOn(`run_cmd("pick")`), undecided: 1},
		"dependencies on a file": {config: `dependencies { paths = ["../db/terragrunt.hcl"] }`, unresolved: 1},
	} {
		t.Run(name, func(t *testing.T) {
			_, unit := join(t, units(map[string]string{"app": c.config, "db": ""}))
			testtree.Equal(t, [2]int{len(unit("app").UnresolvedPaths), len(unit("app").UndecidedPaths)}, [2]int{c.unresolved, c.undecided})
		})
	}
}

func TestAWrongPathGetsANearUnitOfItsOwnEnvironment(t *testing.T) {
	p, unit := join(t, units(map[string]string{"dev/app": "", "dev/network": "", "dev/data/db": "", "prod/app": "", "prod/cache": ""}))
	for path, want := range map[string]string{"dev/netwrok": "dev/network", "dev/db": "dev/data/db", "cache": "", "dev/queue": ""} {
		got := ""
		if meant := p.MeantUnit(unit("dev/app"), filepath.Join(p.Files.Root().Dir, path)); meant != nil {
			got = meant.Name
		}
		testtree.Equal(t, path+": "+got, path+": "+want)
	}
}

func TestALoadEvaluatesOnlyWhatAChangeTouches(t *testing.T) {
	const include = `include { path = find_in_parent_folders("root.hcl") }`
	for name, c := range map[string]struct {
		change           testtree.Files
		evaluated, units int
	}{
		"a file that nothing reads": {testtree.Files{"notes.txt": "new"}, 0, 3},
		"a config":                  {testtree.Files{"c/terragrunt.hcl": "inputs = {}"}, 1, 3},
		"an included file":          {testtree.Files{"root.hcl": "inputs = {}"}, 2, 3},
		"a nearer file to include":  {testtree.Files{"live/root.hcl": ""}, 1, 3},
		"a new unit":                {units(map[string]string{"d": ""}), 1, 4},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, units(map[string]string{"a": include, "live/b": include, "c": ""}), testtree.Files{"root.hcl": ""})
			first := load(t, snapshotOf(dir), nil)
			testtree.Write(t, dir, c.change)
			second := load(t, first.Files.Refreshed(), first)
			testtree.Equal(t, [2]int{second.Evaluated, len(second.Units)}, [2]int{c.evaluated, c.units})
		})
	}
}
