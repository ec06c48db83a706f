package lint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/git"
)

// openBase returns the files of the merge base, and the paths at which the working tree differs from them.
func (s *Session) openBase() (*git.Tree, []string, error) {
	tree, differences, err := s.compareWithMergeBase()
	if err != nil {
		return nil, nil, err
	}
	changed := slices.Concat(differences.Changed, s.edited)
	return tree, slices.Compact(slices.Sorted(slices.Values(changed))), nil
}

func (s *Session) compareWithMergeBase() (*git.Tree, *git.Differences, error) {
	if !s.fs.Root().IsRepository {
		return nil, nil, errors.New("--base needs a git repository: run tglint in a clone, or leave the flag out")
	}
	repository, err := git.OpenCheckout(s.fs.Root().Dir, s.fs.Getenv)
	if err != nil {
		return nil, nil, s.unreadableBase(err)
	}
	commit, err := repository.MergeBase(s.options.Base, "HEAD")
	if err != nil {
		return nil, nil, fmt.Errorf("--base %s has no merge base with HEAD (%w): %s", s.options.Base, err, mergeBaseRemedy(repository, s.options.Base, err))
	}
	tree, err := repository.AsCheckedOut(commit)
	if err != nil {
		return nil, nil, s.unreadableBase(err)
	}
	differences, err := git.Compare(tree, s.fs)
	if err != nil {
		return nil, nil, s.unreadableBase(err)
	}
	return tree, &differences, nil
}

func mergeBaseRemedy(repository *git.Repository, ref string, cause error) string {
	remote, first := repository.RemoteFor(ref), ""
	if remote == "" {
		remote, first = "origin", "add the remote origin and "
	}
	// A clone of one branch fetches no other unless it is told to.
	fetch := shellWords(remote, "+refs/heads/*:refs/remotes/"+remote+"/*")
	if repository.IsShallow() {
		fetch = "--unshallow " + fetch
	}
	run := first + "run `git fetch " + fetch + "`"
	switch {
	case errors.Is(cause, git.ErrNoUpstream):
		return "name a branch such as " + remote + "/main"
	case errors.Is(cause, git.ErrUnknownRevision):
		return "check the name, or " + run + " and name a branch such as " + remote + "/main"
	case repository.IsShallow():
		return "the clone is shallow, so " + run
	}
	return "name a commit that HEAD comes from"
}

// unreadableBase adds to a failure to read the base the command that brings what is missing.
func (s *Session) unreadableBase(err error) error {
	missing, isMissing := errors.AsType[*git.MissingError](err)
	if !isMissing {
		return fmt.Errorf("--base cannot read this repository (%w): run tglint without it", err)
	}
	dir, remote := missing.In.Dir, missing.In.RemoteFor("")
	switch {
	case !missing.Commit.IsZero() && remote != "":
		return fmt.Errorf("the submodule %s lacks the commit that the base has it at: run `%s`", s.Name(dir), s.gitCommand(dir, "fetch", remote, missing.Commit.String()))
	case missing.In.IsPartial():
		return fmt.Errorf("the base is not all there (%w): run `%s`", err, s.gitCommand(dir, "fetch", "--refetch", "--no-filter", remote))
	}
	return fmt.Errorf("the base is not all there (%w): run tglint in a new clone", err)
}

// gitCommand writes a command that runs git in dir when it is typed in the working directory.
func (s *Session) gitCommand(dir string, args ...string) string {
	if dir != s.options.WorkDir {
		args = append([]string{"-C", s.Name(dir)}, args...)
	}
	return "git " + shellWords(args...)
}

func shellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i], _ = syntax.Quote(word, syntax.LangBash) // It fails only on a NUL, which no path or name holds.
	}
	return strings.Join(quoted, " ")
}
