package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tglint/internal/report"
)

type graphFlags struct {
	dependents  bool
	depth, fold int
}

func newGraphCommand(c *invocation) *cobra.Command {
	var own graphFlags
	cmd := &cobra.Command{
		Use:   "graph [PATH...]",
		Short: "Show the declared and the hidden edges",
		Example: `  tglint graph --dependents prod/vpc
  tglint graph --format dot | dot -Tsvg > graph.svg`,
		RunE: c.action(func() (int, error) { return c.graph(own) }),
	}
	addFormatFlag(c.flags, cmd, report.GraphFormats)
	c.addTreeFlags(cmd)
	c.addSettingsFlags(cmd)
	c.addBaseFlags(cmd)
	cmd.Flags().BoolVar(&own.dependents, "dependents", false, "follow the edges to the units that depend on the paths")
	cmd.Flags().IntVar(&own.depth, "depth", 0, "follow at most `N` edges from the paths; by default 1, or all with --dependents")
	cmd.Flags().IntVar(&own.fold, "fold", 0, "draw each directory `N` levels down as one node; 0 never folds")
	return cmd
}

func (c *invocation) graph(own graphFlags) (int, error) {
	write, err := pick(report.GraphFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	view, err := own.view(c.set)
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

func (f graphFlags) view(set *pflag.FlagSet) (report.GraphView, error) {
	view := report.GraphView{Dependents: f.dependents, Depth: f.depth, Fold: f.fold, FoldsToFit: !set.Changed("fold")}
	switch {
	case f.depth < 0:
		return view, errors.New("--depth must be 0 or more")
	case f.fold < 0:
		return view, errors.New("--fold must be 0 or more")
	case set.Changed("depth"):
	case f.dependents:
		view.Depth = math.MaxInt
	default:
		view.Depth = 1
	}
	return view, nil
}
