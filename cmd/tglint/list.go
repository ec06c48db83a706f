package main

import (
	"github.com/spf13/cobra"

	"tglint/internal/report"
)

func newListCommand(c *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "List each unit with its module, version and state",
		Example: `  tglint list prod
  tglint list --format json`,
		RunE: c.action(c.list),
	}
	addFormatFlag(c.flags, cmd, report.ListFormats)
	c.addTreeFlags(cmd)
	c.addSettingsFlags(cmd)
	c.addBaseFlags(cmd)
	return cmd
}

func (c *invocation) list() (int, error) {
	write, err := pick(report.ListFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	c.options.Paths = c.args
	session, result, err := c.analyze()
	if err != nil {
		return exitTrouble, err
	}
	write(c.printer, session.Models(result))
	return c.statusAfter(result), nil
}
