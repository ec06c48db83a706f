// Package fix rewrites the text of one config to carry out a remedy. It works on
// syntax alone; package lint decides whether a proposal holds up.
package fix

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tglint/internal/diag"
	"tglint/parser"
)

// Request is a remedy, and the file that it is for.
type Request struct {
	diag.Remedy
	Content []byte
	// Path leads from the unit to the producer. Label names the dependency block on it, which exists if Declared is set.
	Path, Label string
	Declared    bool
	// OutputsKnown is set if the producer's module can be read, so that a read without a guard can be checked.
	OutputsKnown bool
}

// Proposal is a new version of the file.
type Proposal struct {
	Title         string
	Content       []byte
	RemovedLocals []string
}

// Propose returns the ways to carry out a remedy, the best first.
func Propose(request Request) []Proposal {
	body, err := parser.Parse(request.Span.Filename, request.Content)
	if err != nil {
		return nil
	}
	var proposals []Proposal
	attempt := func(rewrite func(*editor) (title string, ok bool)) {
		e := &editor{Request: request, body: body}
		title, ok := rewrite(e)
		content, applies := e.apply()
		if _, err := parser.Parse(request.Span.Filename, content); ok && applies && err == nil && !bytes.Equal(content, request.Content) &&
			!slices.ContainsFunc(proposals, func(p Proposal) bool { return bytes.Equal(p.Content, content) }) {
			proposals = append(proposals, Proposal{title, content, e.removedLocals})
		}
	}
	switch request.Kind {
	case diag.UseDependency:
		if request.OutputsKnown {
			attempt(func(e *editor) (string, bool) { return e.useDependency(true) })
		}
		attempt(func(e *editor) (string, bool) { return e.useDependency(false) })
	case diag.AddEdge:
		attempt((*editor).addEdge)
	case diag.LimitMocks:
		attempt((*editor).limitMocks)
	case diag.PluralOutputs:
		attempt((*editor).pluralOutputs)
	case diag.NameDirectory:
		attempt((*editor).nameDirectory)
	}
	return proposals
}

var byteOrderMark = []byte("\ufeff")

// realign formats the new text if the old was formatted, so that a fix changes no line needlessly.
func realign(before, after []byte) []byte {
	oldText, _ := bytes.CutPrefix(before, byteOrderMark)
	newText, hasMark := bytes.CutPrefix(after, byteOrderMark)
	if !bytes.Equal(hclwrite.Format(oldText), oldText) {
		return after
	}
	if newText = hclwrite.Format(newText); hasMark {
		return slices.Concat(byteOrderMark, newText)
	}
	return newText
}

var localsRead = regexp.MustCompile(`\.locals\b(?:\.([\w-]+))?`)

// MayReadLocals reports whether a config takes any of the named locals, or all locals, from another file.
func MayReadLocals(content []byte, names []string) bool {
	return slices.ContainsFunc(localsRead.FindAllSubmatch(content, -1), func(match [][]byte) bool {
		return len(match[1]) == 0 || slices.Contains(names, string(match[1]))
	})
}
