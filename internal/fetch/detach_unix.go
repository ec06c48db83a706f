//go:build unix

package fetch

import (
	"os/exec"
	"syscall"
)

// detach takes the terminal from git, so that ssh cannot prompt, and has a cancel end its helpers too.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
