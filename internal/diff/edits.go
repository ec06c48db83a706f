package diff

import (
	"bytes"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/source"
)

// edits tells which lines a change adds and deletes. It is safe for concurrent use.
type edits struct {
	before, after *source.Snapshot
	changed       map[string]bool
	hunks         source.Cache[string, []hunk]
}

// hunk replaces some lines with others. Either range may be empty, and starts where its lines would be.
type hunk struct{ before, after lineRange }

// lineRange holds the lines from start up to, and without, end.
type lineRange struct{ start, end int }

func (r lineRange) isEmpty() bool { return r.start >= r.end }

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

// span returns a line of the working tree, or the last one that its file has.
func (e *edits) span(path string, number int) diag.Span {
	content, _ := e.after.Read(path)
	at, offset, current := diag.StartOf(path), 0, 0
	for line := range bytes.Lines(content) {
		if current++; current > number {
			break
		}
		if text := bytes.TrimSpace(line); len(text) > 0 {
			indent := bytes.Index(line, text)
			at.Start = hcl.Pos{Line: current, Column: indent + 1, Byte: offset + indent}
			at.End = hcl.Pos{Line: current, Column: indent + 1 + len(bytes.Runes(text)), Byte: offset + indent + len(text)}
		}
		offset += len(line)
	}
	return at
}
