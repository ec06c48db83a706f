package git

import (
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

var errSplitIndex = errors.New("its link to the shared index is damaged")

// joinSplitIndex applies the entries of a split index to the shared index that its link names.
// See https://git-scm.com/docs/index-format#_split_index.
func (r *Repository) joinSplitIndex(own []*index.Entry, link []byte) ([]*index.Entry, error) {
	var hash plumbing.Hash
	link = link[copy(hash[:], link):]
	if hash.IsZero() {
		return own, nil
	}
	shared, _, err := decodeIndex(filepath.Join(r.gitDir, "sharedindex."+hash.String()))
	if err != nil {
		return nil, fmt.Errorf("the shared index: %w", err)
	}
	isDeleted, link := cutBitmap(link, len(shared))
	isReplaced, _ := cutBitmap(link, len(shared))
	if isDeleted == nil || isReplaced == nil {
		return nil, errSplitIndex
	}
	var joined []*index.Entry
	for i, entry := range shared {
		if isReplaced[i] {
			if len(own) == 0 {
				return nil, errSplitIndex
			}
			own[0].Name = entry.Name
			entry, own = own[0], own[1:]
		}
		if !isDeleted[i] {
			joined = append(joined, entry)
		}
	}
	return append(joined, own...), nil
}

// cutBitmap reads the first n bits of an EWAH bitmap, or returns nil if it is cut short.
// See https://git-scm.com/docs/bitmap-format#_appendix_a_serialization_format_for_an_ewah_bitmap.
func cutBitmap(data []byte, n int) (bits []bool, rest []byte) {
	const headerBytes, wordBytes, trailerBytes, wordBits = 8, 8, 4, 64
	if len(data) < headerBytes {
		return nil, nil
	}
	end := headerBytes + wordBytes*uint64(binary.BigEndian.Uint32(data[4:]))
	if uint64(len(data)) < end+trailerBytes {
		return nil, nil
	}
	bits = make([]bool, n)
	position, literals := 0, uint64(0)
	for words := data[headerBytes:end]; len(words) > 0; words = words[wordBytes:] {
		word := binary.BigEndian.Uint64(words)
		if literals > 0 {
			for bit := 0; bit < wordBits && position < n; bit, position = bit+1, position+1 {
				bits[position] = word>>bit&1 == 1
			}
			literals--
			continue
		}
		// A marker holds a bit, the number of words that repeat it, and the number of literal words that follow.
		for run := wordBits * uint64(uint32(word>>1)); run > 0 && position < n; run, position = run-1, position+1 {
			bits[position] = word&1 == 1
		}
		literals = word >> 33
	}
	return bits, data[end+trailerBytes:]
}
