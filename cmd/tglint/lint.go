package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/lint"
	"tglint/internal/report"
	"tglint/internal/settings"
	"tglint/internal/source"
	"tglint/rules"
)

// lintFlags holds the flags that only linting takes.
type lintFlags struct {
	only                                            []string
	failOn, failUnder, writeBaseline, stdinFilename string
	statistics, fix, diff, changed                  bool
}

func newLintCommand(c *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use: "tglint [flags] [PATH...]",
		Long: `tglint finds Terragrunt units that only work on the second apply. It executes nothing from the tree.

With no command, it lints the units below each directory, and those that read each file.
A folder with the name of a command is written ./NAME.

Exit status: 0 if nothing is at or above --fail-on, 1 if something is, 2 if tglint could not do its job.`,
		Example: `  tglint                                          lint everything below here
  tglint --fetch                                  the same, with the remote modules too
  tglint --statistics                             see which rules and folders have the findings
  tglint --base origin/main                       review a change against what is applied
  tglint modules/vpc/outputs.tf                   lint what an edit to this file affects
  tglint --diff                                   see what --fix would change
  tglint --write-baseline .tglint-baseline.json   accept today's findings,
  tglint --baseline .tglint-baseline.json         and block only new ones`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: completePaths,
	}
	cmd.RunE = c.action(func() (int, error) {
		status, err := c.lint()
		return status, c.withCommandHint(cmd, err)
	})
	addFormatFlag(c.flags, cmd, report.Formats)
	c.addTreeFlags(cmd)
	c.addSettingsFlags(cmd)
	c.addBaseFlags(cmd)
	set := cmd.Flags()
	set.StringSliceVar(&c.only, "only", nil, "report and fix only the findings of `RULES`, and fold none")
	set.BoolVar(&c.statistics, "statistics", false, "count the findings by rule and by folder")
	set.StringVar(&c.failOn, "fail-on", "", "exit 1 from this `LEVEL` up: error (the default), warning, info or none")
	set.StringVar(&c.failUnder, "fail-under", "", "exit 1 if less than this `PERCENT` of output reads is checked, or a stack's units are missing")
	set.StringVar(&c.writeBaseline, "write-baseline", "", "record the present findings in `FILE`")
	set.BoolVar(&c.fix, "fix", false, "apply the fixes that hold up, and report what is left")
	set.BoolVar(&c.diff, "diff", false, "show what --fix would change, as a diff")
	set.BoolVar(&c.changed, "changed", false, "take the paths as a commit's files, and add those deleted since HEAD")
	set.StringVar(&c.stdinFilename, "stdin-filename", "", "lint standard input as the unsaved content of `FILE`")
	completeFlag(cmd, "only", rules.Names())
	completeFlag(cmd, "fail-on", settings.FailOnLevels)
	return cmd
}

// completePaths has the shell offer files where no command's word matches.
func completePaths(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func (c *invocation) lint() (int, error) {
	write, err := pick(report.Formats, c.format)
	if err = cmp.Or(err, c.checkThresholds()); err != nil {
		return exitTrouble, err
	}
	if err := c.prepareLint(); err != nil {
		return exitTrouble, err
	}
	session, result, err := c.analyze()
	if err == nil && result.BaseUnreadable != nil {
		c.say("tglint: every unit is linted, because git's data cannot be read: %v", result.BaseUnreadable)
	}
	switch {
	case err != nil:
		return exitTrouble, err
	case c.writeBaseline != "":
		return c.recordBaseline(session, result)
	case c.diff:
		return c.showFixes(session, result)
	case c.fix:
		if result, err = c.applyFixes(session, result); err != nil {
			return exitTrouble, err
		}
	}
	if c.printer.SuggestsDiff = !c.fix; c.quiet {
		c.printer.Shows = c.fails(session)
	}
	c.printer.Counts, c.printer.IsNarrowed, c.printer.Again = c.statistics, len(c.only) > 0, c.again
	write(c.printer, result)
	c.flush()
	aside := &report.Printer{Out: c.stderr, Session: session, Color: c.usesColor(c.stderrIsTerminal), Verbose: c.verbose}
	c.writeAside(aside, result)
	return c.verdict(session, result), nil
}

// writeAside tells on standard error what the format has no place for.
func (c *invocation) writeAside(aside *report.Printer, result *lint.Result) {
	if c.format == "text" || c.format == "json" {
		return
	}
	if c.statistics {
		aside.Statistics(result)
	}
	if c.format == "short" {
		aside.Summary(result)
	} else {
		aside.Fixed(result)
	}
	if c.format != "short" && c.format != "markdown" {
		aside.Weakened(result)
	}
}

func (c *invocation) checkThresholds() error {
	if _, err := settings.ParsePercentage(c.failUnder); err != nil && c.set.Changed("fail-under") {
		return fmt.Errorf("--fail-under %w", err)
	}
	if c.set.Changed("fail-on") {
		return oneOf("--fail-on", c.failOn, settings.FailOnLevels)
	}
	return nil
}

func (c *invocation) prepareLint() error {
	c.options.Paths = c.args
	c.options.UsesCache = !c.noCache && !c.fix && !c.diff && c.writeBaseline == ""
	var err error
	if c.writeBaseline != "" {
		err = c.refuse("--write-baseline", "fix", "diff", "base", "only", "statistics")
	} else if c.diff {
		err = c.refuse("--diff", "statistics")
	}
	if c.changed {
		c.options.Paths, c.options.Changed = nil, append([]string{}, c.args...)
	}
	if c.stdinFilename == "" || err != nil {
		return err
	}
	content, err := io.ReadAll(io.LimitReader(c.stdin, limit.DataBytes+1))
	if len(content) > limit.DataBytes {
		err = source.ErrTooLarge
	}
	if err != nil {
		return fmt.Errorf("cannot read standard input: %w", err)
	}
	c.options.Overlay = map[string][]byte{c.stdinFilename: content}
	c.options.Paths = append(c.options.Paths, c.stdinFilename)
	return c.refuse("--stdin-filename", "fix", "write-baseline")
}

func (c *invocation) withCommandHint(root *cobra.Command, err error) error {
	if errors.Is(err, lint.ErrNoSuchPath) && len(c.args) > 0 {
		return fmt.Errorf("%w%s", err, diag.Suggest(c.args[0], commandNames(root)))
	}
	return err
}

func (c *invocation) recordBaseline(session *lint.Session, result *lint.Result) (int, error) {
	_, release := holdInterrupts()
	defer release()
	entries, err := session.WriteBaseline(c.writeBaseline, result)
	if err != nil {
		return exitTrouble, fmt.Errorf("cannot write the baseline %s: %w", c.writeBaseline, err)
	}
	c.say("Recorded %s in %s, one for each unit affected.", diag.Count(entries, "finding"), c.writeBaseline)
	if session.Settings.Baseline == "" {
		c.say("To use it, pass --baseline, or set baseline in %s.", settings.FileName)
	}
	// A refused file has no place in a baseline, and must not look accepted.
	result.Findings = slices.DeleteFunc(result.Findings, func(f diag.Finding) bool { return f.Key != diag.RefusedKey })
	c.printer.Short(result)
	return c.verdict(session, result), nil
}

// fails returns the test for a finding at or above --fail-on.
func (c *invocation) fails(session *lint.Session) func(diag.Finding) bool {
	threshold, err := diag.ParseSeverity(cmp.Or(c.failOn, session.Settings.FailOn, "error"))
	return func(f diag.Finding) bool { return err == nil && f.Severity >= threshold }
}

func (c *invocation) verdict(session *lint.Session, result *lint.Result) int {
	if status := c.statusAfter(result); status != exitClean {
		return status
	}
	if !c.coversEnough(session, result) || slices.ContainsFunc(result.Findings, c.fails(session)) {
		return exitFindings
	}
	return exitClean
}

// coversEnough holds the coverage against --fail-under, and says so if it falls short.
func (c *invocation) coversEnough(session *lint.Session, result *lint.Result) bool {
	least := session.Settings.FailUnder
	if share, err := settings.ParsePercentage(c.failUnder); err == nil {
		least = &share
	}
	if least == nil || c.writeBaseline != "" || result.Coverage().Reaches(*least) {
		return true
	}
	c.flush()
	c.say("tglint: coverage falls short of %v%%: %s", *least, report.CoverageText(result.Coverage()))
	return false
}
