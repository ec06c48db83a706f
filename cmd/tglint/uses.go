package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"tglint/internal/report"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

func newUsesCommand(c *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "uses UNIT [OUTPUT]",
		Short:   "List the reads of a unit's outputs",
		Example: `  tglint uses prod/vpc vpc_id`,
		RunE:    c.action(c.uses),
	}
	addFormatFlag(c.flags, cmd, report.UsesFormats)
	c.addTreeFlags(cmd)
	c.addSettingsFlags(cmd)
	c.addTrustedRefFlag(cmd)
	return cmd
}

func (c *invocation) uses() (int, error) {
	write, err := pick(report.UsesFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	if len(c.args) == 0 || len(c.args) > 2 {
		return exitTrouble, errors.New("uses takes a unit, and one of its outputs or none: tglint uses UNIT [OUTPUT]")
	}
	// The readers may lie anywhere, so --fetch covers the whole tree.
	if err := c.fetchFirst(); err != nil {
		return exitTrouble, err
	}
	unit, output := c.args[0], append(c.args, "")[1]
	// A unit that a stack places is not on disk, and a misspelt one is best told from the whole tree.
	if c.options.IgnoreBaseline = true; holdsUnit(source.Join(c.workDir, unit)) {
		c.options.Paths = []string{unit}
	}
	session, result, err := c.analyze()
	if err != nil {
		return exitTrouble, err
	}
	uses, err := session.Uses(result, unit, output)
	if err != nil {
		return exitTrouble, err
	}
	write(c.printer, uses)
	return c.statusAfter(result), nil
}

func holdsUnit(dir string) bool { return exists(filepath.Join(dir, terragrunt.UnitFile)) }
