package source

import "hash/maphash"

// Recent keeps what a few small files were parsed into. It suits the files of one unit, which are too many to keep for
// a whole tree, and which are often needed several times in a row. The zero value is ready to use.
type Recent[V any] struct{ cache Cache[namedText, V] }

type namedText struct {
	name   string
	digest uint64
}

var recentSeed = maphash.MakeSeed()

// A syntax tree takes about twenty times as much memory as its text.
const (
	maxRecentFiles = 128
	maxRecentBytes = 64 << 10
)

// Get returns what parse gives, which must follow from the name and the content alone.
func (r *Recent[V]) Get(name string, content []byte, parse func() V) V {
	if len(content) > maxRecentBytes {
		return parse()
	}
	r.cache.Trim(maxRecentFiles)
	return r.cache.Get(namedText{name, maphash.Bytes(recentSeed, content)}, parse)
}
