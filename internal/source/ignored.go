package source

import (
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"tglint/internal/text"
)

// IsIgnored is Reader.IsIgnored, for a caller that keeps no read set.
func (f *Snapshot) IsIgnored(path string) bool {
	f.noteQuestion(path, whetherIgnored)
	return f.NewReader().IsIgnored(path)
}

// IsIgnored reports whether the .gitignore files of its repository, or its .git/info/exclude, keep a file out of git.
func (r *Reader) IsIgnored(path string) bool {
	path = r.Target(path)
	dir, found := r.FindUp(filepath.Dir(path), ".git")
	if !found {
		dir = r.Root().Dir
	}
	if !Within(path, dir) {
		return false
	}
	names := strings.Split(Relative(dir, path), "/")
	patterns := r.ignorePatterns(filepath.Join(dir, ".git", "info", "exclude"), nil)
	for i, name := range names {
		patterns = append(patterns, r.ignorePatterns(filepath.Join(dir, ".gitignore"), names[:i])...)
		// Git does not look into a directory that it ignores, so nothing there can be let in again.
		if gitignore.NewMatcher(patterns).Match(names[:i+1], i < len(names)-1) {
			return true
		}
		dir = filepath.Join(dir, name)
	}
	return false
}

func (r *Reader) ignorePatterns(path string, below []string) (patterns []gitignore.Pattern) {
	content, _ := r.Read(path)
	for line := range strings.Lines(text.Decode(content).String()) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, below))
		}
	}
	return patterns
}
