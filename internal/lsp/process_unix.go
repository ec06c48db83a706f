//go:build unix

package lsp

import (
	"errors"
	"syscall"
)

// isAlive sends no signal: 0 only asks whether the process exists.
func isAlive(process int) bool { return !errors.Is(syscall.Kill(process, 0), syscall.ESRCH) }
