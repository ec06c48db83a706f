package git

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const byteOrderMark = "\ufeff"

// pattern is one of those in a .gitignore, a .gitattributes or a sparse-checkout file.
// See https://git-scm.com/docs/gitignore#_pattern_format.
type pattern struct {
	glob string
	// depth counts the folders between the top of the work tree and the pattern's file.
	depth                 int
	isNegated, isDirsOnly bool
}

func parsePattern(text string, depth int) pattern {
	p := pattern{depth: depth}
	text, p.isNegated = strings.CutPrefix(text, "!")
	text, p.isDirsOnly = strings.CutSuffix(text, "/")
	if !strings.Contains(text, "/") {
		text = "**/" + text
	}
	p.glob = strings.TrimPrefix(text, "/")
	return p
}

// matches takes a path at or below the folder of the pattern's file, as its names from the top of the work tree.
func (p pattern) matches(names []string, isDir bool) bool {
	return (isDir || !p.isDirsOnly) && matchGlob(p.glob, strings.Join(names[p.depth:], "/"))
}

var literalBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// matchGlob matches as git does, where braces mean nothing and dir/** does not match dir itself.
func matchGlob(glob, path string) bool {
	if strings.HasSuffix(glob, "/**") {
		glob += "/*"
	}
	isMatch, _ := doublestar.Match(literalBraces.Replace(glob), path)
	return isMatch
}

// patterns is a list in which the last match decides.
type patterns []pattern

func parsePatterns(content []byte, depth int) (list patterns) {
	for line := range strings.Lines(strings.TrimPrefix(string(content), byteOrderMark)) {
		line = strings.TrimRight(line, "\r\n")
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line != "" && line[0] != '#' {
			list = append(list, parsePattern(line, depth))
		}
	}
	return list
}

func (list patterns) match(names []string, isDir bool) (isSelected, isDecided bool) {
	for _, p := range slices.Backward(list) {
		if p.matches(names, isDir) {
			return !p.isNegated, true
		}
	}
	return false, false
}
