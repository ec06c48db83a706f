//go:build bench && linux

package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

type programs struct{ tglint, floor string }

func build(b *testing.B) programs {
	b.Helper()
	p := programs{realtools.Build(b), filepath.Join(b.TempDir(), "floor")}
	realtools.Run(b, testtree.Project("tools", "floor"), "go", "build", "-o", p.floor, ".")
	return p
}

// linting insists on exactly the wanted findings, if any are given.
func (p programs) linting(b *testing.B, dir, path string, want *string) func() cost {
	b.Helper()
	return func() cost {
		c := measure(b, realtools.Command(b, dir, p.tglint, "--no-cache", "--format", "short", path))
		if want != nil {
			testtree.Equal(b, places(c.out), *want)
		}
		return c
	}
}

// cached is a run with a cache directory.
func (p programs) cached(b *testing.B, dir, cache string, args ...string) *exec.Cmd {
	b.Helper()
	cmd := realtools.Command(b, dir, p.tglint, args...)
	cmd.Env = append(cmd.Environ(), "XDG_CACHE_HOME="+cache)
	return cmd
}

func (p programs) parsing(b *testing.B, dir string) func() cost {
	b.Helper()
	return func() cost { return measure(b, realtools.Command(b, dir, p.floor, ".")) }
}

func BenchmarkMonorepo(b *testing.B) {
	p := build(b)
	dir, planted := monorepo(b, 2000, 20)
	full := p.linting(b, dir, ".", &planted)
	b.Run("2000-against-floor", func(b *testing.B) { compare(b, 9, full, p.parsing(b, dir)) })
	b.Run("2000-writing-the-index-against-floor", func(b *testing.B) {
		compare(b, 9, func() cost { return measure(b, p.cached(b, dir, b.TempDir())) }, p.parsing(b, dir))
	})
	b.Run("20000-against-2000", func(b *testing.B) {
		large, planted := monorepo(b, 20_000, 20)
		compare(b, 5, p.linting(b, large, ".", &planted), full)
	})
}

// Terragrunt would execute the planted commands, so these trees have none.
func BenchmarkTerragrunt(b *testing.B) {
	p := build(b)
	for units, line := range map[int]string{2000: "find --dependencies --format json", 200: "hcl validate"} {
		b.Run(fmt.Sprintf("%s-against-tglint-%d", strings.Fields(line)[0], units), func(b *testing.B) {
			dir, none := monorepo(b, units, 0)
			terragrunt := func() cost {
				cmd := realtools.NewTerragrunt(b, "1.0.6", dir).Command(strings.Fields(line)...)
				cmd.Env = slices.DeleteFunc(cmd.Env, func(setting string) bool { return strings.HasPrefix(setting, "GOGC=") })
				return measure(b, cmd)
			}
			compare(b, 3, terragrunt, p.linting(b, dir, ".", &none))
		})
	}
}

func BenchmarkShapes(b *testing.B) {
	const size = 10_000
	consumer := func(of int) string {
		return fmt.Sprintf("dependency \"p\" {\n  config_path = \"../u%d\"\n}\n\ninputs = {\n  v = dependency.p.outputs.id\n}\n", of)
	}
	units := func(config func(i int) string) testtree.Files {
		files := testtree.Files{"module/main.tf": "variable \"v\" {\n  type    = string\n  default = \"\"\n}\n\noutput \"id\" {\n  value = 1\n}\n"}
		for i := range size {
			files[fmt.Sprintf("u%d/terragrunt.hcl", i)] = "terraform {\n  source = \"../module\"\n}\n\n" + strings.Repeat(config(i), min(i, 1))
		}
		return files
	}
	diamonds := testtree.Files{"terragrunt.hcl": `inputs = { v = read_terragrunt_config("0.hcl").locals.id }`, "30.hcl": `locals { id = get_original_terragrunt_dir() }`}
	for i := range 30 {
		diamonds[fmt.Sprintf("%d.hcl", i)] = fmt.Sprintf("locals {\n  a = read_terragrunt_config(\"%[1]d.hcl\")\n  b = read_terragrunt_config(\"%[1]d.hcl\")\n  id = local.b.locals.id\n}\n", i+1)
	}
	badInclude := units(func(int) string { return "include \"root\" {\n  path = \"../root.hcl\"\n}\n" })
	badInclude["root.hcl"] = "inputs = {\n"
	p := build(b)
	for name, shape := range map[string]struct {
		files testtree.Files
		want  string
	}{
		"chain":       {units(func(i int) string { return consumer(i - 1) }), ""},
		"star":        {units(func(int) string { return consumer(0) }), ""},
		"diamonds":    {diamonds, ""},
		"bad-include": {badInclude, "root.hcl:2\n"},
	} {
		b.Run(name, func(b *testing.B) {
			dir := testtree.New(b, shape.files)
			compare(b, 3, p.linting(b, dir, ".", &shape.want), p.parsing(b, dir))
		})
	}
}
