package git

import (
	"path/filepath"
	"strings"

	"tglint/internal/source"
)

// layout says where a checkout keeps git's own files, and reads them.
type layout struct {
	// Dir is the top of the work tree.
	Dir string
	// gitDir is the work tree's own, and commonDir the one that it shares with the others.
	gitDir, commonDir string
	// read returns nil for a file that cannot be read.
	read   func(path string) []byte
	getenv func(name string) string
}

func findLayout(dir string, read func(path string) []byte, getenv func(name string) string) layout {
	l := layout{Dir: dir, gitDir: filepath.Join(dir, ".git"), read: read, getenv: getenv}
	// In a linked work tree or a submodule, .git is a file that holds a path.
	if path, isLinked := strings.CutPrefix(string(read(l.gitDir)), "gitdir:"); isLinked {
		l.gitDir = source.Canonical(source.Join(dir, strings.TrimSpace(path)))
	}
	l.commonDir = l.gitDir
	if path := read(filepath.Join(l.gitDir, "commondir")); path != nil {
		l.commonDir = source.Canonical(source.Join(l.gitDir, strings.TrimSpace(string(path))))
	}
	return l
}

func readFromDisk(path string) []byte {
	content, _ := source.ReadFile(path)
	return content
}

// readFrom reads a path that may be relative to dir, or empty.
func (l layout) readFrom(dir, path string) []byte {
	if path == "" {
		return nil
	}
	return l.read(source.Join(dir, path))
}

// File returns the path of one of the files that all work trees share, such as packed-refs.
func (l layout) File(name string) string { return filepath.Join(l.commonDir, name) }

// branch returns the name of the branch that is checked out, or "".
func (l layout) branch() string {
	name, isBranch := strings.CutPrefix(string(l.read(filepath.Join(l.gitDir, "HEAD"))), "ref: refs/heads/")
	if !isBranch {
		return ""
	}
	return strings.TrimSpace(name)
}

// namesBelow returns the folders and the file by which a path is reached from the top of the work tree.
func (l layout) namesBelow(path string) []string {
	return strings.Split(source.Relative(l.Dir, path), "/")
}
