package main

import "tglint/internal/report"

func (c *invocation) graph() (int, error) {
	write, err := pick(report.GraphFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	c.options.Paths = c.args
	_, result, err := c.analyze()
	if err != nil {
		return exitTrouble, err
	}
	write(c.printer, result)
	return c.statusAfter(result), nil
}
