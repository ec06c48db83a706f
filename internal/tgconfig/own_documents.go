package tgconfig

import (
	"bytes"
	"slices"
	"sync/atomic"

	"tglint/internal/source"
)

// ownDocuments keeps the syntax of the units that are evaluated several times, since parsing would be half of that
// work. Those are the ones that a change touches, and those that read another unit through a command.
type ownDocuments struct {
	byPath source.Cache[string, ownDocument]
	bytes  atomic.Int64
}

type ownDocument struct {
	*document
	content []byte
}

// maxOwnBytes bounds the text. A syntax tree takes about twenty times as much.
const maxOwnBytes = 4 << 20

func (r *run) ownDocument() *document {
	if kept, isKept := r.loader.ownDocuments.byPath.Peek(r.Unit.Config); isKept {
		if content, err := r.fs.Read(r.Unit.Config); err == nil && bytes.Equal(content, kept.content) {
			return kept.document
		}
	}
	return r.parseDocument(r.Unit.Config)
}

func (l *Loader) keepOwnDocument(e *Evaluation) {
	isChanged := func(path string) bool {
		_, isListed := slices.BinarySearch(l.context.Changed, path)
		return isListed
	}
	readsUnit := func(c *Command) bool { return len(c.Reads) > 0 }
	isNeededAgain := slices.ContainsFunc(e.Unit.Commands, readsUnit) || slices.ContainsFunc(e.Unit.Sources, isChanged)
	if !isNeededAgain || e.root == nil || e.root.own == nil || e.root.own.doc.body == nil {
		return
	}
	if _, isKept := l.ownDocuments.byPath.Peek(e.Unit.Config); isKept {
		return
	}
	if content, err := l.snapshot.Read(e.Unit.Config); err == nil && l.ownDocuments.bytes.Add(int64(len(content))) <= maxOwnBytes {
		l.ownDocuments.byPath.Put(e.Unit.Config, ownDocument{e.root.own.doc, content})
	}
}
