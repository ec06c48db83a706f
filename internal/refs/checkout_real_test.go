//go:build real

package refs_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

func runGit(t *testing.T, dir string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "user.name=a", "-c", "user.email=a@example.test"}, args...)...)
	command.Env = []string{"HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, output)
	}
}

func TestRenameInARealSparseCheckout(t *testing.T) {
	const (
		output      = "modules/net/outputs.tf"
		outside     = " is outside the sparse checkout"
		renamed     = "it is renamed"
		include     = "include { path = \"../root.hcl\" }\n"
		localOfUnit = "-- net/terragrunt.hcl --\nlocals { old = 1 }\n"
	)
	// The folder app is left out.
	for name, c := range map[string]struct{ archive, from, want string }{
		"reader":         {reader + readsOld, output, "app/terragrunt.hcl:2" + outside},
		"all outputs":    {reader + "inputs = dependency.net.outputs", output, "app/terragrunt.hcl:2" + outside},
		"whole block":    {reader + "inputs = { a = dependency.net }", output, "app/terragrunt.hcl:2" + outside},
		"shared read":    {"-- root.hcl --\n" + readsOld + reader + include, output, "app/terragrunt.hcl:2" + outside},
		"module call":    {"-- app/main.tf --\nmodule \"n\" { source = \"../modules/net\" }\nlocals { a = module.n.old }", output, "app/main.tf:2" + outside},
		"script":         {"-- app/deploy.sh --\nterragrunt output old", output, "app/deploy.sh:1" + outside},
		"another output": {"-- root.hcl --\n" + reader + include + "inputs = { a = dependency.net.outputs.other }", output, renamed},
		"no code":        {"-- app/README.md --\nold\n-- app/main.tf --\nvariable \"old\" {}", output, renamed},
		"shared local":   {"-- root.hcl --\nlocals { old = 1 }\n" + app + include, "root.hcl", "app/terragrunt.hcl:1" + outside},
		"unit's local":   {localOfUnit + "-- root.hcl --\n" + app + include, "net/terragrunt.hcl", renamed},
		"read unit":      {localOfUnit + app + `locals { a = read_terragrunt_config("../net").locals.old }`, "net/terragrunt.hcl", "app/terragrunt.hcl:1" + outside},
	} {
		for _, indexKind := range []string{"--sparse-index", "--no-sparse-index"} {
			t.Run(name+indexKind, func(t *testing.T) {
				files, dir := withProducer(c.archive), t.TempDir()
				testtree.Write(t, dir, files)
				runGit(t, dir, "init")
				runGit(t, dir, "add", ".")
				runGit(t, dir, "commit", "-m", "Add the units")
				runGit(t, dir, "sparse-checkout", "set", "--cone", indexKind, "net", "modules")

				tr, got := load(t, dir), renamed
				if _, err := tr.Rename(tr.At(filepath.Join(dir, c.from), strings.Index(files[c.from], "old")), "fresh"); err != nil {
					got = err.Error()
				}
				testtree.Contains(t, got, c.want)
			})
		}
	}
}
