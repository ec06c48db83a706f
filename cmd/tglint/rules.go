package main

import (
	"errors"

	"github.com/spf13/cobra"

	"tglint/internal/lint"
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
	cmd.Flags().StringVar(&c.config, "config", "", "list the checks of `FILE`, not of the nearest "+settings.FileName)
	return cmd
}

func (c *invocation) rules() (int, error) {
	write, err := pick(report.RuleFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	if len(c.args) > 1 {
		return exitTrouble, errors.New("rules takes one rule's name, or none")
	}
	// The page of a built-in rule can be read even while the settings are broken.
	known := &settings.Settings{}
	if len(c.args) == 0 || rules.Lookup(c.args[0]) == nil {
		c.options.IgnoreBaseline, c.options.Notify = true, nil
		session, err := lint.Open(c.options)
		if err != nil {
			return exitTrouble, err
		}
		known = session.Settings
	}
	list := known.AllRules()
	if len(c.args) == 1 {
		if err := known.CheckRule(c.args[0]); err != nil {
			return exitTrouble, err
		}
		list = []*rules.Rule{known.Rule(c.args[0])}
	}
	write(c.printer, list)
	return exitClean, nil
}
