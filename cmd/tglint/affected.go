package main

import (
	"errors"

	"github.com/spf13/cobra"

	"tglint/internal/report"
	"tglint/internal/source"
)

func newAffectedCommand(c *invocation) *cobra.Command {
	var isEffective bool
	cmd := &cobra.Command{
		Use:   "affected [FILE...]",
		Short: "List the units that a change touches, in apply order",
		Example: `  tglint affected --base origin/main
  tglint affected --format matrix modules/vpc/main.tf`,
		RunE: c.action(func() (int, error) { return c.affected(isEffective) }),
	}
	cmd.Flags().BoolVar(&isEffective, "effective", false, "leave out the units that tglint diff finds unchanged")
	addFormatFlag(c.flags, cmd, report.AffectedFormats)
	c.addTreeFlags(cmd)
	c.addSettingsFlags(cmd)
	c.addBaseFlags(cmd)
	return cmd
}

func (c *invocation) affected(isEffective bool) (int, error) {
	write, err := pick(report.AffectedFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	if c.base == "" && len(c.args) == 0 {
		return exitTrouble, errors.New("affected needs a change: give --base REF, such as --base origin/main, or the files that changed")
	}
	if isEffective && (c.base == "" || len(c.args) > 0) {
		return exitTrouble, errors.New("--effective compares with a base: give --base REF, and no files")
	}
	// Like a commit's files, these need not exist, and their readers may lie anywhere in the tree.
	c.changed = len(c.args) > 0
	session, result, err := c.analyze()
	if err != nil {
		return exitTrouble, err
	}
	for _, file := range c.args {
		if !c.quiet && !exists(source.Join(c.workDir, file)) {
			c.say("tglint: %s is not there, so it counts as deleted", file)
		}
	}
	affected := session.Affected(result, c.args)
	if isEffective {
		affected = session.KeepEffective(result, affected)
	}
	write(c.printer, affected)
	return c.statusAfter(result), nil
}
