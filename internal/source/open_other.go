//go:build !windows

package source

import (
	"os"
	"syscall"
)

func openToRead(path string) (*os.File, error) {
	// Go would otherwise spend four system calls on setting this flag and taking it back.
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
