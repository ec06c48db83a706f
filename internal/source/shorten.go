package source

import (
	"path/filepath"
	"regexp"
	"strings"
)

var (
	revisionInText = regexp.MustCompile(`(?:[A-Za-z]:)?/` + regexp.QuoteMeta(filepath.Base(revisionsDir)) + `/[\w%.+~-]+`)
	fileURLFolders = regexp.MustCompile(`(file://|git::)/(?:[^\s/"]+/)+([^\s/"])`)
)

// Shorten rewrites the paths of this machine in a message as seen from a tree's root, so that it reads the
// same wherever the tree is checked out. It serves text that quotes a value or another library's error.
func Shorten(root, text string) string {
	if !strings.ContainsAny(text, `/\`) {
		return text
	}
	if strings.Contains(text, filepath.Base(revisionsDir)) {
		text = revisionInText.ReplaceAllStringFunc(text, func(top string) string { return nameInRevision(top, top) })
	}
	if strings.Contains(text, ":/") {
		text = fileURLFolders.ReplaceAllString(text, "$1…/$2")
	}
	// A folder at the very top, such as /home, starts many a value that is no path here.
	for dir, name := root, "."; depth(dir) > 1 || dir == root && depth(dir) == 1; dir, name = filepath.Dir(dir), filepath.Join(name, "..") {
		text = replaceFolder(text, filepath.ToSlash(dir), filepath.ToSlash(name))
		if filepath.Separator != '/' {
			text = replaceFolder(text, dir, name)
		}
	}
	return text
}

func depth(dir string) int {
	return strings.Count(strings.TrimSuffix(dir, string(filepath.Separator)), string(filepath.Separator))
}

// replaceFolder replaces a folder wherever it is all of a path, or the start of one.
func replaceFolder(text, dir, name string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, dir)
		if !found {
			return out.String() + text
		}
		out.WriteString(before)
		// A folder deep down is no coincidence, even in the middle of a word.
		startsPath := before == "" || !isInFileName(before[len(before)-1]) || strings.Count(dir, "/") > 2
		if startsPath && (after == "" || !isInFileName(after[0])) {
			out.WriteString(name)
		} else {
			out.WriteString(dir)
		}
		text = after
	}
}

func isInFileName(c byte) bool {
	return c >= 0x80 || c == '_' || c == '-' || c == '.' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
