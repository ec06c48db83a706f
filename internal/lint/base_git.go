package lint

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"tglint/internal/git"
)

// openBase returns the files of the merge base, and the paths at which the working tree differs from them.
func (s *Session) openBase() (*git.Tree, []string, error) {
	root := s.fs.Root()
	if !root.IsRepository {
		return nil, nil, errors.New("--base needs a git repository: run tglint in a clone, or leave the flag out")
	}
	repository, err := git.OpenCheckout(root.Dir, s.fs.Getenv)
	if err != nil {
		return nil, nil, fmt.Errorf("--base cannot read this repository (%w): run tglint without it", err)
	}
	commit, err := repository.MergeBase(s.options.Base, "HEAD")
	if err != nil {
		return nil, nil, noMergeBase(repository, s.options.Base, err)
	}
	tree, err := repository.Tree(commit, root.Dir)
	if err != nil {
		return nil, nil, noMergeBase(repository, s.options.Base, err)
	}
	changed := append(repository.Differences(tree, func(path string) bool { return git.IsIgnored(s.fs, path) }), s.edited...)
	return tree, slices.Compact(slices.Sorted(slices.Values(changed))), nil
}

func noMergeBase(repository *git.Repository, ref string, cause error) error {
	remedy := "check the name, or run `git fetch origin` and name a branch such as origin/main"
	if _, err := os.Stat(repository.File("shallow")); err == nil {
		remedy = "the clone is shallow, so run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`"
	} else if !errors.Is(cause, git.ErrUnknownRevision) {
		remedy = "run `git fetch origin`, or name a commit that HEAD comes from"
	}
	return fmt.Errorf("--base %s has no merge base with HEAD (%w): %s", ref, cause, remedy)
}
