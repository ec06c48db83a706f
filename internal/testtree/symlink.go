package testtree

import (
	"os"
	"runtime"
	"testing"
)

// Symlink makes a link, or skips the test on a Windows that has none. Wine reports success, and makes nothing.
func Symlink(t testing.TB, target, link string) {
	t.Helper()
	err := os.Symlink(target, link)
	if err == nil {
		_, err = os.Readlink(link)
	}
	if err != nil && runtime.GOOS == "windows" {
		t.Skip("this system has no symlinks")
	}
	Must(t, err)
}
