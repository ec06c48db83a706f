//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tglint/internal/testtree"
)

func mockedUnits(t *testing.T, names ...string) string {
	t.Helper()
	files := testtree.Files{}
	for _, name := range names {
		files[name+"/terragrunt.hcl"] = "dependency \"vpc\" {\n  config_path  = \"../vpc\"\n  mock_outputs = { id = \"mock\" }\n}\ninputs = { v = dependency.vpc.outputs.id }\n"
		files[name+"/main.tf"] = testtree.Deploys
	}
	return testtree.New(t, testtree.VPC, files)
}

func TestFixKeepsOwnerAndGroup(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	dir := mockedUnits(t, "a")
	path := filepath.Join(dir, "a/terragrunt.hcl")
	testtree.Must(t, os.Chown(path, 1000, 1001))
	testtree.Contains(t, run(dir, "--fix").stderr, "Fixed a/terragrunt.hcl")
	var status syscall.Stat_t
	testtree.Must(t, syscall.Stat(path, &status))
	testtree.Equal(t, [2]uint32{status.Uid, status.Gid}, [2]uint32{1000, 1001})
}

func TestFixLeavesAReadOnlyFileAlone(t *testing.T) {
	dir := mockedUnits(t, "a", "b")
	before := testtree.Read(t, dir, "a/terragrunt.hcl")
	testtree.Must(t, os.Chmod(filepath.Join(dir, "a/terragrunt.hcl"), 0o444))
	got := run(dir, "--fix")
	testtree.Contains(t, got.stderr, "Left a/terragrunt.hcl alone, because the file is read-only", "Fixed b/terragrunt.hcl")
	testtree.Contains(t, got.stdout, "1 warning in 3 units")
	testtree.Equal(t, testtree.Read(t, dir, "a/terragrunt.hcl"), before)
}

// interrupter is a terminal whose user presses Ctrl-C at the first line.
type interrupter struct{ bytes.Buffer }

func (i *interrupter) Write(text []byte) (int, error) {
	if i.Len() == 0 {
		_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		time.Sleep(200 * time.Millisecond)
	}
	return i.Buffer.Write(text)
}

func TestAnInterruptLeavesWholeFilesAndNoOthers(t *testing.T) {
	var names []string
	for i := range 100 {
		names = append(names, fmt.Sprint("u", i))
	}
	dir, stderr := mockedUnits(t, names...), &interrupter{}
	a := app{workDir: dir, stdout: &bytes.Buffer{}, stderr: stderr, env: testtree.Env(nil)}
	testtree.Equal(t, a.run([]string{"--fix"}), 2)
	files := testtree.Load(t, dir)
	testtree.Equal(t, len(files), 2*len(names)+len(testtree.VPC))
	testtree.Equal(t, strings.Count(fmt.Sprint(files), "mock_outputs_allowed"), strings.Count(stderr.String(), "Fixed "))
}

func TestDiffCountsFindingsNotEdits(t *testing.T) {
	const unit = "include { path = \"../common.hcl\" }\n"
	dir := testtree.New(t, testtree.VPC, testtree.Files{
		"common.hcl":         `inputs = { v = run_cmd("terragrunt", "output", "-json", "--working-dir", "../vpc") }`,
		"a b/terragrunt.hcl": unit, "c/terragrunt.hcl": unit,
	})
	got := run(dir, "--diff")
	testtree.Contains(t, got.stderr, " 1 of 1 finding, in 2 files.")
	testtree.Contains(t, got.stdout, "+++ b/a b/terragrunt.hcl\t\n")
}
