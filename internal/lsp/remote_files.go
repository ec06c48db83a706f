package lsp

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// A remote module may exist only in git's objects or in an archive, and an edit to a fetched file would change every
// later result. So the editor is given a read-only copy.

// remoteFile is the original of a copy, and the tree that can read it.
type remoteFile struct {
	path      string
	workspace *workspace
}

var unsafeInName = regexp.MustCompile(`[^\w.@-]+`)

// copiesDir is "" if the user has no cache directory. The VS Code extension knows it by its name.
func (s *server) copiesDir() string {
	if cache := modsource.UserCache(s.options.Env).Dir; cache != "" {
		return filepath.Join(filepath.Dir(cache), "remote-files")
	}
	return ""
}

// copyRemote returns the copy of a remote file. The module's other code goes beside it, for other language servers.
func (s *server) copyRemote(w *workspace, original string) (string, error) {
	if s.copiesDir() == "" {
		return "", errors.New("there is no cache directory")
	}
	from := filepath.Dir(original)
	sum := sha256.Sum256([]byte(from))
	name := unsafeInName.ReplaceAllString(path.Base(w.session.Name(from)), "-")
	to := filepath.Join(s.copiesDir(), fmt.Sprintf("%s-%x", name, sum[:8]))
	if err := os.MkdirAll(to, 0o700); err != nil {
		return "", err
	}
	for _, entry := range w.session.List(from) {
		remote, local := filepath.Join(from, entry.Name), filepath.Join(to, entry.Name)
		if remote != original && (entry.Kind != source.File || !tfconfig.IsCode(entry.Name)) {
			continue
		}
		content, err := w.session.Read(remote)
		if err == nil {
			err = writeReadOnly(local, content)
		}
		if err != nil && remote == original {
			return "", err
		}
		s.remoteFiles[local] = remoteFile{remote, w}
	}
	return filepath.Join(to, filepath.Base(original)), nil
}

func writeReadOnly(path string, content []byte) error {
	if old, err := source.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(path, content, 0o400)
}

// workspaceOf is workspaceFor, but starts no lint for a copy. It returns nil for one that an earlier server made.
func (s *server) workspaceOf(f file) *workspace {
	if dir := s.copiesDir(); dir != "" && source.Within(f.opened, dir) {
		s.openFolders()
		return s.remoteFiles[f.opened].workspace
	}
	return s.workspaceFor(f.opened)
}
