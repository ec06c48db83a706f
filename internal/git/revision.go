package git

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

// Commit names a commit. The zero value stands for the empty tree before the first one.
type Commit = plumbing.Hash

// ErrUnknownRevision is the error for a name that no ref and no commit has.
var ErrUnknownRevision = errors.New("no such revision")

var (
	revisionPattern = regexp.MustCompile(`^([^~^]+)((?:\^\{(?:commit)?\}|[~^]\d*)*)$`)
	stepPattern     = regexp.MustCompile(`\^\{\w*\}|([~^])(\d*)`)
	hashPattern     = regexp.MustCompile(`^[0-9a-fA-F]{4,40}$`)
)

// Resolve finds the commit that a ref or a hash, abbreviated or not, names. A suffix such as @{u}, and steps such as ~2 and ^, may follow.
func (r *Repository) Resolve(revision string) (Commit, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	parts := revisionPattern.FindStringSubmatch(revision)
	if parts == nil {
		return Commit{}, fmt.Errorf("%s: %w", revision, ErrUnknownRevision)
	}
	commit, err := r.named(parts[1])
	for _, step := range stepPattern.FindAllStringSubmatch(parts[2], -1) {
		n, _ := strconv.Atoi(cmp.Or(step[2], "1"))
		if step[1] == "^" && n > 0 && err == nil {
			commit, err = commit.Parent(n - 1)
		}
		for ; step[1] == "~" && n > 0 && err == nil; n-- {
			commit, err = commit.Parent(0)
		}
	}
	if err != nil {
		return Commit{}, fmt.Errorf("%s: %w", revision, err)
	}
	return commit.Hash, nil
}

func (r *Repository) named(name string) (*object.Commit, error) {
	name, err := r.expandSuffix(name)
	if err != nil {
		return nil, err
	}
	if name == "@" {
		name = "HEAD"
	}
	for _, rule := range plumbing.RefRevParseRules {
		if ref, err := storer.ResolveReference(r.objects, plumbing.ReferenceName(fmt.Sprintf(rule, name))); err == nil && !ref.Hash().IsZero() {
			return r.peel(ref.Hash())
		}
	}
	switch {
	case plumbing.IsHash(name):
		return r.peel(plumbing.NewHash(name))
	case hashPattern.MatchString(name):
		return r.abbreviated(strings.ToLower(name))
	}
	return nil, ErrUnknownRevision
}

// peel returns the commit behind any annotated tags.
func (r *Repository) peel(hash plumbing.Hash) (*object.Commit, error) {
	const maxTags = 16
	for range maxTags {
		tag, err := object.GetTag(r.objects, hash)
		if err != nil {
			break
		}
		hash = tag.Target
	}
	return object.GetCommit(r.objects, hash)
}

func (r *Repository) abbreviated(digits string) (*object.Commit, error) {
	prefix, _ := hex.DecodeString(digits[:len(digits)&^1])
	hashes, err := r.objects.HashesWithPrefix(prefix)
	for _, alternate := range r.objects.alternates {
		more, failure := alternate.HashesWithPrefix(prefix)
		hashes, err = append(hashes, more...), errors.Join(err, failure)
	}
	var found *object.Commit
	for _, hash := range hashes {
		commit, failure := r.peel(hash)
		switch {
		case failure != nil || !strings.HasPrefix(hash.String(), digits):
		case found != nil && found.Hash != commit.Hash:
			return nil, errors.New("more than one commit starts with these digits")
		default:
			found = commit
		}
	}
	if found == nil {
		return nil, cmp.Or(err, ErrUnknownRevision)
	}
	return found, nil
}

func (r *Repository) commit(hash Commit) (*object.Commit, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return object.GetCommit(r.objects, hash)
}

// Head returns the commit that is checked out, which is zero before the first one.
func (r *Repository) Head() (Commit, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ref, err := storer.ResolveReference(r.objects, plumbing.HEAD)
	switch {
	case errors.Is(err, plumbing.ErrReferenceNotFound):
		return Commit{}, nil
	case err != nil:
		return Commit{}, fmt.Errorf("HEAD: %w", err)
	case ref.Hash().IsZero():
		return Commit{}, errors.New("HEAD names no commit")
	}
	return ref.Hash(), nil
}
