package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteAtomically replaces a file in one step. Its mode stays, and so does any symlink that leads to it.
func WriteAtomically(path string, content []byte) error {
	path = Canonical(path)
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return ErrIrregular
	} else if err == nil {
		mode = info.Mode().Perm()
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".tglint-*")
	if err != nil {
		return cause(err)
	}
	_, err = temp.Write(content)
	if err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return cause(err)
}

// ReadFile reads a regular file that the user named, wherever it lies.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, ErrIrregular
	} else if err != nil {
		return nil, cause(err)
	}
	content, err := (&FS{}).readDisk(path)
	return content, cause(err)
}
