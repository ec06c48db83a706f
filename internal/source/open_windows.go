package source

import (
	"os"
	"syscall"
)

// openToRead lets others delete or replace the file meanwhile. With os.Open, a branch switch or a save could fail
// because the language server is reading.
func openToRead(path string) (*os.File, error) {
	const sharing = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	handle, err := syscall.CreateFile(name, syscall.GENERIC_READ, sharing, nil, syscall.OPEN_EXISTING, syscall.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return os.Open(path) // That knows how to write a long path, and gives the usual error.
	}
	return os.NewFile(uintptr(handle), path), nil
}
