package modsource

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// Place is where the files of a source are read.
type Place struct {
	Address Address
	// Root is the top of what Terragrunt copies, and Dir the module in it, which need not exist.
	// Both are "" if the files cannot be had offline.
	Root, Dir string
	// MapKey is the entry of the source map that matches, even if the files were found elsewhere.
	MapKey string
	// IgnoresRef is set if the files are a mapped directory's, whatever the ref.
	IgnoresRef bool
	// Assumption is the possibility that these are the wrong files, or "".
	Assumption string
	// Branch names the branch or version constraint that was read, and Resolved what it stood for. Both are "" if the ref cannot move.
	Branch, Resolved string
	// Fetchable is set if the source is read from the cache whenever that has it.
	Fetchable bool
}

var hostOrLogin = regexp.MustCompile(`^[^/\\]+[.@]|^[^/\\]{2,}:`)

// mayBeHost reports whether a path starts like a host or a login, and so may be a remote source in a spelling that is not known here.
func mayBeHost(path string) bool {
	return strings.IndexAny(path, `./\`) != 0 && hostOrLogin.MatchString(path)
}

// IsExact reports whether the files are surely those that Terragrunt takes.
func (p Place) IsExact() bool {
	isLocal := p.Dir != "" && p.Assumption == "" && !p.Address.IsRemote() && p.MapKey == "" && !mayBeHost(p.Address.URL)
	return isLocal || p.isFixedRevision()
}

func (p Place) isFixedRevision() bool {
	return source.InRevision(p.Root) && p.Assumption == "" && p.Branch == ""
}

// Locator finds sources for one unit.
type Locator struct {
	Files *source.Reader
	// SourceMap replaces the URL part of a source, as Terragrunt's --source-map does.
	SourceMap map[string]string
	Cache     Cache
	Clones    *Clones
}

// Query is a source as a config in Dir gives it.
type Query struct {
	Address
	Dir string
	// Secret is set if the source holds a value from the environment, which no name may show.
	Secret bool
}

// Locate tries each place where a source may be, the most exact first.
func (l Locator) Locate(q Query) Place {
	q.Address = q.From(q.Dir)
	q.HasSecret = q.Secret
	key := l.mapKey(q.Address)
	place := l.locate(q, key)
	place.Address, place.MapKey = q.Address, key
	return place
}

// Call is a module block. Its source and version may hold a partial.Unknown.
type Call struct {
	Source, Version string
	// ModuleDir is the directory of the calling module, and UnitDir that of the unit.
	ModuleDir, UnitDir string
	// Secret is as in a Query.
	Secret bool
}

// LocateCall finds the child module of a module block, local or remote.
func (l Locator) LocateCall(c Call) Place {
	address := ParseModuleCall(c.Source, c.Version)
	switch {
	case c.Source == "" || !partial.IsKnown(address.URL+address.Subdir):
		return Place{Address: address}
	case isRelative(c.Source):
		dir := source.Join(c.ModuleDir, c.Source)
		return Place{Address: address, Root: dir, Dir: dir}
	}
	l.SourceMap = nil // Terragrunt maps only the sources that it reads itself.
	return l.Locate(Query{Address: address, Dir: c.UnitDir, Secret: c.Secret})
}

func (l Locator) locate(q Query, mapKey string) Place {
	switch {
	case !partial.IsKnown(q.URL + q.Subdir):
		return Place{}
	case !q.IsRemote() && mapKey == "":
		return l.onDisk(q)
	}
	// A default branch names nothing exact, so a checkout that the user has at hand is the better copy.
	if !q.IsRemote() || q.Kind == Git && q.Ref == "" {
		if place := l.inCheckouts(q, mapKey); place.Dir != "" && place.Assumption == "" {
			return place
		}
	}
	place, isCached := l.inCache(q)
	if !isCached {
		place = l.inCheckouts(q, mapKey)
	}
	if place.Dir == "" || place.Assumption != "" {
		place = cmp.Or(l.inTerragruntCache(q), place)
	}
	// A source that no fetch will bring is handed to it only so that the user hears of it.
	isWanted := q.Kind != Unsupported || place.Dir == ""
	place.Fetchable = q.IsKnown() && isWanted && (isCached || !place.isFixedRevision())
	return place
}

func below(root, subdir string) Place { return Place{Root: root, Dir: filepath.Join(root, subdir)} }

// inCheckouts looks in this repository and in what the source map names. A ref counts for more than a work tree.
func (l Locator) inCheckouts(q Query, mapKey string) Place {
	own := l.inThisRepository(q)
	if mapKey == "" || source.InRevision(own.Root) && own.Assumption == "" {
		return own
	}
	return l.inMap(q, mapKey)
}

func (l Locator) inCache(q Query) (Place, bool) {
	entry, found := l.Cache.Lookup(l.Files, q.Address)
	if !found || !l.isIntact(entry) {
		return Place{}, false
	}
	name := q.revisionName(entry.Resolved, q.Secret)
	root := l.Files.Revision(name, entry.Root, func(dir string) source.Backend { return source.Moved{From: entry.Root, To: dir} })
	place := below(root, source.Relative(entry.Root, entry.Dir))
	if entry.Moves && q.Kind != Archive {
		place.Branch, place.Resolved = name, entry.Resolved
	}
	return place, true
}

// isIntact reports whether an entry still has all its files. With some gone, what they declare would seem to be missing.
func (l Locator) isIntact(entry Entry) bool {
	return l.Clones.counted.Get(l.Files, entry.Root, func() int { return CountEntries(l.Files, entry.Root) }) >= entry.Entries
}

// revisionName is repository@ref, with what the ref stands for where that may not be shown.
func (q Query) revisionName(resolved string, hidesRepository bool) string {
	repository, ref := strings.TrimPrefix(q.Repository, "/"), cmp.Or(q.Ref, "HEAD")
	if _, rest, _ := strings.Cut(q.Repository, "/"); q.Host != "" {
		repository = q.Host + "/" + rest // With a port, the name would read as a login.
	}
	switch {
	case hidesRepository:
		repository = diag.Masked
	case q.IsOnDisk():
		repository = filepath.Base(strings.TrimSuffix(q.Repository, string(filepath.Separator)+".git"))
	}
	switch {
	case q.Kind == Archive:
		return repository
	case q.Secret && q.Kind == Git:
		ref = resolved[:min(len(resolved), 7)]
	case q.Secret || q.Kind == Registry && q.Ref == "":
		ref = resolved
	}
	return repository + "@" + ref
}
