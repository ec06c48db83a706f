package git

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"tglint/internal/source"
)

// Remote is another repository that a checkout knows by name.
type Remote struct{ Name, URL string }

// Remotes lists the remotes, once for each of their URLs.
func (r *Repository) Remotes() (remotes []Remote) {
	settings, _ := readConfig(r.File("config"))
	for _, remote := range settings.Section("remote").Subsections {
		for _, url := range append(remote.OptionAll("url"), remote.OptionAll("pushurl")...) {
			remotes = append(remotes, Remote{remote.Name, url})
		}
	}
	return remotes
}

// File returns the path of one of the files that all work trees share, such as packed-refs.
func (r *Repository) File(name string) string { return filepath.Join(r.commonDir, name) }

// IsSparse reports whether the checkout at dir leaves some of its folders out.
func IsSparse(files *source.Snapshot, dir string) bool {
	r, err := Open(dir)
	if err != nil {
		return false
	}
	return slices.ContainsFunc([]string{r.File("config"), filepath.Join(r.gitDir, "config.worktree")}, func(path string) bool {
		files.NoteReadElsewhere(path)
		settings, _ := readConfig(path)
		return settings.Section("core").Option("sparseCheckout") == "true"
	})
}

// IsHash reports whether a ref may be a commit's hash, abbreviated or not.
func IsHash(ref string) bool { return hashPattern.MatchString(ref) }

// SubmodulePaths lists the paths in the content of a .gitmodules file.
func SubmodulePaths(content []byte) (paths []string) {
	settings := config.New()
	_ = config.NewDecoder(bytes.NewReader(content)).Decode(settings) // What comes before a mistake counts.
	for _, module := range settings.Section("submodule").Subsections {
		if module.HasOption("path") {
			paths = append(paths, module.Option("path"))
		}
	}
	return paths
}
