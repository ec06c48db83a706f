package git

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"tglint/internal/source"
)

// Files is what questions about a checkout are answered from: a *source.Snapshot or a *source.Reader.
// Either records what it reads, so an answer is worked out again when git's files change.
type Files interface {
	Root() source.Root
	Target(path string) string
	Kind(path string) source.Kind
	IsEmptyDir(dir string) bool
	Read(path string) ([]byte, error)
	ReadElsewhere(path string) []byte
	Getenv(name string) string
}

// checkoutAround returns the innermost checkout that a path lies in. Without one, that is the top of the tree.
func checkoutAround(files Files, path string) (l layout, isFound bool) {
	for dir, more := source.Parent(path); more; dir, more = source.Parent(dir) {
		if files.Kind(filepath.Join(dir, ".git")) != source.Missing {
			return findLayout(dir, files.ReadElsewhere, files.Getenv), true
		}
	}
	return findLayout(files.Root().Dir, files.ReadElsewhere, files.Getenv), source.Within(path, files.Root().Dir)
}

// IsLeftOut reports whether a file would be missing here even if it were committed:
// it lies in a submodule that is not checked out, or beyond a sparse checkout.
func IsLeftOut(files Files, file string) bool {
	file = files.Target(file)
	l, isFound := checkoutAround(files, file)
	if !isFound {
		return false
	}
	holdsFile := func(submodule string) bool { return source.Within(file, submodule) && files.IsEmptyDir(submodule) }
	return slices.ContainsFunc(submodulesOf(files, l.Dir), holdsFile) || l.isSparse() && l.isBeyondSparsePatterns(file)
}

func (l layout) isSparse() bool {
	settings, _ := l.readConfig() // What can be read still counts.
	return settings.isOn("core.sparsecheckout")
}

func (l layout) isBeyondSparsePatterns(file string) bool {
	list, names := parsePatterns(l.read(filepath.Join(l.gitDir, "info", "sparse-checkout")), 0), l.namesBelow(file)
	// A path that no pattern matches goes with its folder.
	for n := len(names); n > 0; n-- {
		if isIncluded, isDecided := list.match(names[:n], n < len(names)); isDecided {
			return !isIncluded
		}
	}
	return true
}

// Omissions is what a checkout leaves out of all that is tracked. Paths are absolute and sorted.
type Omissions struct {
	// Files are those beyond a sparse checkout.
	Files []string
	// Submodules are the folders of those that are not checked out.
	Submodules []string
}

// IsComplete reports whether the checkout at the top of the tree is not sparse, and has all its submodules in full.
func IsComplete(files Files) bool {
	sparse, absent := incompleteCheckouts(files, files.Root().Dir)
	return len(sparse)+len(absent) == 0
}

// LeftOut lists what the checkout at the top of the tree leaves out, and what those of its submodules do.
// It reads the index of a sparse checkout, and fails if it cannot.
func LeftOut(files Files) (Omissions, error) {
	sparse, absent := incompleteCheckouts(files, files.Root().Dir)
	o := Omissions{Submodules: absent}
	var err error
	for _, dir := range sparse {
		err = cmp.Or(err, o.addSkipped(files, dir))
	}
	slices.Sort(o.Files)
	o.Submodules = slices.Compact(slices.Sorted(slices.Values(o.Submodules)))
	return o, err
}

// incompleteCheckouts looks at the checkout at dir and at its submodules, for those that are sparse or are not checked out.
func incompleteCheckouts(files Files, dir string) (sparse, absent []string) {
	if files.Kind(filepath.Join(dir, ".git")) != source.Missing && findLayout(dir, files.ReadElsewhere, files.Getenv).isSparse() {
		sparse = append(sparse, dir)
	}
	for _, submodule := range submodulesOf(files, dir) {
		if files.IsEmptyDir(submodule) {
			absent = append(absent, submodule)
		} else if files.Target(submodule) == submodule {
			moreSparse, moreAbsent := incompleteCheckouts(files, submodule)
			sparse, absent = append(sparse, moreSparse...), append(absent, moreAbsent...)
		}
	}
	return sparse, absent
}

func (o *Omissions) addSkipped(files Files, dir string) error {
	r, err := OpenCheckout(dir, files.Getenv)
	if err != nil {
		return err
	}
	staged, err := r.readIndex(r.indexFile(), nil)
	if err != nil {
		return fmt.Errorf("the index: %w", err)
	}
	for path, entry := range staged {
		switch {
		case !entry.SkipWorktree || files.Kind(path) != source.Missing:
		case entry.Mode == filemode.Submodule:
			o.Submodules = append(o.Submodules, path)
		default:
			o.Files = append(o.Files, path)
		}
	}
	return nil
}

// IsInSubmodule reports whether a path lies in a submodule of the checkout at dir.
func IsInSubmodule(dir, path string) bool {
	return slices.ContainsFunc(parseSubmodules(dir, readFromDisk(filepath.Join(dir, submodulesFile))), func(submodule string) bool {
		return source.Within(path, submodule)
	})
}

const submodulesFile = ".gitmodules"

func submodulesOf(files Files, dir string) []string {
	content, _ := files.Read(filepath.Join(dir, submodulesFile))
	return parseSubmodules(dir, content)
}

// parseSubmodules returns the folders that the .gitmodules file in dir names.
func parseSubmodules(dir string, content []byte) (folders []string) {
	settings, _ := parseConfig(content) // What comes before a mistake counts.
	for _, s := range settings {
		_, isPath := s.subsection("submodule", "path")
		if folder := filepath.Join(dir, s.value); isPath && strings.HasPrefix(folder, dir+string(filepath.Separator)) {
			folders = append(folders, folder)
		}
	}
	return folders
}
