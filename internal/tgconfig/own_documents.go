package tgconfig

import (
	"bytes"
	"slices"
	"sync/atomic"

	"tglint/internal/source"
)

// ownDocuments keeps the syntax of the units that a change touches. Each of those is evaluated four times, on both
// sides without and with its producers, and parsing would be a third of that work.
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
	if len(l.context.Changed) == 0 || e.root == nil || e.root.own == nil || e.root.own.doc.body == nil || !slices.ContainsFunc(e.Unit.Sources, isChanged) {
		return
	}
	if _, isKept := l.ownDocuments.byPath.Peek(e.Unit.Config); isKept {
		return
	}
	if content, err := l.snapshot.Read(e.Unit.Config); err == nil && l.ownDocuments.bytes.Add(int64(len(content))) <= maxOwnBytes {
		l.ownDocuments.byPath.Put(e.Unit.Config, ownDocument{e.root.own.doc, content})
	}
}
