//go:build real

package fetchtest

import (
	"net/http"
	"net/http/cgi"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// Repository is a git repository on disk.
type Repository struct {
	t   testing.TB
	Dir string
}

// NewRepository makes an empty repository whose default branch is main.
func NewRepository(t testing.TB) *Repository {
	t.Helper()
	r := &Repository{t, filepath.Join(t.TempDir(), "modules.git")}
	realtools.Run(t, filepath.Dir(r.Dir), "git", "init", "-q", "-b", "main", r.Dir)
	return r
}

// Git runs a command in the repository.
func (r *Repository) Git(args ...string) string {
	return strings.TrimSpace(realtools.Run(r.t, r.Dir, "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...))
}

// Commit adds files, gives the commit annotated tags, and returns it.
func (r *Repository) Commit(files testtree.Files, tags ...string) string {
	for name, content := range files {
		if target, isLink := strings.CutPrefix(content, LinkTo); isLink {
			testtree.Must(r.t, os.Symlink(target, filepath.Join(r.Dir, name)))
		} else {
			testtree.Write(r.t, r.Dir, testtree.Files{name: content})
		}
	}
	r.Git("add", "-A")
	r.Git("commit", "-qm", "change")
	for _, tag := range tags {
		r.Git("tag", "-am", tag, tag)
	}
	return r.Git("rev-parse", "HEAD")
}

// Handler serves the repository as /modules.git, by git's smart protocol.
func (r *Repository) Handler() http.Handler {
	return &cgi.Handler{
		Path: filepath.Join(r.Git("--exec-path"), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + filepath.Dir(r.Dir), "GIT_HTTP_EXPORT_ALL=1"},
	}
}
