package modsource

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/git"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// Clones keeps what units share: git repositories, what their refs stand for, archives and cache entries. The zero value is ready to use.
type Clones struct {
	opened   source.Memo[string, *clone]
	resolved source.Memo[refKey, git.Commit]
	archives source.Memo[archiveKey, *unpacked]
	// counted holds the number of entries in each tree of the cache.
	counted source.Memo[string, int]
}

type refKey struct{ dir, name string }

// Inherit takes over what a change leaves of the clones of an earlier snapshot.
func (c *Clones) Inherit(earlier *Clones, change *source.Change) {
	c.opened.Inherit(&earlier.opened, change)
	c.resolved.Inherit(&earlier.resolved, change)
	c.archives.Inherit(&earlier.archives, change)
	c.counted.Inherit(&earlier.counted, change)
}

type clone struct {
	*git.Repository
	remotes []remote
}

type remote struct {
	name    string
	address Address
}

// clone returns the repository whose top is dir, or nil.
func (l Locator) clone(dir string) *clone {
	return l.Clones.opened.Get(l.Files, dir, func() *clone {
		isBare := l.Files.Has(dir, "HEAD") == source.File && l.Files.Has(dir, "objects") == source.Dir
		if l.Files.Has(dir, ".git") == source.Missing && !isBare {
			return nil
		}
		repository, err := git.Open(dir)
		if err != nil {
			return nil
		}
		// Git reads past the snapshot, so what can change its answers is put in the read set by hand.
		l.Files.NoteReadElsewhere(repository.File("config"))
		l.Files.List(repository.File("objects/pack"), source.AnyName)
		c := &clone{Repository: repository}
		for _, r := range repository.Remotes() {
			c.remotes = append(c.remotes, remote{r.Name, parseRemote(r.URL).From(dir)})
		}
		return c
	})
}

// userlessPattern is host:path, which git takes for SSH and Terragrunt does not.
var userlessPattern = regexp.MustCompile(`^[\w.-]{2,}:[^/:]`)

func parseRemote(url string) Address {
	if userlessPattern.MatchString(url) {
		url = "git@" + url
	}
	return Parse("git::" + url)
}

// likeness is how much speaks for two addresses being one repository.
type likeness uint8

// The degrees, in rising order.
const (
	unrelated likeness = iota
	// sameName may be a fork.
	sameName
	// sameRepository includes a mirror, or a host's alias, that keeps the owner and the name.
	sameRepository
)

var wordBreaks = regexp.MustCompile(`[^a-z0-9]+`)

func (r remote) likenessTo(a Address) likeness {
	wanted, have := strings.ToLower(filepath.ToSlash(a.Repository)), strings.ToLower(filepath.ToSlash(r.address.Repository))
	have = strings.TrimSuffix(strings.TrimSuffix(have, ".git"), "/")
	if r.address.Repository == a.Repository {
		return sameRepository
	}
	if a.IsOnDisk() {
		return unrelated
	}
	// A mirror may flatten owner/name into one folder, and keep the repository below that.
	words := func(text string) string { return wordBreaks.ReplaceAllString(text, " ") }
	_, ownerAndName, _ := strings.Cut(wanted, "/")
	isFlattened := words(path.Base(have)) == words(ownerAndName) || r.address.IsOnDisk() && words(path.Base(path.Dir(have))) == words(ownerAndName)
	switch {
	case strings.Contains(ownerAndName, "/") && (strings.HasSuffix(have, "/"+ownerAndName) || isFlattened):
		return sameRepository
	case path.Base(have) == path.Base(wanted):
		return sameName
	}
	return unrelated
}

// remotesOf names the remotes that have at least some likeness to an address.
func (c *clone) remotesOf(a Address, least likeness) (names []string) {
	for _, r := range c.remotes {
		if r.likenessTo(a) >= least {
			names = append(names, r.name)
		}
	}
	return names
}

// inThisRepository reads a source that names the repository around the config.
func (l Locator) inThisRepository(q Query) Place {
	if q.Kind != Git {
		return Place{}
	}
	top, _ := l.Files.FindUp(q.Dir, ".git")
	if top == "" || !l.Files.MayRead(top) {
		return Place{}
	}
	c := l.clone(top)
	if q.IsOnDisk() && slices.Contains([]string{top, filepath.Join(top, ".git")}, l.Files.Target(q.URL)) {
		return l.inClone(c, top, q, nil)
	}
	if c == nil {
		return Place{}
	}
	if remotes := c.remotesOf(q.Address, sameRepository); len(remotes) > 0 {
		place := l.inClone(c, top, q, remotes)
		isNamed := slices.ContainsFunc(c.remotes, func(r remote) bool { return r.address.Repository == q.Repository })
		return l.ifBorneOut(place, isNamed && place.Assumption == "")
	}
	remotes := c.remotesOf(q.Address, sameName)
	if len(remotes) == 0 && (len(q.Ref) != len(git.Commit{}.String()) || !git.IsHash(q.Ref)) {
		return Place{}
	}
	place := l.ifBorneOut(l.inClone(c, top, q, remotes), false)
	if place.Dir != "" && place.Assumption == "" && !place.isFixedRevision() {
		place.Assumption = "the source differs from this repository, which has its name and was read in its place"
	}
	return place
}

// ifBorneOut drops a guess at which there is no code.
func (l Locator) ifBorneOut(place Place, isCertain bool) Place {
	if isCertain || place.Dir != "" && l.holdsCode(place.Dir) {
		return place
	}
	return Place{}
}

// inClone takes a clone that is nil if git's objects cannot be read.
func (l Locator) inClone(c *clone, top string, q Query, remotes []string) Place {
	place := below(top, q.Subdir)
	switch {
	case q.Ref == "":
	case !partial.IsKnown(q.Ref):
		place.Assumption = "the source's ref, which is not known, differs from the working tree"
	case c == nil:
		return Place{}
	default:
		return l.atRef(c, q, remotes, false)
	}
	return place
}

// atRef shows the commit that a ref names. Of a branch, what a remote has goes before the local one.
func (l Locator) atRef(c *clone, q Query, remotes []string, hidesRepository bool) Place {
	commit, moves := l.resolve(c, q.Ref, remotes)
	if commit.IsZero() {
		return Place{}
	}
	name := q.revisionName(commit.String(), hidesRepository)
	root := l.Files.Revision(name, c.Dir+commit.String(), func(dir string) source.Backend {
		tree, _ := c.Tree(commit, dir) // The ref would not have resolved without its tree.
		return tree
	})
	place := below(root, q.Subdir)
	if moves {
		place.Branch, place.Resolved = name, commit.String()
	}
	return place
}

func (l Locator) resolve(c *clone, ref string, remotes []string) (commit git.Commit, moves bool) {
	if !filepath.IsLocal(ref) || strings.ContainsAny(ref, "~^") {
		return commit, false
	}
	if commit = l.commitOf(c, "refs/tags/"+strings.TrimPrefix(strings.TrimPrefix(ref, "refs/"), "tags/")); !commit.IsZero() {
		return commit, false
	}
	branch := strings.TrimPrefix(ref, "refs/heads/")
	for _, remote := range remotes {
		if commit = l.commitOf(c, "refs/remotes/"+remote+"/"+branch); !commit.IsZero() {
			return commit, true
		}
	}
	if commit = l.commitOf(c, "refs/heads/"+branch); commit.IsZero() && git.IsHash(ref) {
		return l.commitOf(c, ref), false
	}
	return commit, true
}

// commitOf returns zero for a name that is not there, or whose tree is not.
func (l Locator) commitOf(c *clone, name string) git.Commit {
	return l.Clones.resolved.Get(l.Files, refKey{c.Dir, name}, func() git.Commit {
		l.clone(c.Dir)
		l.Files.NoteReadElsewhere(c.File("packed-refs"))
		l.Files.NoteReadElsewhere(c.File(name))
		commit, err := c.Resolve(name)
		if err == nil {
			_, err = c.Tree(commit, c.Dir)
		}
		if err == nil {
			return commit
		}
		if git.IsHash(name) {
			// A small fetch brings the commit as a loose object.
			l.Files.List(c.File("objects/"+strings.ToLower(name[:2])), source.AnyName)
		}
		return git.Commit{}
	})
}
