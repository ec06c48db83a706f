package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"tglint/internal/report"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

var explainedCommands = []string{"plan", "apply", "destroy"}

type explainFlags struct {
	command string
	alone   bool
}

func newExplainCommand(c *invocation) *cobra.Command {
	var own explainFlags
	cmd := &cobra.Command{
		Use:   "explain UNIT [NAME]",
		Short: "Show each input on both applies, or trace one to its line",
		Example: `  tglint explain prod/app
  tglint explain prod/app tags.owner
  tglint explain --command plan --alone prod/app`,
		RunE: c.action(func() (int, error) { return c.explain(own) }),
	}
	addFormatFlag(c.flags, cmd, report.ExplainFormats)
	c.addTreeFlags(cmd)
	c.addSettingsFlags(cmd)
	c.addBaseFlags(cmd)
	cmd.Flags().StringVar(&own.command, "command", "apply", "predict this `COMMAND`: plan, apply or destroy")
	cmd.Flags().BoolVar(&own.alone, "alone", false, "run the unit by itself, with no producer applied")
	completeFlag(cmd, "command", explainedCommands)
	return cmd
}

func (c *invocation) explain(own explainFlags) (int, error) {
	write, err := pick(report.ExplainFormats, c.format)
	if err != nil {
		return exitTrouble, err
	}
	if err := oneOf("--command", own.command, explainedCommands); err != nil {
		return exitTrouble, err
	}
	if len(c.args) > 2 {
		return exitTrouble, errors.New("explain takes one unit, and at most one name of an input")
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
	explanation, err := session.Explain(context.Background(), result, unit, simulate.Scenario{Command: terragrunt.CommandNamed(own.command), Alone: own.alone})
	if err != nil {
		return exitTrouble, err
	}
	if len(c.args) == 2 {
		if explanation.Trace, err = explanation.TraceInput(c.args[1]); err != nil {
			return exitTrouble, err
		}
	}
	write(c.printer, explanation)
	return c.statusAfter(result), nil
}
