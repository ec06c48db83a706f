// Package testtree builds small repositories for tests, and lints them.
package testtree

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tglint/internal/lint"
	"tglint/internal/source"
)

// Files maps paths to content.
type Files map[string]string

var fileHeader = regexp.MustCompile(`(?m)^# (\S*(?:/|\.)\S*)\n`)

// Archive reads a txtar archive, in which a line `-- PATH --` starts each file. It also returns the text before the first.
func Archive(text string) (files Files, comment string) {
	archive := txtar.Parse([]byte(text))
	files = Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files, string(archive.Comment)
}

// Txtar returns the files of a txtar archive.
func Txtar(text string) Files {
	files, _ := Archive(text)
	return files
}

// Split reads an example of the manual, in which a line `# PATH` starts each file.
func Split(text string) Files {
	files := Files{}
	bodies := fileHeader.Split(text, -1)[1:]
	for i, header := range fileHeader.FindAllStringSubmatch(text, -1) {
		files[header[1]] = strings.TrimRight(bodies[i], "\n\t") + "\n"
	}
	return files
}

// VPC is a producer for tests to depend on.
var VPC = Files{
	"vpc/terragrunt.hcl": "",
	"vpc/main.tf":        "output \"id\" {\n  value = \"REAL-id\"\n}\n\noutput \"subnets\" {\n  value = [\"a\", \"b\"]\n}\n",
}

// Deploys is a module that puts its variable v into a resource, so that a mock which reaches it does harm.
const Deploys = "variable \"v\" {}\nresource \"terraform_data\" \"v\" { input = var.v }\n"

// Must stops a test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// New makes a repository of the given files; later sets replace earlier ones.
func New(t testing.TB, sets ...Files) string {
	t.Helper()
	dir := filepath.Join(source.Canonical(t.TempDir()), "repo")
	Must(t, os.MkdirAll(filepath.Join(dir, ".git"), 0o755))
	for _, files := range sets {
		Write(t, dir, files)
	}
	return dir
}

// Write puts files below a directory.
func Write(t testing.TB, dir string, files Files) {
	t.Helper()
	for name, content := range files {
		path, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if strings.HasSuffix(name, ".sh") {
			mode = 0o755
		}
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(content), mode))
	}
}

// Read returns one file.
func Read(t testing.TB, elements ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(elements...))
	Must(t, err)
	return string(content)
}

// Project returns a path within tglint's own checkout.
func Project(elements ...string) string {
	return filepath.Join(append([]string{checkout}, elements...)...)
}

// checkout is found when the tests start, in their package's folder, since some of them change directory.
var checkout = findCheckout()

func findCheckout() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// FindingsFile lists all the findings of a fixture, and lies beside its case.json.
const FindingsFile = "findings.txt"

// Load returns the files below a directory, without those that describe a fixture.
func Load(t testing.TB, dir string) Files {
	t.Helper()
	files := Files{}
	Must(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "case.json" && entry.Name() != FindingsFile {
			files[source.Relative(dir, path)] = Read(t, path)
		}
		return err
	}))
	return files
}

// CaseDirs returns the directory of each fixture: fixtures/cases/TOPIC/NAME.
func CaseDirs(t testing.TB) []string {
	t.Helper()
	return caseDirs(t, "*")
}

// Case returns the files of a fixture, whatever its topic.
func Case(t testing.TB, name string) Files {
	t.Helper()
	dirs := caseDirs(t, name)
	if len(dirs) > 1 {
		t.Fatalf("several fixtures are named %s: %v", name, dirs)
	}
	return Load(t, dirs[0])
}

func caseDirs(t testing.TB, pattern string) []string {
	t.Helper()
	root := Project("fixtures", "cases")
	dirs, err := fs.Glob(os.DirFS(root), "*/"+pattern)
	Must(t, err)
	if len(dirs) == 0 {
		t.Fatalf("no fixture is named %s", pattern)
	}
	for i, dir := range dirs {
		dirs[i] = filepath.Join(root, dir)
	}
	return dirs
}

// Env is an environment that holds only the given variables.
func Env(variables map[string]string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		value, set := variables[name]
		return value, set
	}
}

// Lint runs a session in a directory, on all of it unless the options name paths.
func Lint(t testing.TB, dir string, options lint.Options) (*lint.Session, *lint.Result) {
	t.Helper()
	if options.WorkDir = dir; options.Paths == nil && options.Changed == nil {
		options.Paths = []string{"."}
	}
	if options.Env == nil {
		options.Env = Env(nil)
	}
	session, err := lint.Open(options)
	Must(t, err)
	result, err := session.Run(context.Background())
	Must(t, err)
	if len(result.Crashes) > 0 {
		t.Fatalf("tglint crashed: %v", result.Crashes)
	}
	return session, result
}

// Findings writes each finding as "SEVERITY RULE FILE:LINE", one to a line.
func Findings(session *lint.Session, result *lint.Result) string {
	lines := make([]string, len(result.Findings))
	for i, f := range result.Findings {
		lines[i] = fmt.Sprintf("%s %s %s:%d", f.Severity, f.Rule, session.Name(f.At.Span.Filename), f.At.Span.Start.Line)
	}
	return strings.Join(lines, "\n")
}

// Equal fails a test if a value is not the one wanted.
func Equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

// Contains fails a test unless text holds each part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.4000s", part, text)
		}
	}
}

// Lacks fails a test if text holds any of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q must not be in:\n%s", part, text)
		}
	}
}
