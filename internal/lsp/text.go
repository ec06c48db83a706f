package lsp

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"tglint/internal/diag"
	"tglint/internal/source"
	"tglint/internal/text"
)

func isJSON(path string) bool { return strings.HasSuffix(path, ".json") }

func lineStart(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }

func lineEnd(text []byte, offset int) int {
	if i := bytes.IndexAny(text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(text)
}

// positionOf counts in UTF-16 code units, as the protocol does. hcl's own columns count graphemes.
func positionOf(text []byte, offset int) position {
	offset = min(offset, len(text))
	at := position{Line: bytes.Count(text[:offset], []byte("\n"))}
	for _, r := range string(text[lineStart(text, offset):offset]) {
		at.Character += utf16.RuneLen(r)
	}
	return at
}

func offsetOf(text []byte, at position) int {
	offset := 0
	for range at.Line {
		next := bytes.IndexByte(text[offset:], '\n')
		if next < 0 {
			return len(text)
		}
		offset += next + 1
	}
	for units, end := 0, lineEnd(text, offset); units < at.Character && offset < end; {
		r, size := utf8.DecodeRune(text[offset:])
		units, offset = units+utf16.RuneLen(r), offset+size
	}
	return offset
}

func rangeOf(text []byte, start, end int) textRange {
	return textRange{positionOf(text, start), positionOf(text, end)}
}

// textOf returns a file as the editor shows it, and how many bytes at its start that leaves out.
func (s *server) textOf(w *workspace, path string) (content []byte, skipped int) {
	if buffer, isOpen := s.buffers[path]; isOpen {
		return buffer, 0
	}
	// An editor decodes a file that it loads, and drops the byte order mark.
	content, err := w.session.Read(path)
	if errors.Is(err, source.ErrOutside) {
		content, _ = source.ReadFile(path) // Another tree has named it.
	}
	decoded := text.Decode(content)
	return decoded.Bytes, decoded.Skipped
}

func (s *server) locate(w *workspace, at diag.Span) location {
	content, skipped := s.textOf(w, at.Filename)
	return location{s.uriOf(at.Filename), rangeOf(content, max(0, at.Start.Byte-skipped), max(0, at.End.Byte-skipped))}
}
