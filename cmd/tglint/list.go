package main

import "tglint/internal/report"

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
