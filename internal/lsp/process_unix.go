//go:build unix

package lsp

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"syscall"
)

// isAlive sends no signal: 0 only asks whether the process exists.
func isAlive(process int) bool {
	return !errors.Is(syscall.Kill(process, 0), syscall.ESRCH) && !isZombie(process)
}

// isZombie tells, where there is a /proc, of a process that has ended and that its parent has yet to wait for.
func isZombie(process int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process))
	return bytes.Contains(status, []byte("\nState:\tZ"))
}
