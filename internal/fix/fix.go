// Package fix rewrites the text of one config to carry out a suggestion, without changing what an applied
// tree is given. It works on syntax; package lint supplies the facts, and proves each proposal.
package fix

import (
	"bytes"
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/text"
	"tglint/parser"
)

// Request is a suggestion, and the file that it is for.
type Request struct {
	diag.SuggestedFix
	Content []byte
	// Path leads from the unit to the producer. Label is a free name for a dependency block on it.
	Path, Label string
	// Existing is a block on the producer that the read may use, or nil.
	Existing *ExistingBlock
	// Outputs holds what the producer gives once it is applied, for each unit that shares the file.
	Outputs []eval.Value
	// WorksUnapplied is set if the read lets commands pass while the producer has no state.
	WorksUnapplied bool
}

// ExistingBlock is a dependency block that the unit already has.
type ExistingBlock struct {
	Label string
	// Mocks is the name of its mock_outputs attribute, or the zero span.
	Mocks diag.Span
}

// Proposal is a new version of the file.
type Proposal struct {
	Title         string
	Content       []byte
	RemovedLocals []string
}

// rewrite is one way to carry out a suggestion. Its error completes the sentence "there is no fix, because".
type rewrite func(*editor) (title string, err error)

var (
	errLayout = errors.New("the text cannot be rewritten as it is laid out")
	errSyntax = errors.New("the file does not parse")
)

// Propose returns the ways to carry out a suggestion, the best first, or the reason why there is none.
func Propose(request Request) ([]Proposal, error) {
	body, fault := parser.Parse(request.Span.Filename, request.Content)
	if fault != nil {
		return nil, errSyntax
	}
	var proposals []Proposal
	refusal := errLayout
	for _, attempt := range rewritesFor(request) {
		e := &editor{Request: request, body: body}
		title, err := attempt(e)
		if err != nil {
			refusal = err
			continue
		}
		content, applies := e.apply()
		isRepeat := slices.ContainsFunc(proposals, func(p Proposal) bool { return bytes.Equal(p.Content, content) })
		if applies && !isRepeat && !bytes.Equal(content, request.Content) {
			proposals = append(proposals, Proposal{title, content, e.removedLocals})
		}
	}
	if len(proposals) == 0 {
		return nil, refusal
	}
	return proposals, nil
}

func rewritesFor(request Request) []rewrite {
	switch request.Kind {
	case diag.AddEdge:
		return []rewrite{(*editor).addEdge}
	case diag.LimitMocks:
		return []rewrite{(*editor).limitMocks}
	case diag.MergeMocks:
		return []rewrite{(*editor).mergeMocks}
	case diag.AddMoved:
		return []rewrite{(*editor).addMoved}
	case diag.PluralOutputs:
		return []rewrite{(*editor).pluralOutputs}
	case diag.NameDirectory:
		return []rewrite{(*editor).nameDirectory}
	}
	blocks := []*ExistingBlock{nil}
	if request.Existing != nil {
		blocks = []*ExistingBlock{request.Existing, nil}
	}
	var rewrites []rewrite
	for _, block := range blocks {
		for _, mocksFallbacks := range []bool{true, false} {
			rewrites = append(rewrites, func(e *editor) (string, error) { return e.useDependency(block, mocksFallbacks) })
		}
	}
	return rewrites
}

// realign formats the new text if the old was formatted, so that a fix changes no line needlessly.
func realign(before, after []byte) []byte {
	if old := text.Decode(before).Bytes; !bytes.Equal(hclwrite.Format(old), old) {
		return after
	}
	decoded := text.Decode(after)
	return slices.Concat(after[:decoded.Skipped], hclwrite.Format(decoded.Bytes))
}
