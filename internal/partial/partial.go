// Package partial works with strings of which some stretches are not known, such as "prod-${get_env("X")}".
// They are plain strings, so that paths can still be joined and code can still be parsed.
package partial

import (
	"regexp"
	"strings"
)

// Unknown stands for one unknown stretch. It is a plain word to both HCL and the shell.
const Unknown = "tglint0unknown0part"

// IsKnown reports whether all of a string is known.
func IsKnown(text string) bool { return !strings.Contains(text, Unknown) }

// StartsUnknown reports whether a string may start with anything.
func StartsUnknown(text string) bool { return strings.HasPrefix(text, Unknown) }

// EndsUnknown reports whether a string may end with anything.
func EndsUnknown(text string) bool { return strings.HasSuffix(text, Unknown) }

// Show writes a string for a message.
func Show(text string) string { return strings.ReplaceAll(text, Unknown, "…") }

// MayEqual reports whether one string fits the known stretches of the other.
func MayEqual(a, b string) bool { return fits(a, b) || fits(b, a) }

func fits(pattern, text string) bool {
	if IsKnown(pattern) {
		return pattern == text
	}
	matched, _ := regexp.MatchString("^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), Unknown, ".*")+"$", text)
	return matched
}
