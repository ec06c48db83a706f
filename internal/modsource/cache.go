package modsource

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"tglint/internal/source"
)

// Cache is the user's store of fetched sources. The zero value holds nothing.
//
// Each repository and ref has a directory, with a record and the trees that it has named. A tree never changes,
// and a record is replaced in one step, so a reader sees a whole entry or none.
type Cache struct {
	// Dir is "" if the user has no cache directory. A snapshot must be allowed to read it.
	Dir string
	// DefaultRegistry is the host that the user has chosen for registry sources that name none, or "".
	DefaultRegistry string
}

// RecordFile is the name of an entry's Record.
const RecordFile = "entry.json"

// Record says what an entry holds.
type Record struct {
	// Source is for people who look into the cache.
	Source string `json:"source"`
	// Resolved is a repository's commit, a registry's version, or an archive's SHA-256.
	Resolved string `json:"resolved"`
	// Moves is set for a branch or a version constraint, whose files are expected to change.
	Moves bool `json:"moves"`
	// Tree is the name of the directory, beside the record, that holds the files.
	Tree string `json:"tree"`
	// Entries is CountEntries of the tree as it was downloaded. Fewer mean that something has deleted files.
	Entries int `json:"entries"`
	// LacksSubmodule is set if a submodule could not be had, so that the next fetch tries again.
	LacksSubmodule bool `json:"lacks_submodule,omitempty"`
	// Subdir is where a registry or a redirect says that the module is in the tree.
	Subdir string `json:"subdir,omitempty"`
}

// Entry is a source that is in the cache.
type Entry struct {
	// Root is the top of the download, and Dir the address's Subdir in it, which need not exist.
	Root, Dir string
	Record
}

// UserCache finds the cache under XDG_CACHE_HOME, or else in the platform's cache directory.
func UserCache(env func(name string) (string, bool)) Cache {
	get := func(name string) string {
		value, _ := env(name)
		return value
	}
	cache := Cache{DefaultRegistry: strings.ToLower(get("TG_TF_DEFAULT_REGISTRY_HOST"))}
	base := get("XDG_CACHE_HOME")
	switch {
	case filepath.IsAbs(base):
	case runtime.GOOS == "windows":
		base = get("LocalAppData")
	case runtime.GOOS == "darwin":
		base = filepath.Join(get("HOME"), "Library", "Caches")
	default:
		base = filepath.Join(get("HOME"), ".cache")
	}
	if filepath.IsAbs(base) {
		cache.Dir = source.Canonical(filepath.Join(base, "tglint", "sources"))
	}
	return cache
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// EntryDir returns the directory for a repository and ref. Its name starts readably, since findings may show it.
func (c Cache) EntryDir(a Address) string {
	name := path.Base(filepath.ToSlash(a.Repository))
	if a.Kind == Registry {
		name = path.Base(path.Dir(a.Repository))
		if a.Host == "" {
			a.Repository = c.DefaultRegistry + a.Repository
		}
	}
	name = strings.Trim(unsafeInName.ReplaceAllString(name+"-"+a.Ref, "-"), ".-")
	sum := sha256.Sum256(fmt.Appendf(nil, "%d\x00%s", a.Kind, a.identity()))
	return filepath.Join(c.Dir, fmt.Sprintf("%.48s-%x", name, sum[:12]))
}

// Lookup finds a source in the cache. A miss enters the read set too. A relative repository needs From first.
func (c Cache) Lookup(files *source.Reader, a Address) (Entry, bool) {
	if c.Dir == "" || a.Kind == Local || a.Kind == Unsupported || !a.IsKnown() {
		return Entry{}, false
	}
	dir := c.EntryDir(a)
	data, err := files.Read(filepath.Join(dir, RecordFile))
	record, ok := ParseRecord(data)
	if err != nil || !ok {
		return Entry{}, false
	}
	entry := Entry{Root: filepath.Join(dir, record.Tree), Record: record}
	entry.Dir = expand(files, filepath.Join(entry.Root, record.Subdir), a.Subdir)
	if files.Kind(entry.Root) != source.Dir || !source.Within(entry.Dir, entry.Root) {
		return Entry{}, false
	}
	return entry, true
}

// CountEntries counts the files, symlinks and directories below a directory.
func CountEntries(files *source.Reader, dir string) (count int) {
	for _, entry := range files.List(dir, source.AnyName) {
		count++
		if entry.Kind == source.Dir && entry.Link == "" {
			count += CountEntries(files, filepath.Join(dir, entry.Name))
		}
	}
	return count
}

// expand follows a subdirectory such as */vpc, by which a source skips an archive's top folder.
func expand(files *source.Reader, dir, subdir string) string {
	if !strings.Contains(subdir, "*") {
		return filepath.Join(dir, subdir)
	}
	for pattern := range strings.SplitSeq(subdir, "/") {
		name := pattern
		matches := files.List(dir, func(candidate string) bool {
			matched, _ := path.Match(pattern, candidate)
			return matched
		})
		if len(matches) == 1 {
			name = matches[0].Name
		}
		dir = filepath.Join(dir, name)
	}
	return dir
}

// ParseRecord reads a RecordFile. A damaged one counts as none.
func ParseRecord(data []byte) (Record, bool) {
	var record Record
	err := json.Unmarshal(data, &record)
	return record, err == nil && filepath.IsLocal(record.Tree) && (record.Subdir == "" || filepath.IsLocal(record.Subdir))
}
