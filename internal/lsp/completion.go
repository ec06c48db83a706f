package lsp

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/redact"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// These look at the text before the cursor, since the line being typed seldom parses.
var (
	// typedReference captures a reference, its finished steps, and the step being typed: `.na` or `["na`.
	typedReference = regexp.MustCompile(`(?:^|[^\w.-])(dependency((?:\.[\w-]+|\["[^"]*"\]|\[\d+\])*)(\.[\w-]*|\["[^"]*))$`)
	finishedStep   = regexp.MustCompile(`\.([\w-]+)|\["([^"]*)"\]|\[(\d+)\]`)
	typedPath      = regexp.MustCompile(`(?:config_path\s*=\s*|paths\s*=\s*\[(?:\s*"[^"]*"\s*,)*\s*)"([^"$]*)$`)
	// restOfIndex matches what follows the cursor within an index, such as the `"]` that the editor has added.
	restOfIndex = regexp.MustCompile(`^[^"\s]*"\]?`)
)

func (s *server) complete(params documentParams) []completionItem {
	doc := s.document(params)
	if doc == nil {
		return []completionItem{}
	}
	defer s.updateBuffer(doc.path)
	cursor := offsetOf(doc.text, params.Position)
	before := doc.text[lineStart(doc.text, cursor):cursor]
	if match := typedPath.FindSubmatch(before); match != nil {
		return s.completePath(doc, cursor, string(match[1]))
	}
	if match := typedReference.FindSubmatch(before); match != nil {
		return s.completeReference(doc, cursor, string(match[1]), string(match[2]), string(match[3]))
	}
	return s.completeInput(doc, cursor)
}

func (s *server) completeReference(doc *document, cursor int, reference, finished, typed string) []completionItem {
	var names []string
	for _, step := range finishedStep.FindAllStringSubmatch(finished, -1) {
		names = append(names, step[1]+step[2]+step[3])
	}
	end := cursor
	isIndex := strings.HasPrefix(typed, "[")
	if isIndex {
		end += len(restOfIndex.Find(doc.text[cursor:]))
	}
	start := cursor - len(reference)
	text := doc.withoutReference(start, end)
	s.setBuffer(doc.path, text)
	items := sorted(members(s.readersAt(doc, text, lineStart(doc.text, start)), doc.path, names))
	for i := range items {
		item, stepStart := &items[i], cursor-len(typed)
		if !isIndex && hclsyntax.ValidIdentifier(item.Label) {
			item.TextEdit = textEdit{rangeOf(doc.text, stepStart+1, end), item.Label}
			continue
		}
		index := "[" + string(bytes.TrimSpace(hclwrite.TokensForValue(cty.StringVal(item.Label)).Bytes())) + "]"
		// An editor filters by the text that the edit replaces.
		item.TextEdit, item.FilterText = textEdit{rangeOf(doc.text, stepStart, end), index}, "."+item.Label
		if isIndex {
			item.FilterText = index
		}
	}
	return items
}

// sorted also drops repeats, and never returns nil.
func sorted(items []completionItem) []completionItem {
	slices.SortStableFunc(items, func(a, b completionItem) int { return strings.Compare(a.Label, b.Label) })
	return append([]completionItem{}, slices.CompactFunc(items, func(a, b completionItem) bool { return a.Label == b.Label })...)
}

// members lists what can follow `dependency` and some further names in a file.
func members(readers []reader, path string, names []string) (items []completionItem) {
	for _, r := range readers {
		for i := range r.unit.Dependencies {
			switch link := &r.unit.Dependencies[i]; {
			case link.InReadConfig() && link.Header.Filename != path:
			case len(names) == 0:
				items = append(items, completionItem{Label: link.Label, Kind: moduleItem, Detail: redact.URLs(link.Target.Written)})
			case link.Label != names[0]:
			case len(names) == 1:
				items = append(items, completionItem{Label: "outputs", Kind: fieldItem})
			case names[1] == "outputs":
				items = append(items, outputItems(r.simulation, link, names[2:])...)
			}
		}
	}
	return items
}

// outputItems asks the producer's module what it offers in place of a name that it cannot have, and else the mocks.
func outputItems(simulation *simulate.Result, link *simulate.Dependency, path []string) []completionItem {
	var items []completionItem
	probe := append(slices.Clone(path), "")
	found, detail := simulation.Real(link, probe), "output of "+redact.URLs(link.Target.Written)
	if found.Presence != simulate.Absent || found.Depth != len(path) {
		found, detail = link.Mock(probe), "from mock_outputs"
	}
	if found.Presence == simulate.Absent && found.Depth == len(path) {
		for _, name := range simulation.PublicNames(found) {
			items = append(items, completionItem{Label: name, Kind: fieldItem, Detail: detail})
		}
	}
	return items
}

// maxPaths keeps the list usable in a large tree; typing on narrows it.
const maxPaths = 300

// completePath lists the paths to the other units, of which the nearest are kept.
func (s *server) completePath(doc *document, cursor int, typed string) []completionItem {
	text := doc.text
	if repaired := withoutUnfinishedLines(doc.path, text); repaired != nil {
		text = repaired
	}
	s.setBuffer(doc.path, text)
	w, from := doc.workspace, filepath.Dir(doc.opened)
	if readers := s.readersAt(doc, text, cursor); len(readers) > 0 {
		w, from = readers[0].workspace, readers[0].unit.Dir
	}
	if w == nil || w.result == nil {
		return []completionItem{}
	}
	var items []completionItem
	typedRange := rangeOf(doc.text, cursor-len(typed), cursor)
	for _, n := range slices.Concat(w.result.Simulation.Units, w.result.Simulation.Stacks) {
		if path := source.Relative(from, n.Dir); n.Dir != from && n.IsDeployed() && strings.HasPrefix(path, typed) {
			items = append(items, completionItem{Label: path, Kind: folderItem, TextEdit: textEdit{typedRange, path}})
		}
	}
	slices.SortStableFunc(items, func(a, b completionItem) int { return strings.Count(a.Label, "/") - strings.Count(b.Label, "/") })
	return sorted(items[:min(len(items), maxPaths)])
}
