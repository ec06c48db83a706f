//go:build real || bench

// Package realtools runs the outside programs that tglint's tests are checked against.
// tools/install puts them in place.
package realtools

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

// Bin returns the bin directory of one of the environments that tools/install makes.
func Bin(t testing.TB, environment string) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	testtree.Must(t, err)
	dir := filepath.Join(cmp.Or(os.Getenv("TGLINT_TOOLS"), filepath.Join(cache, "tglint-tools")), environment, "bin")
	if _, err := os.Stat(dir); err != nil {
		t.Fatalf("%v: run tools/install first", err)
	}
	return dir
}

// OpenTofuVersion returns the version that tools/install has put in place.
func OpenTofuVersion(t testing.TB) string {
	t.Helper()
	for spec := range strings.FieldsSeq(testtree.Read(t, Bin(t, "general"), "..", "packages")) {
		if version, found := strings.CutPrefix(spec, "opentofu="); found {
			return version
		}
	}
	t.Fatal("tools/install must pin a version of OpenTofu")
	return ""
}

// Command prepares a program from the general tools, or else from PATH, to run in a directory.
func Command(t testing.TB, dir, name string, args ...string) *exec.Cmd {
	t.Helper()
	path := Bin(t, "general") + string(os.PathListSeparator) + os.Getenv("PATH")
	if _, err := os.Stat(filepath.Join(Bin(t, "general"), name)); err == nil && !strings.Contains(name, "/") {
		name = filepath.Join(Bin(t, "general"), name)
	}
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+path)
	return cmd
}

// Run runs a program that must succeed, and returns all that it prints.
func Run(t testing.TB, dir, name string, args ...string) string {
	t.Helper()
	out, err := Command(t, dir, name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, out)
	}
	return string(out)
}

// Build compiles tglint, and returns the binary's path.
func Build(t testing.TB) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "tglint")
	Run(t, testtree.Project(), "go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/tglint")
	return binary
}
