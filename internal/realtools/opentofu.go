//go:build real || bench

package realtools

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// OpenTofu runs tofu on a module that the test wrote, with no network, in a process namespace and under a timeout.
// It returns the standard output, or else the errors and false.
func OpenTofu(t testing.TB, dir string, args ...string) (string, bool) {
	t.Helper()
	sandbox := []string{"-s", "KILL", "60", "unshare", "-npf", "--kill-child"}
	if os.Geteuid() != 0 {
		sandbox = append(sandbox, "--map-root-user")
	}
	sandbox = append(sandbox, filepath.Join(Bin(t, "general"), "tofu"))
	cmd := exec.CommandContext(t.Context(), "timeout", append(sandbox, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin", "HOME=" + dir, "CHECKPOINT_DISABLE=1", "TF_INPUT=false", "TF_CLI_ARGS=-no-color", "GOGC=400"}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("tofu %v: %v\n%s", args, err, &stderr)
	}
	if err != nil {
		return stderr.String(), false
	}
	return string(out), true
}
