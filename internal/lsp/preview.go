package lsp

import (
	"context"
	"slices"

	"tglint/internal/lint"
)

// publishPreviews sends the findings of each edited module file that many units read, before all of those are evaluated.
func (s *server) publishPreviews(ctx context.Context) {
	for _, doc := range s.documents {
		if doc.owed && isModuleCode(doc.path) {
			s.publishPreview(ctx, doc)
		}
	}
}

func (s *server) publishPreview(ctx context.Context, doc *document) {
	previews := map[*workspace]*lint.Result{}
	for _, w := range s.workspaces {
		if w.result == nil && w.session != nil {
			if preview := w.session.Preview(ctx, doc.path); preview != nil {
				previews[w] = preview
			}
		}
	}
	if len(previews) == 0 {
		return
	}
	all := s.findingsIn(func(w *workspace) *lint.Result {
		if previews[w] != nil {
			return previews[w]
		}
		return w.current(ctx)
	})
	if ctx.Err() != nil {
		return
	}
	own := slices.DeleteFunc(slices.Clone(all), func(f finding) bool { return f.At.Span.Filename != doc.path })
	s.publishFile(doc.uri, doc, s.inModuleFile(doc.path, own, all))
	doc.owed = true // The full round still answers this version.
}
