package source

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

// A revision is a tree that never changes, such as a commit or a download. A snapshot shows it at a
// path that is on no disk, and that spells the name by which users know it.

var revisionsDir, _ = filepath.Abs(string(filepath.Separator) + ".tglint-revisions")

// Revision returns the directory at which this snapshot, and all that share its origin, show a tree.
// The name is for messages, and the id stands for the content. Open is called once, with that directory.
func (r *Reader) Revision(name, id string, open func(dir string) Backend) string {
	sum := sha256.Sum256([]byte(id))
	dir := filepath.Join(revisionsDir, fmt.Sprintf("%x-%s", sum[:12], url.QueryEscape(name)))
	r.files.revisions.Get(dir, func() *store { return newStore(open(dir)) })
	return dir
}

// InRevision reports whether a path lies in a tree that Revision shows, so that nobody can open or edit it.
func InRevision(path string) bool { return revisionOf(path) != "" }

// revisionOf returns the top of the revision that a path lies in, or "".
func revisionOf(path string) string {
	if len(path) <= len(revisionsDir) || !Within(path, revisionsDir) {
		return ""
	}
	name, _, _ := strings.Cut(path[len(revisionsDir)+1:], string(filepath.Separator))
	return path[:len(revisionsDir)+1+len(name)]
}

// nameInRevision writes a path in the revision at top as repository@ref/path.
func nameInRevision(top, file string) string {
	_, escaped, _ := strings.Cut(filepath.Base(top), "-")
	name, _ := url.QueryUnescape(escaped)
	return path.Join(name, filepath.ToSlash(file[len(top):]))
}

func (f *Snapshot) revisionStore(path string) (*store, bool) {
	if top := revisionOf(path); top != "" {
		return f.revisions.Peek(top)
	}
	return nil, false
}

// Moved is the Backend that shows the directory From of the disk at To.
type Moved struct{ From, To string }

func (m Moved) onDisk(path string) string { return m.From + strings.TrimPrefix(path, m.To) }

// Stat implements Backend.
func (m Moved) Stat(path string) Entry { return Disk{}.Stat(m.onDisk(path)) }

// List implements Backend.
func (m Moved) List(dir string) ([]Entry, error) { return Disk{}.List(m.onDisk(dir)) }

// Open implements Backend.
func (m Moved) Open(path string) (io.ReadCloser, int64, error) { return Disk{}.Open(m.onDisk(path)) }
