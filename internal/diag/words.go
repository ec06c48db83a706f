package diag

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the name that a misspelt word most likely meant, or "".
func Nearest(word string, names []string) string {
	if len(word) > 200 {
		return ""
	}
	best, least := "", min(max(2, len(word)/3), len(word)-1)+1
	for _, name := range names {
		distance := levenshtein.Distance(strings.ToLower(word), strings.ToLower(name), nil)
		if distance < least || distance == least && best != "" && name < best {
			best, least = name, distance
		}
	}
	return best
}

// Suggest returns a question to append to a message, or "".
func Suggest(word string, names []string) string {
	if name := Nearest(word, names); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return ""
}

// Count writes a number with its noun, in the plural where needed.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins the first few names and counts the rest.
func List(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
