package starter

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tglint/internal/settings"
	"tglint/internal/source"
)

var errExists = errors.New(settings.FileName + " already exists, and init never overwrites a file")

// CheckVacant fails if a directory already has settings, its own or those of one above.
func CheckVacant(dir string) error {
	switch found := settings.Find(dir); {
	case found == "":
		return nil
	case filepath.Dir(found) == dir:
		return errExists
	default:
		return fmt.Errorf("%s already exists, and a new file here would hide it; edit that one", source.Relative(dir, found))
	}
}

// Create writes a new settings file. It follows no symlink, and replaces nothing.
func Create(dir, text string) error {
	path := filepath.Join(dir, settings.FileName)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return errExists
	}
	if err == nil {
		_, err = file.WriteString(text)
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(path)
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", settings.FileName, failure.Err)
	}
	return err
}
