package main

import (
	"errors"

	"github.com/spf13/cobra"

	"tglint/internal/lint"
	"tglint/internal/report"
)

func newDiffCommand(c *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff {--base REF [PATH...] | DIR DIR}",
		Short: "Show what a change does to each unit, or how two environments differ",
		Example: `  tglint diff --base origin/main
  tglint diff staging prod`,
		RunE: c.action(c.compare),
	}
	addFormatFlag(c.flags, cmd, report.DiffFormats)
	c.addTreeFlags(cmd)
	c.addSettingsFlags(cmd)
	c.addBaseFlags(cmd)
	return cmd
}

func (c *invocation) compare() (int, error) {
	write, err := pick(report.DiffFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	if c.base == "" && len(c.args) != 2 {
		return exitTrouble, errors.New("diff needs two sides: give --base REF, such as --base origin/main, or two directories")
	}
	c.options.Paths, c.options.SkipsRules = c.args, true
	session, result, err := c.analyze()
	if err != nil {
		return exitTrouble, err
	}
	var d lint.Diff
	if c.base != "" {
		d = session.Diff(result)
	} else if d, err = session.DiffDirs(result, c.args[0], c.args[1]); err != nil {
		return exitTrouble, err
	}
	write(c.printer, d)
	return c.statusAfter(result), nil
}
