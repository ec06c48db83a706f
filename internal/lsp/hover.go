package lsp

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/report"
	"tglint/internal/simulate"
)

const (
	hoverWidth = 400
	// hoverRows bounds the rows of a trace under one label.
	hoverRows = 8
)

func (s *server) hover(params documentParams) *hoverResult {
	c := s.cursor(params)
	if c == nil {
		return nil
	}
	var lines []string
	if isModuleCode(c.path) {
		lines = s.variableLines(c)
	} else {
		lines = c.configLines()
	}
	if lines == nil {
		return nil
	}
	for i, line := range lines {
		lines[i] = report.Plain(line)
	}
	text := strings.Join(lines, "\n")
	if s.client.hoverFormat == plainText {
		return &hoverResult{markupContent{plainText, text}}
	}
	// No line starts with the user's text, so none can end the fence.
	return &hoverResult{markupContent{markdown, "```text\n" + text + "\n```"}}
}

// configLines shows an output, a local or an input. It returns nil for anything else.
func (c *cursor) configLines() []string {
	session, simulation := c.workspace.session, c.simulation
	prediction := simulation.Predict(c.unit)
	title, trace := c.trace(prediction)
	if trace == nil {
		return nil
	}
	first, second := trace.First.Value, trace.Second.Value
	lines := []string{
		title + " in " + c.unit.Name,
		"first apply:  " + report.Outcome(first, hoverWidth),
		"second apply: " + report.Outcome(second, hoverWidth),
	}
	sources := simulate.SourcesOf(first, second)
	if link, path := c.link(); link != nil {
		sources = append(sources, c.outputSources(link, path, first, second)...)
	}
	for _, from := range sources[:min(len(sources), 8)] {
		lines = append(lines, fmt.Sprintf("from:         %s (%s:%d)", from.Message, session.Name(from.Span.Filename), from.Span.Start.Line))
	}
	if rows := report.TraceRows(session, trace.Second, hoverRows); len(rows) > 0 {
		lines = slices.Concat(lines, []string{""}, report.TraceLines(rows))
	}
	if trace.IsIgnored {
		lines = append(lines, "", report.IgnoredRemark)
	}
	return lines
}

// outputSources says where the values of an output come from: the mocks, the producer, or each on one apply.
func (c *cursor) outputSources(link *simulate.Dependency, path []string, first, second eval.Value) (sources []diag.Label) {
	isMock := func(v eval.Value) bool { return simulate.OriginOf(v) == simulate.MockOrigin }
	if len(path) > 0 && (isMock(first) || isMock(second)) {
		sources = append(sources, diag.Label{Span: link.MockSpan(path[0]), Message: "mock_outputs"})
	}
	if actual := c.simulation.Real(link, path); actual.Output != nil && !isMock(second) {
		sources = append(sources, diag.Label{Span: actual.Output.Span, Message: "an output of " + actual.Producer.Name})
	}
	return sources
}

// trace returns nil unless the cursor is on an output, a local or an input.
func (c *cursor) trace(p *simulate.Prediction) (title string, trace *simulate.InputTrace) {
	if link, path := c.link(); link != nil {
		title = strings.Join(c.names, ".")
		first, second := p.Output(link, path)
		return title, traceOf(title, first, second)
	}
	if name, isLocal := c.local(); isLocal {
		return c.traceLocal(p, name)
	}
	// Each key within an input is traced by itself, unless what the unit is given lacks it.
	for keys := c.inputKeys(); len(keys) > 0; keys = keys[:len(keys)-1] {
		name := keys[0]
		for _, key := range keys[1:] {
			name += eval.KeySuffix(key)
		}
		if trace, err := p.TraceInput(name); err == nil && !trace.Second.IsMissing {
			return "input " + name, trace
		}
	}
	return "", nil
}

// traceLocal follows a reference such as local.env.locals.size as far as the cursor.
func (c *cursor) traceLocal(p *simulate.Prediction, name string) (title string, trace *simulate.InputTrace) {
	first, second, isThere := p.Local(c.path, name)
	if !isThere {
		return "", nil
	}
	title = "local." + name
	for step := 2; step <= c.step; step++ {
		firstPart, isInFirst := first.Part(c.names[step])
		secondPart, isInSecond := second.Part(c.names[step])
		if !isInFirst || !isInSecond {
			break
		}
		first, second, title = firstPart, secondPart, title+eval.KeySuffix(c.names[step])
	}
	return title, traceOf(title, first, second)
}

func traceOf(name string, first, second eval.Value) *simulate.InputTrace {
	return &simulate.InputTrace{Name: name, First: simulate.TraceOf(name, first), Second: simulate.TraceOf(name, second)}
}
