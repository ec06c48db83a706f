package main

import (
	"context"
	"errors"

	"tglint/internal/report"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

func (c *invocation) explain() (int, error) {
	write, err := pick(report.ExplainFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	if len(c.args) > 1 {
		return exitTrouble, errors.New("explain takes one unit")
	}
	if c.base != "" {
		if err := c.refuse("--base, which shows the plan and the applies", "command", "alone"); err != nil {
			return exitTrouble, err
		}
	}
	unit := append(c.args, ".")[0]
	c.options.Paths, c.options.IgnoreBaseline = []string{unit}, true
	session, result, err := c.analyze()
	if err != nil {
		return exitTrouble, err
	}
	explanation, err := session.Explain(context.Background(), result, unit, simulate.Scenario{Command: terragrunt.CommandNamed(c.command), Alone: c.alone})
	if err != nil {
		return exitTrouble, err
	}
	write(c.printer, explanation)
	return c.statusAfter(result), nil
}
