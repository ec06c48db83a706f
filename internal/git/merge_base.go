package git

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// ErrUnrelated is the error for two revisions whose histories, as far as the clone holds them, never meet.
var ErrUnrelated = errors.New("they have no commit in common")

// IsShallow reports whether the clone lacks the parents of some commits.
func (r *Repository) IsShallow() bool { return r.read(r.File("shallow")) != nil }

// MergeBase returns the commit at which two revisions parted. Of several, it takes the newest, as git does.
func (r *Repository) MergeBase(one, other string) (Commit, error) {
	first, err := r.Resolve(one)
	if err != nil {
		return Commit{}, err
	}
	second, err := r.Resolve(other)
	if err != nil {
		return Commit{}, err
	}
	h := history{Repository: r, isShallow: map[Commit]bool{}}
	for hash := range strings.FieldsSeq(string(r.read(r.File("shallow")))) {
		h.isShallow[plumbing.NewHash(hash)] = true
	}
	base, err := h.mergeBase(first, second)
	if err != nil && !errors.Is(err, ErrUnrelated) {
		return Commit{}, fmt.Errorf("the history of %s and %s is not all there: %w", one, other, err)
	}
	return base, err
}

// history walks commits. go-git's own walk goes on past the merge base, and fails where a shallow clone ends.
type history struct {
	*Repository
	isShallow map[Commit]bool
}

func (h history) mergeBase(one, other Commit) (Commit, error) {
	candidates, err := h.commonAncestors(one, other)
	if err != nil {
		return Commit{}, err
	}
	// Where clocks were wrong, one candidate may be an ancestor of another.
	for i, candidate := range candidates {
		rest := slices.Delete(slices.Clone(candidates), i, i+1)
		common, err := h.commonAncestors(candidate, rest...)
		if err != nil || !slices.Contains(common, candidate) {
			return candidate, err
		}
	}
	return Commit{}, ErrUnrelated
}

// The marks say from where a commit has been reached.
const (
	fromOne = 1 << iota
	fromOthers
	fromCommonAncestor
)

// commonAncestors returns the nearest commits that both one and any of the others come from, newest first.
func (h history) commonAncestors(one Commit, others ...Commit) ([]Commit, error) {
	if len(others) == 0 {
		return nil, nil
	}
	marks := map[Commit]int{}
	var queue, found []*object.Commit
	reach := func(hashes []Commit, from int) error {
		for _, hash := range hashes {
			if marks[hash]&from == from {
				continue
			}
			commit, err := h.commit(hash)
			if err != nil {
				return err
			}
			marks[hash] |= from
			queue = insertByDate(queue, commit)
		}
		return nil
	}
	isOpen := func(c *object.Commit) bool { return marks[c.Hash]&fromCommonAncestor == 0 }
	err := errors.Join(reach([]Commit{one}, fromOne), reach(others, fromOthers))
	for err == nil && slices.ContainsFunc(queue, isOpen) {
		commit, from := queue[0], marks[queue[0].Hash]
		queue = queue[1:]
		if from == fromOne|fromOthers {
			from |= fromCommonAncestor
			if !slices.ContainsFunc(found, func(c *object.Commit) bool { return c.Hash == commit.Hash }) {
				found = insertByDate(found, commit)
			}
		}
		if !h.isShallow[commit.Hash] {
			err = reach(commit.ParentHashes, from)
		}
	}
	var nearest []Commit
	for _, commit := range found {
		if isOpen(commit) {
			nearest = append(nearest, commit.Hash)
		}
	}
	return nearest, err
}

// insertByDate keeps the newest commit first, and those of one date in the order of their coming.
func insertByDate(commits []*object.Commit, commit *object.Commit) []*object.Commit {
	i := sort.Search(len(commits), func(i int) bool { return commits[i].Committer.When.Before(commit.Committer.When) })
	return slices.Insert(commits, i, commit)
}
