package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"tglint/internal/testtree"
)

type outcome struct {
	stdout, stderr string
	status         int
}

// runWith runs a command line in an app that the test has partly set up.
func runWith(a app, line string) outcome {
	var stdout, stderr bytes.Buffer
	if a.stderr = &stderr; a.stdout == nil {
		a.stdout = &stdout
	}
	if a.env == nil {
		a.env = testtree.Env(nil)
	}
	status := a.run(strings.Fields(line))
	return outcome{stdout.String(), stderr.String(), status}
}

func run(dir, line string) outcome { return runWith(app{workDir: dir}, line) }

func fixture(t *testing.T, name string) string {
	t.Helper()
	return testtree.New(t, testtree.Case(t, name))
}

// Only the command line may use the package that fetches, and only that package may reach what starts a process or opens a connection.
func TestOnlyFetchCanExecuteOrConnect(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", `{{.ImportPath}}:{{join .Imports " "}} :{{join .Deps " "}} `, ".")
		list.Env = append(os.Environ(), "GOOS="+system)
		out, err := list.Output()
		testtree.Must(t, err)
		testtree.Contains(t, string(out), "\ntglint/rules:", "\ntglint/internal/fetch:")
		testtree.Lacks(t, string(out), "\ntesting:")
		for line := range strings.Lines(string(out)) {
			fields := strings.Split(line, ":")
			name, imports, reaches := fields[0], strings.Fields(fields[1]), strings.Fields(fields[2])
			if name == "tglint/cmd/tglint" {
				reaches = slices.DeleteFunc(imports, func(path string) bool { return path == "tglint/internal/fetch" })
			} else if name == "tglint/internal/fetch" || !strings.HasPrefix(name, "tglint/") {
				continue
			}
			if slices.Contains(reaches, "os/exec") || slices.Contains(reaches, "net/http") || slices.Contains(imports, "net") {
				t.Errorf("on %s, %s can start a process or open a connection", system, name)
			}
		}
	}
}

func TestColor(t *testing.T) {
	dir := fixture(t, "dns-child-zones")
	colored := func(terminal bool, noColor, line string) bool {
		return strings.Contains(runWith(app{workDir: dir, stdoutIsTerminal: terminal, env: testtree.Env(map[string]string{"NO_COLOR": noColor})}, line).stdout, "\x1b[")
	}
	testtree.Equal(t, [5]bool{colored(true, "", ""), colored(true, "1", ""), colored(false, "", ""), colored(false, "1", "--color always"), colored(true, "", "--color never")},
		[5]bool{true, false, false, true, false})
}

type failingWriter struct{ fail func() error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.fail() }

func TestOutputThatFails(t *testing.T) {
	dir := fixture(t, "dns-child-zones")
	writingTo := func(fail func() error) outcome { return runWith(app{workDir: dir, stdout: failingWriter{fail}}, "") }
	testtree.Equal(t, writingTo(func() error { return syscall.EPIPE }), outcome{status: 1})
	testtree.Equal(t, writingTo(func() error { return syscall.ENOSPC }).status, 2)
}

func TestPanicInOneUnitComesAfterTheOtherFindings(t *testing.T) {
	dir := testtree.New(t, testtree.Case(t, "dns-child-zones"), testtree.Files{"other/terragrunt.hcl": `inputs = { a = get_env("BOOM") }`})
	got := runWith(app{workDir: dir, env: func(name string) (string, bool) {
		if name == "BOOM" {
			panic("boom")
		}
		return "", false
	}}, "")
	testtree.Equal(t, got.status, 2)
	testtree.Contains(t, got.stdout, "run-cmd-too-early")
	testtree.Contains(t, got.stderr, "bug in tglint", "other: boom")
	testtree.Lacks(t, got.stderr, "goroutine")
}

func TestOutputDoesNotDependOnCores(t *testing.T) {
	dir := testtree.New(t)
	testtree.Write(t, dir, testtree.Load(t, testtree.Project("fixtures", "cases")))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := run(dir, "--format json").stdout + run(dir, "graph").stdout
	testtree.Contains(t, want, "unknown-output")
	for _, cores := range []int{2, 8} {
		runtime.GOMAXPROCS(cores)
		testtree.Equal(t, run(dir, "--format json").stdout+run(dir, "graph").stdout == want, true)
	}
}

func TestUnsavedBuffer(t *testing.T) {
	dir := fixture(t, "mock-plan-validate-only")
	lint := func(path, text string) string {
		return runWith(app{workDir: dir, stdin: strings.NewReader(text)}, "-f short --stdin-filename "+path).stdout
	}
	testtree.Contains(t, lint("parent/main.tf", `output "renamed" { value = 1 }`), "child/terragrunt.hcl:12:7: error[unknown-output]")
	testtree.Contains(t, lint("new/unit/terragrunt.hcl", `dependency "p" { config_path = "../parent" }`), "new/unit/terragrunt.hcl:1:32: error[dependency-not-found]")
	testtree.Equal(t, lint("child/terragrunt.hcl", ""), "")
}

func TestFixKeepsModesAndSymlinks(t *testing.T) {
	dir := fixture(t, "dns-child-zones")
	link, target := filepath.Join(dir, "prod/dns-child/terragrunt.hcl"), filepath.Join(dir, "child.hcl")
	testtree.Must(t, os.Rename(link, target))
	testtree.Must(t, os.Symlink("../../child.hcl", link))
	testtree.Must(t, os.Chmod(target, 0o640))
	before := testtree.Read(t, target)

	diff := run(dir, "--diff")
	testtree.Contains(t, diff.stdout, "+++ b/child.hcl", `+dependency "dns_parent" {`)
	testtree.Equal(t, diff.status, 1)
	testtree.Equal(t, testtree.Read(t, target), before)

	testtree.Equal(t, run(dir, "--fix").status, 0)
	info, err := os.Stat(target)
	testtree.Must(t, err)
	testtree.Equal(t, info.Mode().Perm(), 0o640)
	_, err = os.Readlink(link)
	testtree.Must(t, err)
	testtree.Equal(t, run(dir, "--fix").stderr, "")
}

// screen is a terminal that tells when it has been written to.
type screen struct {
	strings.Builder
	once    sync.Once
	written chan struct{}
}

func (s *screen) Write(text []byte) (int, error) {
	if bytes.Contains(text, []byte("3 of 7")) {
		s.once.Do(func() { close(s.written) })
	}
	return s.Builder.Write(text)
}

func TestProgress(t *testing.T) {
	quick := &screen{}
	startProgress(quick, "Checking units", time.Hour).stop()
	testtree.Equal(t, quick.String(), "")

	slow := &screen{written: make(chan struct{})}
	p := startProgress(slow, "Checking units", 0)
	p.update(3, 7)
	<-slow.written
	p.stop()
	testtree.Equal(t, strings.HasSuffix(slow.String(), "3 of 7\r\x1b[K"), true)
}

func TestWrongPathsGetOnlyPlausibleSuggestions(t *testing.T) {
	for path, want := range map[string]string{
		"../dbs": `did you mean "../db"?`, "../dns": `did you mean "../../dns"?`, "../../db": `did you mean "../db"?`, "../network": "name a directory",
	} {
		dir := testtree.New(t, testtree.Files{
			"gcp/dev/app/terragrunt.hcl": `dependencies { paths = ["` + path + `"] }`,
			"gcp/dev/db/terragrunt.hcl":  "", "gcp/dns/terragrunt.hcl": "", "aws/dev/network/terragrunt.hcl": "",
		})
		testtree.Contains(t, run(dir, "").stdout, "help: "+want)
	}
}
