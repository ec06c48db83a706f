//go:build !unix

package source

import (
	"io/fs"
	"os"
)

// copyOwner has nothing to do where a new file inherits its rights from the folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }
