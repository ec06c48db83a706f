package source

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"tglint/internal/limit"
)

// Inventory is what a snapshot has seen of the disk, as digests. No time or size is trusted in their place.
type Inventory struct {
	Dirs  []DirDigest
	Files []FileDigest
}

// DirDigest describes a directory. Each of Entries holds a path's key above a digest of what the path is. They are sorted.
type DirDigest struct {
	Path       string
	Entries    []uint64
	Unreadable bool
}

// FileDigest describes a file. One that is Streamed is not kept in memory.
type FileDigest struct {
	Path     string
	Digest   uint64
	Streamed bool
}

// Inventory lists all that has been read so far.
func (f *Snapshot) Inventory() (inventory Inventory) {
	for path := range f.store.dirs.All() {
		if f.lstatDir(path) {
			inventory.Dirs = append(inventory.Dirs, f.store.dirDigest(path))
		}
	}
	for path := range f.store.files.All() {
		inventory.Files = append(inventory.Files, FileDigest{Path: path})
	}
	for path := range f.store.streamed.All() {
		if file, isKept := f.store.files.Peek(path); !isKept || file.err != nil {
			inventory.Files = append(inventory.Files, FileDigest{Path: path, Streamed: true})
		}
	}
	limit.Parallel(len(inventory.Files), func(i int) {
		digest, isKnown := f.store.digests.Peek(inventory.Files[i].Path)
		if !isKnown {
			digest = f.store.hashFile(inventory.Files[i])
		}
		inventory.Files[i].Digest = digest
	})
	return inventory
}

// lstatDir reports whether a path that passes through no symlink is a directory.
func (f *Snapshot) lstatDir(path string) bool {
	_, hasParent := Parent(path)
	return !hasParent || f.lstat(path).Kind == Dir
}

// KeysChangedSince reads again all that an inventory lists, and returns how it differs.
func (f *Snapshot) KeysChangedSince(old Inventory) Keys {
	changes := make([][]Key, len(old.Dirs)+len(old.Files))
	limit.Parallel(len(old.Dirs), func(i int) { changes[i] = f.store.keysChangedIn(old.Dirs[i]) })
	limit.Parallel(len(old.Files), func(i int) {
		// What is no longer a file, such as a FIFO, must not be opened.
		if file := old.Files[i]; f.lstat(file.Path).Kind != File || f.store.fileDigest(file) != file.Digest {
			changes[len(old.Dirs)+i] = []Key{contentKey(file.Path)}
		}
	})
	keys := Keys{}
	for _, key := range slices.Concat(changes...) {
		keys[key] = true
	}
	return keys
}

func (s *store) dirDigest(path string) DirDigest {
	stored := s.dir(path)
	d := DirDigest{Path: path, Entries: make([]uint64, len(stored.entries)), Unreadable: stored.err != nil}
	for i, entry := range stored.entries {
		d.Entries[i] = entryDigest(path, entry)
	}
	slices.Sort(d.Entries)
	return d
}

func entryDigest(dir string, entry Entry) uint64 {
	return uint64(entryKeyIn(dir, entry.Name))<<32 | uint64(KeyOf(string(rune(entry.Kind)), entry.Link))
}

func (s *store) keysChangedIn(old DirDigest) (keys []Key) {
	d := s.dirDigest(old.Path)
	if d.Unreadable == old.Unreadable && slices.Equal(d.Entries, old.Entries) {
		return nil
	}
	if d.Unreadable != old.Unreadable {
		keys = append(keys, entryKey(d.Path))
	}
	for _, entry := range old.Entries {
		if _, stays := slices.BinarySearch(d.Entries, entry); !stays {
			keys = append(keys, Key(entry>>32))
		}
	}
	for _, entry := range s.dir(d.Path).entries {
		if _, wasThere := slices.BinarySearch(old.Entries, entryDigest(d.Path, entry)); !wasThere {
			keys = append(keys, entryKeyIn(d.Path, entry.Name), newNameKey(d.Path), newExtensionKey(d.Path, filepath.Ext(entry.Name)))
		}
	}
	return keys
}

func (s *store) fileDigest(file FileDigest) uint64 {
	return s.digests.Get(file.Path, func() uint64 { return s.hashFile(file) })
}

func (s *store) hashFile(file FileDigest) uint64 {
	hash := sha256.New()
	var err error
	if file.Streamed {
		err = s.streamInto(hash, file.Path)
	} else {
		stored := s.file(file.Path)
		_, _ = hash.Write(stored.content)
		err = stored.err
	}
	if err != nil {
		_, _ = fmt.Fprint(hash, "\x00", err)
	}
	return binary.BigEndian.Uint64(hash.Sum(nil))
}

func (s *store) streamInto(w io.Writer, path string) error {
	stream, err := s.open(path)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	_, err = io.Copy(w, stream)
	return err
}
