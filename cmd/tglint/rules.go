package main

import (
	"errors"

	"github.com/spf13/cobra"

	"tglint/internal/report"
	"tglint/internal/settings"
	"tglint/rules"
)

func newRulesCommand(c *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:       "rules [RULE]",
		Short:     "List the rules, or show one rule's page",
		ValidArgs: rules.Names(),
		RunE:      c.action(c.rules),
	}
	addFormatFlag(c.flags, cmd, report.RuleFormats)
	return cmd
}

func (c *invocation) rules() (int, error) {
	write, err := pick(report.RuleFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	list := rules.All()
	if len(c.args) > 1 {
		return exitTrouble, errors.New("rules takes one rule's name, or none")
	} else if len(c.args) == 1 {
		if err := settings.CheckRule(c.args[0]); err != nil {
			return exitTrouble, err
		}
		list = []*rules.Rule{rules.Lookup(c.args[0])}
	}
	write(c.printer, list)
	return exitClean, nil
}
