package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable keeps text from the user's files from steering a terminal or a log: it
// replaces control characters, marks of direction, and bytes that are not UTF-8. It also hides the credentials in URLs.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' {
			return utf8.RuneError
		}
		return r
	}, strings.ToValidUTF8(URLs(text), "\ufffd"))
}
