package rules

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// moveToOwnLine moves a finding in a remote file to the line that brings the file in, which the user can edit.
// One that a comment in the remote file hides stays there.
func (p *pass) moveToOwnLine(u *unit, f *diag.Finding) {
	file := f.At.Span.Filename
	if !source.InRevision(file) {
		return
	}
	content, _ := p.Files.Read(file)
	if slices.ContainsFunc(ignore.Scan(file, content), func(comment ignore.Comment) bool { return comment.Covers(f) }) {
		return
	}
	if !u.HasRead(file) {
		if readers := p.ReadersOf(file); len(readers) > 0 {
			u = readers[0]
		}
	}
	lines := []diag.Span{u.PlacedAt, u.SourceSpan, diag.StartOf(u.Config)}
	if tfconfig.IsCode(filepath.Base(file)) {
		lines[0], lines[1] = lines[1], lines[0]
	}
	for _, line := range lines {
		if line.Filename != "" && !source.InRevision(line.Filename) {
			f.At, f.Related = label{Span: line, Message: "brings in the remote file that this is about"}, f.Labels()
			f.SuggestedFix = nil
			return
		}
	}
}
