//go:build real || bench

package realtools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"tglint/internal/testtree"
)

// Terragrunt runs one release on one tree, with OpenTofu.
type Terragrunt struct {
	t       testing.TB
	Dir     string
	version string
	seconds int
	// Hold names a unit whose next apply waits until nothing else can make progress,
	// so that any race with it is surely lost.
	Hold string
	// Env adds variables, as NAME=VALUE.
	Env []string
}

// NewTerragrunt takes a tree that the test wrote. Never give it another: Terragrunt executes run_cmd.
func NewTerragrunt(t testing.TB, version, dir string) *Terragrunt {
	t.Helper()
	Run(t, dir, "git", "init", "-q")
	return &Terragrunt{t: t, Dir: dir, version: version, seconds: 120}
}

// gate stands in for tofu. The shell's own read blocks on the FIFO, and starts no process.
const gate = `#!/bin/sh
case "$1 $PWD/" in "apply "*"/$TGLINT_HOLD/"*) read -r _ < "$TGLINT_GATE" ;; esac
exec "%s/tofu" "$@"
`

// Command prepares Terragrunt with no network but that of InPrivateNetwork, in a process namespace that dies with it, under a timeout.
func (tg *Terragrunt) Command(args ...string) *exec.Cmd {
	path := strings.Join([]string{Bin(tg.t, "terragrunt-"+tg.version), Bin(tg.t, "general"), "/usr/bin", "/bin"}, ":")
	sandbox := []string{"-s", "KILL", strconv.Itoa(tg.seconds), "unshare", "-pf", "--kill-child"}
	if !isInPrivateNetwork() {
		sandbox = append(sandbox, "-n")
	}
	if os.Geteuid() != 0 {
		sandbox = append(sandbox, "--map-root-user")
	}
	cmd := exec.CommandContext(tg.t.Context(), "timeout", append(append(sandbox, "terragrunt"), args...)...)
	cmd.Dir = tg.Dir
	cmd.Env = []string{"PATH=" + path, "HOME=" + filepath.Dir(tg.Dir), "TG_NON_INTERACTIVE=true", "TG_TF_PATH=tofu", "TG_NO_COLOR=true", "CHECKPOINT_DISABLE=1", "GOGC=400"}
	cmd.Env = append(cmd.Env, tg.Env...)
	return cmd
}

// Run runs one command line, and returns what it printed and whether it succeeded.
func (tg *Terragrunt) Run(line string) (string, bool) {
	tg.t.Helper()
	cmd := tg.Command(strings.Fields(strings.ReplaceAll(line, "$PWD", tg.Dir))...)
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	release := func() {}
	if tg.Hold != "" {
		release = tg.installGate(cmd)
	}
	testtree.Must(tg.t, cmd.Start())
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for idle := 0; ; {
		select {
		case err := <-done:
			if tg.Hold = ""; cmd.ProcessState.ExitCode() != 0 && cmd.ProcessState.ExitCode() != 1 {
				tg.t.Fatalf("terragrunt %s: %v\n%s", line, err, out.String())
			}
			return out.String(), err == nil
		case <-time.After(20 * time.Millisecond):
			if idle++; tg.Hold == "" || !isWaiting(cmd.Process.Pid) {
				idle = 0
			} else if idle >= 10 {
				release()
			}
		}
	}
}

func (tg *Terragrunt) installGate(cmd *exec.Cmd) (release func()) {
	dir := tg.t.TempDir()
	fifo := filepath.Join(dir, "fifo")
	Run(tg.t, dir, "mkfifo", fifo)
	testtree.Write(tg.t, dir, testtree.Files{"gate.sh": fmt.Sprintf(gate, Bin(tg.t, "general"))})
	cmd.Env = append(cmd.Env, "TG_TF_PATH="+filepath.Join(dir, "gate.sh"), "TGLINT_HOLD="+tg.Hold, "TGLINT_GATE="+fifo)
	pipe, err := os.OpenFile(fifo, os.O_RDWR, 0)
	testtree.Must(tg.t, err)
	tg.t.Cleanup(func() { _ = pipe.Close() })
	return func() {
		_, err := pipe.WriteString("\n")
		testtree.Must(tg.t, err)
	}
}

// isWaiting reports whether every thread below a process sleeps, and the only leaf is the gate.
func isWaiting(pid int) bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", pid))
	leaf := true
	for _, thread := range threads {
		stat, _ := os.ReadFile(thread + "/stat")
		children, _ := os.ReadFile(thread + "/children")
		if !bytes.Contains(stat, []byte(") S ")) {
			return false
		}
		for child := range strings.FieldsSeq(string(children)) {
			if _, err := fmt.Sscan(child, &pid); err != nil || !isWaiting(pid) {
				return false
			}
			leaf = false
		}
	}
	name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
	return !leaf || string(name) == "gate.sh\n"
}

// NoOutput is what Got returns if no state has the output.
const NoOutput = "(no output)"

// Got returns the output `got` from the consumer's state: that of the unit child, if there is one.
func (tg *Terragrunt) Got() string {
	got := NoOutput
	_ = filepath.WalkDir(tg.Dir, func(path string, _ os.DirEntry, _ error) error {
		var state struct {
			Outputs map[string]struct{ Value json.RawMessage }
		}
		content, _ := os.ReadFile(path)
		if filepath.Ext(path) == ".tfstate" {
			_ = json.Unmarshal(content, &state) // An empty file is an empty state.
		}
		if output, has := state.Outputs["got"]; has {
			if json.Unmarshal(output.Value, &got) != nil {
				got = string(output.Value) // It is no string.
			}
			if strings.Contains(strings.TrimPrefix(path, tg.Dir), "/child") {
				return filepath.SkipAll
			}
		}
		return nil
	})
	return got
}
