package main

import (
	"errors"

	"tglint/internal/report"
	"tglint/internal/source"
)

func (c *invocation) affected() (int, error) {
	write, err := pick(report.AffectedFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	if c.base == "" && len(c.args) == 0 {
		return exitTrouble, errors.New("affected needs a change: give --base REF, such as --base origin/main, or the files that changed")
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
	write(c.printer, session.Affected(result, c.args))
	return c.statusAfter(result), nil
}
