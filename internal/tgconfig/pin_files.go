package tgconfig

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/source"
)

// pinFiles finds the files of version managers.
type pinFiles struct {
	patterns []string
	// firstElements are the names in a directory that lead to one.
	firstElements source.Names
}

func newPinFiles(patterns []string) pinFiles {
	var names []string
	for _, pattern := range patterns {
		names = append(names, firstElement(pattern))
	}
	return pinFiles{patterns, source.NamesOf(names...)}
}

func firstElement(path string) string {
	first, _, _ := strings.Cut(path, "/")
	return first
}

// in lists the files that a directory may have, strongest first.
func (p pinFiles) in(files *source.Reader, dir string) (names []string) {
	// One listing keeps the read set smaller than a probe for each name.
	entries := files.ListNamed(dir, p.firstElements)
	for _, name := range p.patterns {
		if !slices.ContainsFunc(entries, func(e source.Entry) bool { return e.Name == firstElement(name) }) {
			continue
		}
		folder, extension, isPattern := strings.Cut(name, "*")
		if !isPattern {
			names = append(names, name)
			continue
		}
		for _, entry := range slices.Backward(files.List(filepath.Join(dir, folder), source.AnyName)) {
			if path.Ext(entry.Name) == extension {
				names = append(names, folder+entry.Name)
			}
		}
	}
	return names
}
