// Package text turns the bytes of a file into text. Nothing else in tglint looks at encodings.
package text

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text is the content of a file, without its byte order mark.
type Text struct {
	Bytes []byte
	// Skipped is the length of a UTF-8 byte order mark: add it to an offset in Bytes to get one in the file.
	Skipped int
	// Transcoded is set for UTF-16, where no offset in Bytes is one in the file.
	Transcoded bool
}

// Decode follows a byte order mark. With none it changes nothing, not even bytes that are not UTF-8.
// Bytes may then be the content itself.
func Decode(content []byte) Text {
	const firstOfMarks = 0xef // No mark starts with a lower byte.
	if len(content) > 0 && content[0] < firstOfMarks {
		return Text{Bytes: slices.Clip(content)}
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // Bad UTF-16 is replaced, never an error.
	if mark, intact := bytes.CutSuffix(content, decoded); intact && utf8.Valid(mark) {
		return Text{Bytes: decoded, Skipped: len(mark)}
	}
	return Text{Bytes: decoded, Transcoded: true}
}

func (t Text) String() string { return string(t.Bytes) }

// IsUTF16 lets a refusal name its cause. Without a mark UTF-16 is not decoded, and every other byte is NUL.
func (t Text) IsUTF16() bool {
	return t.Transcoded || bytes.Count(t.Bytes[:min(len(t.Bytes), 4)], []byte{0}) == 2
}
