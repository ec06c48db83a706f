package datafile

import (
	"bytes"
	"io"
	"sync"

	"tglint/internal/limit"
	"tglint/internal/source"
)

// contents keeps the data files that have been read: all small ones, and the latest of the large.
type contents struct {
	small source.Memo[string, Content]
	mu    sync.Mutex
	// large is the oldest first.
	large []largeContent
}

type largeContent struct {
	target string
	Content
	reads *source.ReadSet
}

const (
	smallBytes = 64 << 10
	// maxLargeBytes bounds the large files together.
	maxLargeBytes = 2 * limit.DataBytes
)

// Get is Memo.Get, but may call build again for a large file.
func (c *contents) Get(fs *source.Reader, target string, build func() Content) Content {
	if kept, ok := c.small.Peek(fs, target); ok {
		return kept
	}
	if kept, ok := c.findLarge(target); ok {
		fs.Include(kept.reads)
		return kept.Content
	}
	var built Content
	if reads := fs.Record(func() { built = build() }); len(built.Bytes) <= smallBytes {
		c.small.Put(target, built, reads)
	} else {
		c.keepLarge(largeContent{target, built, reads})
	}
	return built
}

// findLarge makes the file the latest.
func (c *contents) findLarge(target string) (largeContent, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, kept := range c.large {
		if kept.target == target {
			c.large = append(append(c.large[:i], c.large[i+1:]...), kept)
			return kept, true
		}
	}
	return largeContent{}, false
}

func (c *contents) keepLarge(latest largeContent) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.large = append(c.large, latest)
	size := 0
	for _, kept := range c.large {
		size += len(kept.Bytes)
	}
	for ; size > maxLargeBytes; c.large = c.large[1:] {
		size, c.large[0] = size-len(c.large[0].Bytes), largeContent{}
	}
}

// Inherit is Memo.Inherit.
func (c *contents) Inherit(earlier *contents, change *source.Change) {
	c.small.Inherit(&earlier.small, change)
	earlier.mu.Lock()
	defer earlier.mu.Unlock()
	for _, kept := range earlier.large {
		if !change.Touches(kept.reads) {
			c.large = append(c.large, kept)
		}
	}
}

// readData is Reader.Read, but streams a large file, which the snapshot would keep for good.
func readData(fs *source.Reader, target string) ([]byte, error) {
	file, err := fs.Open(target)
	if err != nil {
		return fs.Read(target)
	}
	defer func() { _ = file.Close() }()
	var data bytes.Buffer
	switch _, err = data.ReadFrom(io.LimitReader(file, limit.DataBytes+1)); {
	case err != nil || data.Len() <= smallBytes:
		return fs.Read(target)
	case data.Len() > limit.DataBytes:
		return nil, source.ErrTooLarge
	}
	return data.Bytes(), nil
}
