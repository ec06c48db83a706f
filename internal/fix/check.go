package fix

import (
	"bytes"
	"errors"

	"tglint/parser"
)

// Check says whether Propose has a way to carry out a suggestion, and which locals the best one removes.
// It costs much less, since it stops at the first way and formats nothing.
func Check(request Request) (removedLocals []string, err error) {
	body, fault := parser.Parse(request.Span.Filename, request.Content)
	if fault != nil {
		return nil, errors.New("the file does not parse")
	}
	refusal := errLayout
	for _, attempt := range rewritesFor(request) {
		e := &editor{Request: request, body: body}
		if _, err := attempt(e); err != nil {
			refusal = err
			continue
		}
		content, ok := splice(e.Content, 0, len(e.Content), e.edits)
		if _, fault := parser.Parse(e.Span.Filename, content); ok && fault == nil && !bytes.Equal(content, request.Content) {
			return e.removedLocals, nil
		}
	}
	return nil, refusal
}
