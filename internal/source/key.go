package source

import (
	"hash/fnv"
	"path/filepath"
)

// Key stands for a path or another name in what is kept between runs. It is too short to give the name away,
// and two names that share one only cause more work.
// It is an alias, since gob reads and writes lists of plain integers several times faster.
type Key = uint32

// Keys is a set.
type Keys map[Key]bool

// KeyOf returns the key for a name of some kind.
func KeyOf(kind, name string) Key {
	hash := fnv.New32a()
	for _, part := range [...]string{kind, "\x00", name} {
		_, _ = hash.Write([]byte(part))
	}
	return hash.Sum32()
}

// contentKey is for what a file holds, entryKey for what a path is, and newNameKey for a name that a directory gains.
func contentKey(path string) Key { return KeyOf("content", path) }
func entryKey(path string) Key   { return KeyOf("entry", path) }
func newNameKey(dir string) Key  { return KeyOf("new name", dir) }

// child is filepath.Join for a clean directory and a plain name.
func child(dir, name string) string {
	if dir != "" && dir[len(dir)-1] == filepath.Separator {
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

// KeysOf returns a change as a ReadTable takes it. The table must be up to date with the snapshot's disk.
func (f *Snapshot) KeysOf(c *Change) Keys {
	keys := Keys{}
	for path := range c.edited {
		keys[contentKey(path)] = true
	}
	for dir, names := range c.reshaped {
		for name := range names {
			if keys[entryKey(child(dir, name))] = true; find(f.list(dir).entries, name).Name == "" {
				keys[newNameKey(dir)] = true
			}
		}
	}
	return keys
}
