package lsp

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/redact"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/parser"
)

// These look at the text before the cursor, since the line being typed seldom parses.
var (
	typedReference = regexp.MustCompile(`(?:^|[^\w.-])(dependency\.((?:[\w-]+\.)*)([\w-]*))$`)
	typedPath      = regexp.MustCompile(`(?:config_path\s*=\s*|paths\s*=\s*\[(?:\s*"[^"]*"\s*,)*\s*)"([^"$]*)$`)
)

func (s *server) complete(params documentParams) []completionItem {
	items := []completionItem{}
	doc := s.document(params)
	if doc == nil || doc.workspace.session == nil {
		return items
	}
	cursor := offsetOf(doc.text, params.Position)
	before := doc.text[lineStart(doc.text, cursor):cursor]
	if match := typedPath.FindSubmatch(before); match != nil {
		items = append(items, doc.unitPaths(string(match[1]))...)
		return replacing(items, rangeOf(doc.text, cursor-len(match[1]), cursor))
	}
	match := typedReference.FindSubmatch(before)
	if match == nil {
		return s.completeInput(doc, cursor)
	}
	if repaired := doc.repaired(cursor-len(match[1]), cursor); !bytes.Equal(repaired, doc.text) {
		s.edit(doc.path, repaired)
		defer s.edit(doc.path, doc.text)
	}
	items = append(items, doc.members(strings.FieldsFunc(string(match[2]), func(r rune) bool { return r == '.' }))...)
	return replacing(items, rangeOf(doc.text, cursor-len(match[3]), cursor))
}

func replacing(items []completionItem, typed textRange) []completionItem {
	slices.SortStableFunc(items, func(a, b completionItem) int { return strings.Compare(a.Label, b.Label) })
	for i := range items {
		items[i].TextEdit = textEdit{typed, items[i].Label}
	}
	return slices.CompactFunc(items, func(a, b completionItem) bool { return a.Label == b.Label })
}

// repaired returns a text that parses and is as near to the buffer as can be found.
func (d *document) repaired(start, cursor int) []byte {
	above, below := d.text[:lineStart(d.text, start)], d.text[lineEnd(d.text, cursor):]
	for _, text := range [][]byte{d.text, slices.Concat(d.text[:start], []byte("null"), d.text[cursor:]), slices.Concat(above, below), above} {
		for _, closers := range []string{"", "\n}\n", "\n})\n", "\n}\n}\n"} {
			text := slices.Concat(text, []byte(closers))
			if _, err := parser.Parse(d.path, text); err == nil && len(text) > 0 {
				return text
			}
		}
	}
	if d.parsable != nil {
		return d.parsable
	}
	return d.text
}

// maxReaders bounds the units asked on behalf of a shared file.
const maxReaders = 20

// members lists what can follow `dependency.` and some further names.
func (d *document) members(names []string) []completionItem {
	var items []completionItem
	readers := d.readers()
	for _, n := range readers[:min(len(readers), maxReaders)] {
		for i := range n.Dependencies {
			switch link := &n.Dependencies[i]; {
			case link.InReadConfig() && link.Header.Filename != d.path:
			case len(names) == 0:
				items = append(items, completionItem{Label: link.Label, Kind: moduleItem, Detail: redact.URLs(link.Target.Written)})
			case link.Label != names[0]:
			case len(names) == 1:
				items = append(items, completionItem{Label: "outputs", Kind: fieldItem})
			case names[1] == "outputs":
				items = append(items, outputItems(d.workspace.result.SimulationOf(n.Dir), n, link, names[2:])...)
			}
		}
		if n.Config == d.path && n.IsDeployed() {
			break
		}
	}
	return items
}

// outputItems asks the producer's module what it offers in place of a name that it cannot have, and else the mocks.
func outputItems(simulation *simulate.Result, consumer *simulate.Unit, link *simulate.Dependency, path []string) []completionItem {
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

// unitPaths lists the paths to the other units, of which the nearest are kept.
func (d *document) unitPaths(typed string) []completionItem {
	from := filepath.Dir(d.path)
	if readers := d.readers(); len(readers) > 0 {
		from = readers[0].Dir
	}
	if d.workspace.result == nil {
		return nil
	}
	var items []completionItem
	for _, n := range slices.Concat(d.workspace.result.Simulation.Units, d.workspace.result.Simulation.Stacks) {
		if path := source.Relative(from, n.Dir); n.Dir != from && n.IsDeployed() && strings.HasPrefix(path, typed) {
			items = append(items, completionItem{Label: path, Kind: folderItem})
		}
	}
	slices.SortStableFunc(items, func(a, b completionItem) int { return strings.Count(a.Label, "/") - strings.Count(b.Label, "/") })
	return items[:min(len(items), maxPaths)]
}
