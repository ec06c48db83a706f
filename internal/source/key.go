package source

import (
	"hash/fnv"
	"path/filepath"
	"strings"
)

// Key stands for a path or another name in what is kept between runs. It is too short to give the name away,
// and two names that share one only cause more work.
// It is an alias, since gob reads and writes lists of plain integers several times faster.
type Key = uint32

// Keys is a set.
type Keys map[Key]bool

// KeyOf returns the key for a name of some kind.
func KeyOf(kind, name string) Key { return keyOfJoined(kind, "\x00", name) }

func keyOfJoined(parts ...string) Key {
	hash := fnv.New32a()
	for _, part := range parts {
		_, _ = hash.Write([]byte(part))
	}
	return hash.Sum32()
}

// contentKey is for what a file holds, entryKey for what a path is, and newNameKey for a name that a directory gains.
func contentKey(path string) Key { return KeyOf("content", path) }
func entryKey(path string) Key   { return KeyOf("entry", path) }
func newNameKey(dir string) Key  { return KeyOf("new name", dir) }

// newExtensionKey is newNameKey for the names with one extension.
func newExtensionKey(dir, extension string) Key { return KeyOf("new name"+extension, dir+"\x00") }

// entryKeyIn is entryKey for a plain name in a clean directory. It builds no path.
func entryKeyIn(dir, name string) Key {
	const separator = string(filepath.Separator)
	return keyOfJoined("entry\x00", strings.TrimSuffix(dir, separator), separator, name)
}

// KeysOf returns a change as a ReadTable takes it. The table must be up to date with the snapshot's disk.
func (f *Snapshot) KeysOf(c *Change) Keys {
	keys := Keys{}
	for path := range c.edited {
		keys[contentKey(path)] = true
	}
	for dir, names := range c.reshaped {
		for name := range names {
			if keys[entryKeyIn(dir, name)] = true; find(f.list(dir).entries, name).Name == "" {
				keys[newNameKey(dir)], keys[newExtensionKey(dir, filepath.Ext(name))] = true, true
			}
		}
	}
	return keys
}
