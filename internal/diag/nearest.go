package diag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

const (
	// longestName bounds the work of one comparison.
	longestName = 200
	// Names below shortName differ by one letter all the time, as db and lb, or eks and ecs do.
	shortName = 4
	// From longWord on, two slips leave a word recognisable.
	longWord = 7
	// A name of longName letters may lack a short word, such as _id.
	longName, shortWord = 9, 3
)

// Suggest returns a question to append to a message, or "".
func Suggest(word string, names []string) string {
	if name := Nearest(word, names); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return ""
}

// Nearest returns the name that a misspelt word most likely meant, or "" if none is close.
func Nearest(word string, names []string) string {
	if len(word) > longestName {
		return ""
	}
	best, least, typed := "", 0, folded(word)
	for _, name := range names {
		slips, isClose := compare(typed, folded(name))
		if isClose && (best == "" || slips < least || slips == least && name < best) {
			best, least = name, slips
		}
	}
	return best
}

// RelatedFirst sorts names by how many words they share with one, for a list that is cut short.
func RelatedFirst(word string, names []string) []string {
	words, shared := strings.Split(folded(word), "_"), make(map[string]int, len(names))
	for _, name := range names {
		for part := range strings.SplitSeq(folded(name), "_") {
			if slices.Contains(words, part) {
				shared[name]++
			}
		}
	}
	return slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return shared[b] - shared[a] })
}

func folded(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", "_") }

// compare counts the slips of the pen between two names, and says whether they are few enough to be just that.
// The words that both share do not count for much: app_dev is no closer to app_prod than dev is to prod.
func compare(a, b string) (slips int, isClose bool) {
	if len(a) > len(b) {
		a, b = b, a
	}
	if strings.ReplaceAll(a, "_", "") == strings.ReplaceAll(b, "_", "") {
		return min(1, len(b)-len(a)), true
	}
	if len(a) < 2 || len(b)-len(a) > shortWord {
		return 0, false
	}
	ownA, ownB := withoutSharedWords(a, b)
	if isSwap(ownA, ownB) {
		return 1, true
	}
	slips = levenshtein.Distance(ownA, ownB, nil)
	startAlike := ownA == "" || ownA[0] == ownB[0]
	switch {
	case len(a) == len(b) && digitsAsZero(a) == digitsAsZero(b):
		return slips, false
	case slips == 1:
		return slips, len(ownA) >= shortName || len(a) >= shortName && startAlike || len(a) < len(b) && (startAlike || len(a) > 2)
	case slips == len(b)-len(a) && startAlike && len(a) >= longName:
		return slips, true
	}
	return slips, slips == 2 && (len(ownA) >= longWord || startAlike && len(ownB) >= longWord-1 && len(a) < len(b))
}

// withoutSharedWords drops the whole words with which both names start or end.
func withoutSharedWords(a, b string) (string, string) {
	const separators = "_/."
	for {
		end := strings.IndexAny(a, separators) + 1
		if end == 0 || !strings.HasPrefix(b, a[:end]) {
			break
		}
		a, b = a[end:], b[end:]
	}
	for {
		start := strings.LastIndexAny(a, separators)
		if start < 0 || !strings.HasSuffix(b, a[start:]) {
			return a, b
		}
		a, b = a[:start], strings.TrimSuffix(b, a[start:])
	}
}

// isSwap reports whether two different words differ only in the order of two neighbouring letters.
func isSwap(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

func digitsAsZero(name string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}, name)
}
