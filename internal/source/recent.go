package source

import (
	"hash/maphash"
	"sync/atomic"
)

// Recent keeps what a few small files were parsed into. It suits the files of one unit, which are too many to keep for
// a whole tree, and which are often needed several times in a row. The zero value is ready to use.
type Recent[V any] struct {
	cache Cache[namedText, V]
	// misses counts the files that were parsed since one was last found.
	misses atomic.Int64
}

type namedText struct {
	name   string
	digest uint64
}

var recentSeed = maphash.MakeSeed()

// A syntax tree takes about twenty times as much memory as its text.
const (
	maxRecentFiles = 128
	maxRecentBytes = 64 << 10
	// fewRecentFiles is the bound while more files pass by than can be kept, since those would only burden the collector.
	fewRecentFiles = 16
)

// Get returns what parse gives, which must follow from the name and the content alone.
func (r *Recent[V]) Get(name string, content []byte, parse func() V) V {
	if len(content) > maxRecentBytes {
		return parse()
	}
	key := namedText{name, maphash.Bytes(recentSeed, content)}
	if value, isKept := r.cache.Peek(key); isKept {
		r.misses.Store(0)
		return value
	}
	if r.misses.Add(1) > 2*maxRecentFiles {
		r.cache.Trim(fewRecentFiles)
	} else {
		r.cache.Trim(maxRecentFiles)
	}
	return r.cache.Get(key, parse)
}
