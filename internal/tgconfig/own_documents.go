package tgconfig

import (
	"bytes"
	"slices"
	"sync/atomic"

	"tglint/internal/source"
)

// ownDocuments keeps the syntax of some units, since parsing is half the work of evaluating one again.
type ownDocuments struct {
	recent source.Recent[*document]
	// byPath holds those that a change touches. Each is evaluated on both sides, without and with its producers.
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
	all, path := r.loader.ownDocuments, r.Unit.Config
	content, err := r.fs.Read(path)
	if err != nil {
		return r.parseDocument(path)
	}
	if kept, isKept := all.byPath.Peek(path); isKept && bytes.Equal(content, kept.content) {
		return kept.document
	}
	if doc := all.recent.Get(path, content, func() *document { return r.parseDocument(path) }); doc.body != nil {
		return doc
	}
	return r.parseDocument(path) // What a broken file means depends on the files around it.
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
