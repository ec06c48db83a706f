package fix

import (
	"bytes"
	"slices"

	"tglint/internal/diag"
	"tglint/parser"
)

// Planner works out the rewrites for one suggestion after another. It parses a file once for all of its suggestions
// that come in a row. The zero value is ready to use.
type Planner struct {
	path    string
	content []byte
	body    *parser.Block
}

// Plan is the first way to carry out a suggestion, as edits that are not made yet.
type Plan struct {
	RemovedLocals []string
	edits         []edit
}

// Plan says whether Propose has a way to carry out a suggestion. It costs much less, since it stops at the first way
// and formats nothing.
func (p *Planner) Plan(request Request) (Plan, error) {
	if p.body == nil || p.path != request.Span.Filename || !bytes.Equal(p.content, request.Content) {
		body, fault := parser.Parse(request.Span.Filename, request.Content)
		if fault != nil {
			return Plan{}, errSyntax
		}
		*p = Planner{request.Span.Filename, request.Content, body}
	}
	refusal := errLayout
	for _, attempt := range rewritesFor(request) {
		e := &editor{Request: request, body: p.body}
		if _, err := attempt(e); err != nil {
			refusal = err
		} else if e.changesSoundly() {
			return Plan{e.removedLocals, e.edits}, nil
		}
	}
	return Plan{}, refusal
}

// changesSoundly reports whether the edits make another text, which still parses.
func (e *editor) changesSoundly() bool {
	start, end := e.editedPart()
	edited, applies := splice(e.Content, start, end, e.edits)
	_, fault := parser.Parse(e.Span.Filename, edited)
	return applies && fault == nil && !bytes.Equal(edited, e.Content[start:end])
}

// editedPart returns the offsets of the top-level block that holds all edits, or else of the whole file.
func (e *editor) editedPart() (start, end int) {
	holdsAll := func(part diag.Span) bool {
		return !slices.ContainsFunc(e.edits, func(change edit) bool { return change.start <= part.Start.Byte || change.end >= part.End.Byte })
	}
	for _, block := range e.body.Blocks {
		if holdsAll(block.Range) {
			return block.Range.Start.Byte, block.Range.End.Byte
		}
	}
	return 0, len(e.Content)
}

// CanJoin reports whether two suggestions may be carried out in one rewrite, since neither bears on the other.
func CanJoin(a, b diag.SuggestedFix) bool {
	staysInItsPlace := slices.Contains([]diag.FixKind{diag.LimitMocks, diag.MergeMocks, diag.PluralOutputs, diag.NameDirectory}, a.Kind)
	return staysInItsPlace && a.Kind == b.Kind && a.Span.Filename == b.Span.Filename && a.Span != b.Span
}

// Join returns a file with the edits of all of some plans. It reports false if they clash.
func Join(path string, content []byte, plans []Plan) ([]byte, bool) {
	e := &editor{Request: Request{Content: content}}
	e.Span.Filename = path
	for _, plan := range plans {
		e.edits = append(e.edits, plan.edits...)
	}
	return e.apply()
}
