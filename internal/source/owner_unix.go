//go:build unix

package source

import (
	"io/fs"
	"os"
	"syscall"
)

func copyOwner(to *os.File, from fs.FileInfo) error {
	if owner, ok := from.Sys().(*syscall.Stat_t); ok {
		return to.Chown(int(owner.Uid), int(owner.Gid))
	}
	return nil
}
