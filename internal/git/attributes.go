package git

import (
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"
)

// attributes holds the state of each attribute of one file.
type attributes map[string]gitattributes.Attribute

// attributeLine is a pattern or a macro, with what it sets.
type attributeLine struct {
	gitattributes.MatchAttribute
	depth int
}

const builtInMacros = "[attr]binary -diff -merge -text"

// attributesOf applies the lines itself, since go-git's matcher lets the first of two lines win where git takes the last.
func (r *Repository) attributesOf(path string) attributes {
	lines := parseAttributes([]byte(builtInMacros), 0)
	lines = append(lines, parseAttributes(r.readUserFile(r.settings, "core.attributesfile", "attributes"), 0)...)
	dir, names := r.Dir, r.namesBelow(path)
	for depth, name := range names {
		lines = append(lines, parseAttributes(r.read(filepath.Join(dir, ".gitattributes")), depth)...)
		dir = filepath.Join(dir, name)
	}
	lines = append(lines, parseAttributes(r.read(r.File("info/attributes")), 0)...)

	macros := map[string][]gitattributes.Attribute{}
	for _, line := range lines {
		if line.Pattern == nil {
			macros[line.Name] = line.Attributes
		}
	}
	found := attributes{}
	for _, line := range lines {
		if p := parsePattern(line.Name, line.depth); line.Pattern != nil && !p.isNegated && p.matches(names, false) {
			found.set(line.Attributes, macros, map[string]bool{})
		}
	}
	return found
}

func parseAttributes(content []byte, depth int) (lines []attributeLine) {
	for text := range strings.Lines(strings.TrimPrefix(string(content), byteOrderMark)) {
		// Git passes over a line that is not valid, and takes macros only from the top.
		if line, err := gitattributes.ParseAttributesLine(text, nil, depth == 0); err == nil && line.Name != "" {
			lines = append(lines, attributeLine{line, depth})
		}
	}
	return lines
}

func (a attributes) set(states []gitattributes.Attribute, macros map[string][]gitattributes.Attribute, isExpanded map[string]bool) {
	for _, state := range states {
		name := state.Name()
		a[name] = state
		if state.IsSet() && !isExpanded[name] {
			isExpanded[name] = true
			a.set(macros[name], macros, isExpanded)
		}
	}
}

// state returns what `git check-attr` prints: "set", "unset", "unspecified" or the value.
func (a attributes) state(name string) string {
	switch attribute := a[name]; {
	case attribute == nil || attribute.IsUnspecified():
		return "unspecified"
	case attribute.IsSet():
		return "set"
	case attribute.IsUnset():
		return "unset"
	default:
		return attribute.Value()
	}
}
