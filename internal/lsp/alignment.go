package lsp

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tglint/internal/refs"
)

// replacement is an edit by byte offsets.
type replacement struct {
	start, end int
	text       string
}

var gap = regexp.MustCompile(`[ \t]+`)

// realigned returns the edits that keep the equals signs and comments of formatted lines in line after some renames.
// The renames are in order. A line that was not formatted stays as it is.
func realigned(text []byte, renames []replacement) (edits []replacement) {
	renamed := text
	for _, r := range slices.Backward(renames) {
		renamed = slices.Concat(renamed[:r.start], []byte(r.text), renamed[r.end:])
	}
	lines := func(text []byte) [][]byte { return slices.Collect(bytes.Lines(text)) }
	written, before, after := lines(text), lines(hclwrite.Format(text)), lines(hclwrite.Format(renamed))
	if len(before) != len(written) || len(after) != len(written) {
		return nil
	}
	offset := 0
	for i, line := range written {
		if bytes.Equal(line, before[i]) && !bytes.Equal(line, after[i]) {
			edits = append(edits, changedGaps(line, after[i], offset)...)
		}
		offset += len(line)
	}
	return edits
}

// changedGaps compares the white space of a line, which starts at an offset, with that of its new form.
func changedGaps(line, formatted []byte, offset int) (edits []replacement) {
	old, wanted := gap.FindAllIndex(line, -1), gap.FindAll(formatted, -1)
	if len(old) != len(wanted) {
		return nil
	}
	for i, at := range old {
		if !bytes.Equal(line[at[0]:at[1]], wanted[i]) {
			edits = append(edits, replacement{offset + at[0], offset + at[1], string(wanted[i])})
		}
	}
	return edits
}

// renameEdits returns all edits to one file, in order.
func (s *server) renameEdits(w *workspace, sites []*refs.Site, name string) []textEdit {
	text, skipped := s.textOf(w, sites[0].Path)
	var replacements []replacement
	for _, site := range sites {
		replacements = append(replacements, replacement{site.Start - skipped, site.End - skipped, name})
	}
	if !isJSON(sites[0].Path) {
		replacements = append(replacements, realigned(text, replacements)...)
	}
	slices.SortFunc(replacements, func(a, b replacement) int { return a.start - b.start })
	edits := make([]textEdit, len(replacements))
	for i, r := range replacements {
		edits[i] = textEdit{rangeOf(text, r.start, r.end), r.text}
	}
	return edits
}
