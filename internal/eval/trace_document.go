package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"tglint/internal/diag"
)

// traceDocument traces each part of what some text decodes to: to its line, if the text is a YAML or JSON file, or to the
// value that was encoded. It leaves any other result as it is.
func (ev *Evaluator) traceDocument(call Call, decoded Value) Value {
	text := call.Args[0]
	steps := text.Trace()
	if len(steps) == 0 || !text.IsText() || call.Name == "csvdecode" {
		return decoded
	}
	var document Value
	var content *causes
	switch origin := steps[0]; {
	case origin.wholeFile != nil:
		document.x, content = ev.shared.linesOfDocument(origin.Span.Filename, text.Raw().AsString()), origin.wholeFile
	case (origin.Name == "jsonencode()" || origin.Name == "yamlencode()") && len(origin.Operands) == 1:
		document, content = origin.Operands[0], origin.Operands[0].Provenance().causes
	}
	if document.x == nil || len(document.x.parts) == 0 {
		return decoded
	}
	x := decoded.edit()
	x.parts, x.trace = document.x.parts, &trace{previous: document.x.trace, step: &TraceStep{Span: call.NameSpan}}
	for _, step := range steps[1:] {
		x.trace = &trace{previous: x.trace, step: &step}
	}
	x.own.causes = x.own.causes.without(content).join(document.x.own.causes)
	x.all.causes = x.own.causes.join(document.x.all.causes)
	return decoded.withExtra(x)
}

// linesOfDocument returns the places of all the parts of a file, or nil. JSON is read as the subset of YAML that it is.
func (s *Shared) linesOfDocument(path, text string) *extra {
	s.documentLines.Trim(maxDocuments)
	return s.documentLines.Get(documentKey{path, text}, func() *extra {
		var root yaml.Node
		if err := yaml.Unmarshal([]byte(text), &root); err != nil || len(root.Content) == 0 {
			return nil
		}
		reader := documentReader{path: path, done: map[*yaml.Node]Value{}}
		return reader.read(root.Content[0], 1+strings.Count(text, "\n")).x
	})
}

type documentKey struct{ path, text string }

// documentReader gives each node a Value that holds only its trace.
type documentReader struct {
	path string
	// done lets an alias share what was made of its anchor.
	done map[*yaml.Node]Value
}

// read traces a node that ends on lastLine at the latest.
func (r documentReader) read(node *yaml.Node, lastLine int) Value {
	if v, isDone := r.done[node]; isDone {
		return v
	}
	r.done[node] = Null
	v, step := Null, TraceStep{Span: r.span(node)}
	switch {
	case node.Kind == yaml.AliasNode:
		v, step.Name = r.read(node.Alias, lastLine), "*"+node.Value
	case node.Kind == yaml.MappingNode:
		v = r.mapping(node, lastLine)
	case node.Kind == yaml.SequenceNode:
		parts := map[string]*extra{}
		for i, element := range node.Content {
			parts[indexKey(i)] = r.read(element, lineBefore(node, i+1, lastLine)).x
		}
		v = withParts(parts)
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		step.Span.End = hcl.Pos{Line: lastLine + 1, Column: 1}
	}
	if isBlock := len(node.Content) > 0 && node.Style&yaml.FlowStyle == 0; isBlock {
		// A block starts on the line of its first entry, which is no cause of the other entries.
		v = v.withEvent(trace{step: &step})
	} else {
		v = v.withStep(step)
	}
	r.done[node] = v
	return v
}

func (r documentReader) mapping(node *yaml.Node, lastLine int) Value {
	parts := map[string]*extra{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		value := r.read(node.Content[i+1], lineBefore(node, i+2, lastLine)).withStep(TraceStep{Name: key.Value, Span: r.span(key)})
		if key.Tag != "!!merge" {
			parts[cty.NormalizeString(key.Value)] = value.x
			continue
		}
		for _, merged := range value.x.parts {
			parts[merged.key] = Null.withExtra(merged.x).withStep(TraceStep{Name: key.Value, Span: r.span(key)}).x
		}
	}
	return withParts(parts)
}

func withParts(byKey map[string]*extra) Value {
	var parts partsBuilder
	for key, x := range byKey {
		parts.add(key, x, len(byKey))
	}
	return Null.withExtra(parts.extra())
}

// lineBefore returns the line above a child of a node, or else the node's last.
func lineBefore(node *yaml.Node, child, lastLine int) int {
	if child < len(node.Content) {
		return node.Content[child].Line - 1
	}
	return lastLine
}

func (r documentReader) span(node *yaml.Node) diag.Span {
	return firstCharacter(diag.Span{Filename: r.path, Start: hcl.Pos{Line: node.Line, Column: node.Column}})
}
