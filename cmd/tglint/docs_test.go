package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"

	"tglint/internal/testtree"
	"tglint/rules"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the docs")

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
)

func pages(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob(testtree.Project("docs", "*.md"))
	testtree.Must(t, err)
	guides, err := filepath.Glob(testtree.Project("docs", "guides", "*.md"))
	testtree.Must(t, err)
	return slices.Concat(paths, guides, []string{testtree.Project("README.md"), testtree.Project("CHANGELOG.md")})
}

func compareOrUpdate(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		testtree.Must(t, os.WriteFile(path, []byte(want), 0o644))
	}
	if testtree.Read(t, path) != want {
		t.Errorf("%s is out of date: run `go test ./cmd/tglint -run Docs -update`", filepath.Base(path))
	}
}

func TestDocsRuleReference(t *testing.T) {
	var table, entries strings.Builder
	for _, rule := range rules.All() {
		level := rule.Severity().String()
		if !rule.OnByDefault() {
			level = "off"
		}
		fmt.Fprintf(&table, "| [%[1]s](#%[1]s) | %s | %s |\n", rule.Name(), level, rule.Summary())
		entries.WriteString("\n" + rule.Page())
	}
	compareOrUpdate(t, testtree.Project("docs", "rules.md"), "# Rules\n\n"+
		"`tglint rules RULE` prints any entry of this page, which is generated from them. A *producer* is a unit whose outputs are\n"+
		"read, and a *consumer* is the unit that reads them. You can change each default in the [settings](settings.md#severities).\n\n"+
		"In the examples, a line `# PATH` starts a file, and there is a unit `vpc` whose module has the outputs `id` and `subnets`.\n\n"+
		"| Rule | Default | Finds |\n|---|---|---|\n"+table.String()+entries.String())
}

// reader follows a page from top to bottom, as a user would.
type reader struct {
	t   *testing.T
	dir string
}

// TestDocsExamples runs the console blocks, on the files that the hcl and diff blocks before them have written.
func TestDocsExamples(t *testing.T) {
	for _, path := range pages(t) {
		if filepath.Base(path) == "rules.md" {
			continue // Package rules lints these.
		}
		t.Run(filepath.Base(path), func(t *testing.T) { checkExamples(t, path) })
	}
}

func checkExamples(t *testing.T, path string) {
	t.Helper()
	r := &reader{t: t, dir: testtree.New(t)}
	compareOrUpdate(t, path, fencedBlock.ReplaceAllStringFunc(testtree.Read(t, path), func(block string) string {
		match := fencedBlock.FindStringSubmatch(block)
		return "```" + match[1] + "\n" + r.follow(match[1], match[2]) + "```"
	}))
}

// follow returns a block as it should read.
func (r *reader) follow(language, text string) string {
	var document map[string]any
	switch language {
	case "console":
		var transcript strings.Builder
		for line := range strings.Lines(text) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				transcript.WriteString(line + r.execute(strings.Fields(command)))
			}
		}
		return transcript.String()
	case "hcl":
		files := testtree.Split(text)
		testtree.Equal(r.t, len(files) > 0, true)
		testtree.Write(r.t, r.dir, files)
	case "diff":
		for path, hunk := range testtree.Split(text) {
			r.patch(path, hunk)
		}
	case "sh":
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			line, _, _ = strings.Cut(line, "|")
			r.inspect(strings.Fields(line))
		}
	case "json":
		testtree.Must(r.t, json.Unmarshal([]byte(text), &document))
	case "toml":
		testtree.Must(r.t, toml.Unmarshal([]byte(text), &document))
	case "yaml", "lua", "rego":
		// The recipes are run by the tests behind the real tag.
		recipes := testtree.Load(r.t, testtree.Project("docs", "recipes"))
		testtree.Contains(r.t, fmt.Sprint(recipes), text)
	default:
		r.t.Errorf("nothing checks a block of kind %q", language)
	}
	return text
}

// patch applies one hunk, whose lines start with a space, a minus or a plus.
func (r *reader) patch(path, hunk string) {
	var before, after string
	for line := range strings.Lines(hunk) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	content := testtree.Read(r.t, r.dir, path)
	testtree.Equal(r.t, strings.Count(content, before), 1)
	testtree.Write(r.t, r.dir, testtree.Files{path: strings.Replace(content, before, after, 1)})
}

func (r *reader) execute(words []string) string {
	switch words[0] {
	case "cd":
		r.dir = testtree.New(r.t, testtree.Load(r.t, testtree.Project(words[1])))
		testtree.Commit(r.t, r.dir) // As it is in the user's clone.
		return ""
	case "git":
		testtree.Equal(r.t, words[1], "commit")
		testtree.Commit(r.t, r.dir)
		return ""
	case "cat":
		return testtree.Read(r.t, r.dir, words[1])
	case "go":
		testtree.Equal(r.t, [3]string{words[1], words[2], words[4]}, [3]string{"run", "-C", "tglint/cmd/tglint"})
		return r.execute([]string{"cd", words[3]}) + r.execute(append([]string{"tglint"}, words[5:]...))
	}
	var screen strings.Builder
	a := app{workDir: r.dir, stdout: &screen, stderr: &screen, env: testtree.Env(nil)}
	if words[0] != "tglint" || a.run(words[1:]) == exitTrouble {
		r.t.Errorf("%v fails: %s", words, screen.String())
	}
	return screen.String()
}

// inspect checks a command that is too slow to run here, or that changes the machine.
func (r *reader) inspect(words []string) {
	for i, word := range words {
		if word == "tglint" && i == 0 {
			parse(r.t, words[1:])
		}
		if strings.HasPrefix(word, "./") || strings.HasPrefix(word, "tools/") || strings.HasPrefix(word, ".ci/") {
			_, err := os.Stat(testtree.Project(strings.TrimSuffix(word, "...")))
			testtree.Must(r.t, err)
		}
	}
}

func TestDocsLinks(t *testing.T) {
	for _, path := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(fencedBlock.ReplaceAllString(testtree.Read(t, path), ""), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if heading := "# " + match[2] + "\n"; match[2] != "" &&
				!strings.Contains(strings.ReplaceAll(strings.ToLower(testtree.Read(t, target)), " ", "-"), strings.ReplaceAll(heading, " ", "-")) {
				t.Errorf("%s: %s has no heading %s", path, match[1], match[2])
			}
		}
	}
}

func TestDocsNameEveryCommandAndFlag(t *testing.T) {
	page := testtree.Read(t, testtree.Project("docs", "usage.md"))
	root := newRootCommand(&invocation{flags: &flags{}})
	for _, command := range withSubcommands(root) {
		testtree.Contains(t, page, "`"+command.CommandPath())
		command.LocalFlags().VisitAll(func(f *pflag.Flag) { testtree.Contains(t, page, "`--"+f.Name) })
	}
}

func TestDocsTablesFollowTheSource(t *testing.T) {
	for _, c := range []struct{ page, source, pattern, row string }{
		{"limits.md", "internal/limit/limit.go", `= (\d+) << 20`, "| $1 MiB |"},
		{"limits.md", "internal/limit/limit.go", `= (\d+) << 10`, "| $1 KiB |"},
		{"limits.md", "internal/limit/limit.go", `(?m)= ([\d_]+)$`, "| $1 |"},
		{"model.md", "internal/terragrunt/release.go", `Change\{(\d+), (\d+), (\d+)\}`, "| $1.$2.$3 |"},
		{"coverage.md", "internal/diag/undecided.go", `Reason = "(.+)"`, "| `$1` |"},
	} {
		page, pattern := testtree.Read(t, testtree.Project("docs", c.page)), regexp.MustCompile(c.pattern)
		matches := pattern.FindAllString(testtree.Read(t, testtree.Project(c.source)), -1)
		testtree.Equal(t, len(matches) > 0, true)
		for _, match := range matches {
			testtree.Contains(t, page, strings.ReplaceAll(pattern.ReplaceAllString(match, c.row), "_", ","))
		}
	}
}
