package git

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
)

// ErrNoUpstream is the error for @{u} of what is no branch, or of one that tracks none.
var ErrNoUpstream = errors.New("no upstream is set")

var (
	suffixPattern   = regexp.MustCompile(`^(.*)@\{([^{}]+)\}$`)
	checkoutMessage = regexp.MustCompile(`\tcheckout: moving from (\S+) to `)
)

// expandSuffix turns main@{upstream}, HEAD@{1} or @{-1} into a ref or a hash. It leaves any other name as it is.
func (r *Repository) expandSuffix(name string) (string, error) {
	parts := suffixPattern.FindStringSubmatch(name)
	if parts == nil {
		return name, nil
	}
	ref, err := r.expandSuffix(parts[1])
	if err != nil {
		return "", err
	}
	n, notNumber := strconv.Atoi(parts[2])
	switch suffix := strings.ToLower(parts[2]); {
	case suffix == "u" || suffix == "upstream":
		return r.upstream(ref)
	case notNumber == nil && n >= 0:
		return r.earlierValue(cmp.Or(ref, r.branch(), "HEAD"), n)
	case notNumber == nil && ref == "":
		return r.earlierCheckout(-n)
	}
	return "", ErrUnknownRevision
}

func (r *Repository) upstream(branch string) (string, error) {
	if branch == "" || branch == "HEAD" || branch == "@" {
		branch = r.branch()
	}
	remote, merges := r.settings.get("branch."+branch+".remote"), r.settings.all("branch."+branch+".merge")
	if len(merges) == 0 {
		return "", ErrNoUpstream
	}
	if remote == "." {
		return merges[0], nil
	}
	merge := plumbing.ReferenceName(merges[0])
	for _, fetch := range r.settings.all("remote." + remote + ".fetch") {
		if refspec := gitconfig.RefSpec(fetch); refspec.Validate() == nil && refspec.Match(merge) {
			return refspec.Dst(merge).String(), nil
		}
	}
	return "", ErrNoUpstream
}

// reflog returns the lines of a ref's log, newest first. Each starts with the old and the new hash.
func (r *Repository) reflog(ref string) []string {
	dir := r.commonDir
	if ref == "HEAD" {
		dir = r.gitDir
	}
	lines := slices.Collect(strings.Lines(string(r.read(filepath.Join(dir, "logs", ref)))))
	slices.Reverse(lines)
	return lines
}

// earlierValue returns the hash that a ref had n changes ago.
func (r *Repository) earlierValue(name string, n int) (string, error) {
	for _, rule := range plumbing.RefRevParseRules {
		lines := r.reflog(fmt.Sprintf(rule, name))
		if n < len(lines) && len(strings.Fields(lines[n])) > 1 {
			return strings.Fields(lines[n])[1], nil
		}
	}
	return "", ErrUnknownRevision
}

// earlierCheckout returns the branch or the hash that was checked out n switches ago.
func (r *Repository) earlierCheckout(n int) (string, error) {
	switches := checkoutMessage.FindAllStringSubmatch(strings.Join(r.reflog("HEAD"), ""), n)
	if n < 1 || len(switches) < n {
		return "", ErrUnknownRevision
	}
	return switches[n-1][1], nil
}
