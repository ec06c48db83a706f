package lsp

import (
	"bytes"
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/lint"
)

func (s *server) codeActions(params documentParams) []codeAction {
	actions := []codeAction{}
	doc, ctx := s.document(params), s.untilNextEdit()
	if doc == nil || !asksForQuickFixes(params.Context.Only) || !bytes.Equal(doc.text, s.buffers[doc.path]) {
		return actions
	}
	for _, w := range s.workspaces {
		// An editor asks after each keystroke, so the answer must not hold up the next.
		if w.current(ctx) == nil && ctx.Err() != nil {
			return actions
		}
	}
	inRange := func(l diag.Label) bool {
		return l.Span.Filename == doc.path && l.Span.Start.Line-1 <= params.Range.End.Line && params.Range.Start.Line <= l.Span.End.Line-1
	}
	for _, f := range s.findings() {
		// A mistake in the settings has no rule.
		if f.Rule == "" || !slices.ContainsFunc(f.Labels(), inRange) {
			continue
		}
		add := func(title, path string, edit textEdit, preferred bool) {
			action := codeAction{Title: title, Kind: quickFix, Diagnostics: []diagnostic{s.diagnostic(f)}, IsPreferred: preferred}
			action.Edit.Changes = map[string][]textEdit{s.uriOf(path): {edit}}
			actions = append(actions, action)
		}
		if change, ok := f.workspace.session.Fix(ctx, f.Finding); ok {
			add(change.Title, change.Path, editFor(change), true)
		}
		if inRange(f.At) && f.Key != diag.RefusedKey && !f.workspace.session.Settings.Rule(f.Rule).JudgesIgnores() && !isJSON(doc.path) {
			title, edit := ignoreAction(doc.text, f.Finding)
			add(title, doc.path, edit, false)
		}
	}
	return actions
}

// asksForQuickFixes takes the empty kind for the root of all kinds.
func asksForQuickFixes(only []string) bool {
	return len(only) == 0 || slices.Contains(only, quickFix) || slices.Contains(only, "")
}

// editFor replaces the lines from the first that differs to the last.
func editFor(change lint.Change) textEdit {
	before, after := slices.Collect(bytes.Lines(change.Before)), slices.Collect(bytes.Lines(change.After))
	start, end := 0, len(change.Before)
	for len(before) > 0 && len(after) > 0 && bytes.Equal(before[0], after[0]) {
		start, before, after = start+len(before[0]), before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && bytes.Equal(before[len(before)-1], after[len(after)-1]) {
		end, before, after = end-len(before[len(before)-1]), before[:len(before)-1], after[:len(after)-1]
	}
	return textEdit{rangeOf(change.Before, start, end), string(slices.Concat(after...))}
}

func ignoreAction(text []byte, f diag.Finding) (title string, edit textEdit) {
	title, marker := fmt.Sprintf("Ignore %s with a reason", f.Rule), ignore.Marker
	// A finding about the whole file stays on the first line, so no comment can go above it.
	if f.At.Span == diag.StartOf(f.At.Span.Filename) {
		title, marker = fmt.Sprintf("Ignore %s in this file with a reason", f.Rule), ignore.FileMarker
	}
	at := position{Line: ignore.LineFor(text, f.At.Span.Start.Line) - 1}
	line := text[offsetOf(text, at):]
	indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	end := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		end = "\r\n"
	}
	return title, textEdit{textRange{at, at}, fmt.Sprintf("%s# %s %s -- TODO: say why%s", indent, marker, f.Rule, end)}
}
