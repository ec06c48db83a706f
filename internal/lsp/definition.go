package lsp

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/source"
)

func (s *server) define(params documentParams) []location {
	locations := []location{}
	c := s.cursor(params)
	if c == nil {
		return locations
	}
	add := func(w *workspace, at diag.Span) {
		if found, ok := s.locateForOpening(w, at); ok && !slices.Contains(locations, found) {
			locations = append(locations, found)
		}
	}
	if at, ok := c.definition(); ok {
		add(c.workspace, at)
		return locations
	}
	// A source or an input in a shared file may lead to several modules.
	for _, c.reader = range c.readers {
		for _, at := range c.inModule() {
			add(c.workspace, at)
		}
	}
	return locations
}

// locateForOpening is locate, with a copy in place of a remote file.
func (s *server) locateForOpening(w *workspace, at diag.Span) (location, bool) {
	found := s.locate(w, at)
	if !source.InRevision(at.Filename) {
		return found, true
	}
	path, err := s.copyRemote(w, at.Filename)
	if err != nil {
		s.complain("cannot show " + w.session.Name(at.Filename) + ": " + err.Error())
		return found, false
	}
	found.URI = s.uriOf(path)
	return found, true
}

func (c *cursor) definition() (diag.Span, bool) {
	simulation := c.simulation
	if link, path := c.link(); link != nil {
		actual := simulation.Real(link, path)
		switch {
		case c.step == 1 || len(path) == 0:
			return link.Header, true
		case actual.Output != nil:
			return actual.Output.Span, true
		case link.MockSpan(path[0]) != link.MocksSpan:
			return link.MockSpan(path[0]), true
		}
		return link.Header, true
	}
	if name, ok := c.local(); ok {
		return c.localIn(c.path, name)
	}
	if len(c.names) > 1 && c.names[0] == "include" {
		path, ok := simulation.Predict(c.unit).First.IncludeAt(0, c.names[1])
		if ok && len(c.names) > 3 && c.names[2] == "locals" && c.step != 1 {
			return c.localIn(path, c.names[3])
		}
		return diag.StartOf(path), ok
	}
	if c.block.Type == "include" {
		path, ok := simulation.Predict(c.unit).First.IncludeAt(c.block.Range.Start.Line, "")
		return diag.StartOf(path), ok
	}
	for _, e := range c.unit.Edges {
		onPath := c.isIn(*e.Span) || c.attribute != nil && c.attribute.Name == "config_path" && c.attribute.Expr.Range() == *e.Span
		if e.To != nil && e.Span.Filename == c.path && onPath {
			return diag.StartOf(e.To.Config), true
		}
	}
	return diag.Span{}, false
}

func (c *cursor) localIn(path, name string) (diag.Span, bool) {
	if a := c.workspace.syntaxOf(path).Block("locals").Attribute(name); a != nil {
		return a.NameRange, true
	}
	return diag.Span{}, false
}
