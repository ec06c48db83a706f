package lsp

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/report"
	"tglint/internal/simulate"
)

const hoverWidth = 400

func (s *server) hover(params documentParams) *hoverResult {
	c := s.cursor(params)
	if c == nil {
		return nil
	}
	session, simulation := c.workspace.session, c.simulation
	prediction := simulation.Predict(c.unit)
	title, first, second, ok := c.values(prediction)
	if !ok {
		return nil
	}
	lines := []string{
		title + " in " + c.unit.Name,
		"first apply:  " + report.Outcome(first, hoverWidth),
		"second apply: " + report.Outcome(second, hoverWidth),
	}
	sources := simulate.SourcesOf(first, second)
	if link, path := c.link(); link != nil {
		if actual := simulation.Real(link, path); actual.Output != nil {
			sources = append(sources, diag.Label{Span: actual.Output.Span, Message: "an output of " + actual.Producer.Name})
		}
	}
	for _, from := range sources[:min(len(sources), 8)] {
		lines = append(lines, fmt.Sprintf("from:         %s (%s:%d)", from.Message, session.Name(from.Span.Filename), from.Span.Start.Line))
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

func (c *cursor) values(p *simulate.Prediction) (title string, first, second eval.Value, ok bool) {
	if link, path := c.link(); link != nil {
		first, second = p.Output(link, path)
		return strings.Join(c.names, "."), first, second, true
	}
	if name, isLocal := c.local(); isLocal {
		first, _ = p.First.Local(c.path, name)
		second, ok = p.Second.Local(c.path, name)
		return "local." + name, first, second, ok
	}
	if name, isInput := c.input(); isInput {
		for _, input := range p.Inputs() {
			if input.Name == name {
				return "input " + name, input.First, input.Second, true
			}
		}
	}
	return "", first, second, false
}
