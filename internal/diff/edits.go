package diff

import (
	"bytes"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
)

// edits tells which lines a change adds and deletes. It is safe for concurrent use.
type edits struct {
	before, after *source.Snapshot
	changed       map[string]bool
	hunks         source.Cache[string, []hunk]
	lines         source.Cache[string, []diag.Span]
}

// hunk replaces some lines with others. Either range may be empty, and starts where its lines would be.
type hunk struct{ before, after lineRange }

// lineRange holds the lines from start up to, and without, end.
type lineRange struct{ start, end int }

func newEdits(before, after *source.Snapshot, changed []string) *edits {
	e := &edits{before: before, after: after, changed: map[string]bool{}}
	for _, path := range changed {
		e.changed[path] = true
	}
	return e
}

// mayDiffer reports whether a file changes, or lies in a folder that only one side has.
func (e *edits) mayDiffer(path string) bool {
	for more := true; more; path, more = source.Parent(path) {
		if e.changed[path] {
			return true
		}
	}
	return false
}

func (e *edits) hunksOf(path string) []hunk {
	if !e.mayDiffer(path) {
		return nil
	}
	return e.hunks.Get(path, func() (hunks []hunk) {
		before, after := withoutAlignment(e.before, path), withoutAlignment(e.after, path)
		line, offset, growth := 1, 0, 0
		for _, edit := range udiff.Lines(before, after) {
			line, offset = line+strings.Count(before[offset:edit.Start], "\n"), edit.Start
			deleted, added := strings.Count(before[edit.Start:edit.End], "\n"), strings.Count(edit.New, "\n")
			hunks = append(hunks, hunk{lineRange{line, line + deleted}, lineRange{line + growth, line + growth + added}})
			growth += added - deleted
		}
		return hunks
	})
}

// withoutAlignment reads a file, less the blanks that `fmt` moves when a neighbouring line changes.
func withoutAlignment(files *source.Snapshot, path string) string {
	content, _ := files.Read(path)
	var text strings.Builder
	for line := range strings.Lines(string(content)) {
		text.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	}
	return text.String()
}

// span returns a line of the working tree, or the nearest one above it that is not blank.
func (e *edits) span(path string, number int) diag.Span {
	lines := e.lines.Get(path, func() []diag.Span { return e.spansOfLines(path) })
	return lines[min(number, len(lines)-1)]
}

// spansOfLines is indexed by the number of the line.
func (e *edits) spansOfLines(path string) []diag.Span {
	content, _ := e.after.Read(path)
	at, offset := diag.StartOf(path), 0
	spans := []diag.Span{at}
	for line := range bytes.Lines(content) {
		if text := bytes.TrimSpace(line); len(text) > 0 {
			indent := bytes.Index(line, text)
			at.Start = hcl.Pos{Line: len(spans), Column: indent + 1, Byte: offset + indent}
			at.End = hcl.Pos{Line: len(spans), Column: indent + 1 + utf8.RuneCount(text), Byte: offset + indent + len(text)}
		}
		spans, offset = append(spans, at), offset+len(line)
	}
	return spans
}

// hunksAround returns the hunks that overlap some lines of one side.
func (e *edits) hunksAround(lines eval.Lines, side func(hunk) lineRange) []hunk {
	hunks := e.hunksOf(lines.File)
	first := sort.Search(len(hunks), func(i int) bool { return side(hunks[i]).end > lines.First })
	end := sort.Search(len(hunks), func(i int) bool { return side(hunks[i]).start > lines.Last })
	return hunks[first:max(first, end)]
}

func inBase(h hunk) lineRange { return h.before }
func inHead(h hunk) lineRange { return h.after }
