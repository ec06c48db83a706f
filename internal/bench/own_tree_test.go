//go:build bench && linux

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// ownTree returns the tree that TGLINT_TREE names. It must have no finding. Terragrunt never runs on it.
func ownTree(b *testing.B) string {
	b.Helper()
	dir := os.Getenv("TGLINT_TREE")
	if dir == "" {
		b.Skip("TGLINT_TREE is not set")
	}
	return dir
}

func BenchmarkOwnTree(b *testing.B) {
	dir, p := ownTree(b), build(b)
	compare(b, 9, p.linting(b, dir, ".", new("")), p.parsing(b, dir))
}

// BenchmarkPeers compares tflint and `tofu validate` with tglint, for one unit. TGLINT_MODULES lists the folders of
// the modules that the tree's units run in equal numbers. OpenTofu must find their providers in a local mirror.
func BenchmarkPeers(b *testing.B) {
	original, modules := ownTree(b), strings.Fields(os.Getenv("TGLINT_MODULES"))
	if len(modules) == 0 {
		b.Skip("TGLINT_MODULES is not set")
	}
	p, dir := build(b), filepath.Join(b.TempDir(), "tree")
	realtools.Run(b, ".", "cp", "-r", original, dir)
	units := float64(strings.Count(realtools.Run(b, dir, p.tglint, "list", "--format", "json"), `"source":`))
	tglintForOneUnit := func() cost { return cost{cpu: p.linting(b, original, ".", new(""))().cpu / units} }
	for _, module := range modules {
		out, err := offline(b, filepath.Join(dir, module), "tofu init -backend=false").CombinedOutput()
		if err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	for line, report := range map[string]string{"tflint --force --format json": `"errors":[]`, "tofu validate -no-color": "Success!"} {
		b.Run(strings.Fields(line)[0], func(b *testing.B) {
			compare(b, 3, func() (mean cost) {
				for _, module := range modules {
					c := measure(b, offline(b, filepath.Join(dir, module), line))
					testtree.Contains(b, c.out, report)
					mean.cpu, mean.wall = mean.cpu+c.cpu/float64(len(modules)), mean.wall+c.wall/float64(len(modules))
				}
				return mean
			}, tglintForOneUnit)
		})
	}
}

// offline prepares a program from the PATH with no network, in a process namespace and under a timeout.
func offline(b *testing.B, dir, line string) *exec.Cmd {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), "timeout", strings.Fields("-s KILL 300 unshare -rnpf --kill-child "+line)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CHECKPOINT_DISABLE=1")
	return cmd
}
