package tfconfig

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"
)

// maxWords bounds the table where each unit has undeclared inputs of its own.
const maxWords = 4096

// MisspeltAs lists, in order, the variables that a word may be a misspelling of.
func (all *Variables) MisspeltAs(word string) []string {
	all.similar.Trim(maxWords)
	return all.similar.Get(word, func() []string { return slices.Collect(likelyNames(word, slices.Values(all.Names))) })
}

// likelyMeant returns the first name that a word is a misspelling of, or "".
func likelyMeant(word string, names []string) string {
	for name := range likelyNames(word, slices.Values(names)) {
		return name
	}
	return ""
}

func likelyNames(word string, names iter.Seq[string]) iter.Seq[string] {
	return func(yield func(string) bool) {
		a := letters(word)
		for name := range names {
			if gap := len(name) - len(word); -3 <= gap && gap <= 3 && len(word) <= 200 && isMisspelling(a, letters(name)) && !yield(name) {
				return
			}
		}
	}
}

// isMisspelling is stricter than diag.Nearest, since the likeness is all the evidence that there is.
func isMisspelling(a, b string) bool {
	const longWord = 8

	distance := levenshtein.Distance(a, b, nil)
	switch {
	case distance == 0:
		return true
	case distance > 2 || len(b) < 4 || withoutDigits(a) == withoutDigits(b):
		return false
	}
	return distance == 1 || sortedLetters(a) == sortedLetters(b) || len(b) >= longWord && len(a) != len(b)
}

var separators = strings.NewReplacer("_", "", "-", "")

func letters(s string) string { return strings.ToLower(separators.Replace(s)) }

func withoutDigits(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsDigit), "") }

func sortedLetters(s string) string { return string(slices.Sorted(slices.Values([]rune(s)))) }
