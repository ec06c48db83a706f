package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
	"tglint/internal/source"
	"tglint/internal/starter"
)

func newInitCommand(c *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "init",
		Short:             "Write a commented .tglint.hcl for the tree below here",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              c.action(c.initialize),
	}
	c.addTreeFlags(cmd)
	c.addTrustedRefFlag(cmd)
	return cmd
}

func (c *invocation) initialize() (int, error) {
	if len(c.args) > 0 {
		return exitTrouble, errors.New("init takes no paths; run it at the top of the tree")
	}
	dir := source.Canonical(c.workDir)
	if err := starter.CheckVacant(dir); err != nil {
		return exitTrouble, err
	}
	session, result, err := c.analyze()
	if err != nil {
		return exitTrouble, err
	}
	survey, err := starter.Look(context.Background(), c.options, session, result)
	if err != nil {
		return exitTrouble, err
	}
	_, release := holdInterrupts()
	defer release()
	if err := starter.Create(dir, survey.Text()); err != nil {
		return exitTrouble, err
	}
	_, _ = fmt.Fprintf(c.printer.Out, "Wrote %s for %s.\n\nNext:\n", settings.FileName, diag.Count(len(result.Units), "unit"))
	for i, step := range nextSteps(survey, result) {
		_, _ = fmt.Fprintf(c.printer.Out, "  %d. %s\n", i+1, step)
	}
	return c.statusAfter(result), nil
}

func nextSteps(survey starter.Survey, result *lint.Result) (steps []string) {
	const baseline, command = ".tglint-baseline.json", "\n       "
	if guesses := survey.Guesses(); len(guesses) > 0 {
		steps = append(steps, fmt.Sprintf("Check the guesses that are commented out in %s: %s.", settings.FileName, diag.List(guesses, len(guesses))))
	}
	review := "tglint --base origin/main"
	if survey.NeedsFetch {
		review += " --fetch"
		steps = append(steps, "Download the remote modules, so that reads of their outputs are checked:"+command+"tglint fetch")
	}
	if len(result.Findings) == 0 {
		steps = append(steps, "Lint the tree:"+command+"tglint")
	} else {
		steps = append(steps,
			fmt.Sprintf("Lint the tree, which has %s so far:%stglint", diag.Count(len(result.Findings), "finding"), command),
			fmt.Sprintf("To block only new findings, record the rest, then add baseline = %q to %s:%stglint --write-baseline %[1]s", baseline, settings.FileName, command))
	}
	return append(steps, "Commit the settings. Add the pre-commit hook `tglint` (see docs/ci.md in tglint), and have CI review each pull request:"+command+review)
}
