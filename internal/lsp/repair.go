package lsp

import (
	"bytes"
	"slices"

	"tglint/parser"
)

// closers are what a text may lack at its end while it is typed.
var closers = []string{"", "\n}\n", "\n})\n", "\n}\n}\n", "\n}\n}\n}\n"}

// These bound the search for unfinished lines: how many there may be, and how far above the parser's complaint.
const (
	maxUnfinishedLines = 5
	maxLinesAbove      = 60
)

// closed returns a text with what it lacks at its end, or nil if more is wrong.
func closed(path string, text []byte) []byte {
	for _, closer := range closers {
		whole := append(append([]byte{}, text...), closer...)
		if _, err := parser.Parse(path, whole); err == nil {
			return whole
		}
	}
	return nil
}

// withoutUnfinishedLines returns a text that parses, or nil. Spaces replace the lines in the way, so every offset stays.
func withoutUnfinishedLines(path string, text []byte) []byte {
	for range maxUnfinishedLines {
		if whole := closed(path, text); whole != nil {
			return whole
		}
		if text = withoutFirstUnfinishedLine(path, text); text == nil {
			return nil
		}
	}
	return closed(path, text)
}

// withoutFirstUnfinishedLine blanks the line without which the parser gets furthest. It notices an open bracket only lines later.
func withoutFirstUnfinishedLine(path string, text []byte) (best []byte) {
	_, fault := parser.Parse(path, text)
	if fault.Limit {
		return nil
	}
	furthest := fault.Range.Start.Byte
	end := lineEnd(text, min(furthest, len(text)))
	for range maxLinesAbove {
		start := lineStart(text, end)
		blanked := slices.Concat(text[:start], bytes.Repeat([]byte(" "), end-start), text[end:])
		_, next := parser.Parse(path, blanked)
		if next == nil {
			return blanked
		}
		if next.Range.Start.Byte > furthest {
			best, furthest = blanked, next.Range.Start.Byte
		}
		if start == 0 {
			break
		}
		end = lineEnd(text, lineStart(text, start-1))
	}
	return best
}

// onRepairedText has a method see the document without its unfinished lines.
func onRepairedText[R any](s *server, method func(documentParams) R) func(documentParams) R {
	return func(params documentParams) R {
		doc := s.document(params)
		if doc == nil || doc.isDeleted {
			return method(params)
		}
		typed := doc.text
		if repaired := withoutUnfinishedLines(doc.path, typed); repaired != nil {
			doc.text = repaired
		}
		s.setBuffer(doc.path, doc.text)
		defer func() {
			doc.text = typed
			s.updateBuffer(doc.path)
		}()
		return method(params)
	}
}

// withoutReference returns a text that parses and is as near to the buffer as can be found, for a reference that is being typed.
func (d *document) withoutReference(start, cursor int) []byte {
	above, below := d.text[:lineStart(d.text, start)], d.text[lineEnd(d.text, cursor):]
	for _, text := range [][]byte{d.text, slices.Concat(d.text[:start], []byte("null"), d.text[cursor:]), slices.Concat(above, below), above} {
		if whole := closed(d.path, text); len(whole) > 0 {
			return whole
		}
	}
	if d.parsable != nil {
		return d.parsable
	}
	return d.text
}
