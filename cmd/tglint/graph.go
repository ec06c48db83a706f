package main

import (
	"errors"
	"math"

	"tglint/internal/report"
)

func (c *invocation) graph() (int, error) {
	write, err := pick(report.GraphFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	view, err := c.graphView()
	if err != nil {
		return exitTrouble, err
	}
	c.options.Paths = c.args
	_, result, err := c.analyze()
	if err != nil {
		return exitTrouble, err
	}
	write(c.printer, result, view)
	return c.statusAfter(result), nil
}

func (f *flags) graphView() (report.GraphView, error) {
	view := report.GraphView{Dependents: f.dependents, Depth: f.depth, Fold: f.fold, FoldsToFit: !f.set.Changed("fold")}
	switch {
	case f.depth < 0:
		return view, errors.New("--depth must be 0 or more")
	case f.fold < 0:
		return view, errors.New("--fold must be 0 or more")
	case f.set.Changed("depth"):
	case f.dependents:
		view.Depth = math.MaxInt
	default:
		view.Depth = 1
	}
	return view, nil
}
