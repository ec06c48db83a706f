package simulate

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// OwnLineFor returns the source, in a file that the user can edit, that brings in the remote file where a finding lies.
// It reports false for any other finding, and for one that a comment in the remote file hides.
func (r *Result) OwnLineFor(f *diag.Finding) (diag.Span, bool) {
	file := f.At.Span.Filename
	if !source.InRevision(file) {
		return diag.Span{}, false
	}
	content, _ := r.Files.Read(file)
	if slices.ContainsFunc(ignore.Scan(file, content), func(comment ignore.Comment) bool { return comment.Covers(f) }) {
		return diag.Span{}, false
	}
	u := r.UnitOrStack(f.Units[0])
	if u == nil || !u.HasRead(file) {
		if u != nil {
			u.dependsOnReadersOf(file)
		}
		if readers := r.ReadersOf(file); len(readers) > 0 {
			u = readers[0]
		}
	}
	if u == nil {
		return diag.Span{}, false
	}
	lines := []diag.Span{u.PlacedAt, u.SourceSpan, diag.StartOf(u.Config)}
	if tfconfig.IsCode(filepath.Base(file)) {
		lines[0], lines[1] = lines[1], lines[0]
	}
	for _, line := range lines {
		if line.Filename != "" && !source.InRevision(line.Filename) {
			return line, true
		}
	}
	return diag.Span{}, false
}
