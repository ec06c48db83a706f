package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrReadOnly is the reason to leave a file alone that its mode protects, though root could replace it.
var ErrReadOnly = errors.New("the file is read-only")

// CheckWritable returns nil if a file may be changed.
func CheckWritable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return cause(err)
	case !info.Mode().IsRegular():
		return ErrIrregular
	case info.Mode().Perm()&0o222 == 0:
		return ErrReadOnly
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return ErrReadOnly
	}
	return file.Close()
}

// WriteAtomically replaces a file in one step. Its mode, owner and group stay, and so does any symlink that leads to it.
func WriteAtomically(path string, content []byte) error {
	const newFileMode = 0o644
	path = Canonical(path)
	old, err := os.Stat(path)
	if err != nil {
		return replace(path, content, func(temp *os.File) error { return temp.Chmod(newFileMode) })
	}
	if err := CheckWritable(path); err != nil {
		return err
	}
	err = replace(path, content, func(temp *os.File) error { return errors.Join(copyOwner(temp, old), temp.Chmod(old.Mode())) })
	if errors.Is(err, fs.ErrPermission) {
		// Only root can give a file away, so someone else's is written in place.
		return cause(os.WriteFile(path, content, old.Mode()))
	}
	return err
}

func replace(path string, content []byte, prepare func(temp *os.File) error) error {
	temp, err := os.CreateTemp(filepath.Dir(path), ".tglint-*")
	if err != nil {
		return cause(err)
	}
	_, err = temp.Write(content)
	if err = errors.Join(err, prepare(temp), temp.Sync(), temp.Close()); err == nil {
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
	return readAll(Disk{}, path)
}
