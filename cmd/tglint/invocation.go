package main

import (
	"context"
	"fmt"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tglint/internal/lint"
	"tglint/internal/report"
)

// invocation is one run of a command, with its flags and arguments.
type invocation struct {
	*app
	*flags
	// set holds the flags of the command that runs.
	set     *pflag.FlagSet
	args    []string
	options lint.Options
	printer *report.Printer
	status  int
	// hasUnfetched is set if a source could not be had, which fails the run once the command is done.
	hasUnfetched bool
}

// action adapts a command's function to cobra. It checks the shared flags first, and keeps the exit status.
func (c *invocation) action(run func() (int, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		if c.version {
			cmd.Println("tglint", ownVersion())
			return nil
		}
		c.set, c.args = cmd.Flags(), args
		if err = oneOf("--color", c.color, colorModes); err != nil {
			return err
		}
		if c.options, err = c.lintOptions(); err != nil {
			return err
		}
		c.printer = &report.Printer{Out: cmd.OutOrStdout(), Color: c.usesColor(c.stdoutIsTerminal), Verbose: c.verbose, Version: ownVersion(), Warn: c.say}
		c.status, err = run()
		return err
	}
}

// refuse fails if one of the named flags is given together with other, which would make it do nothing.
func (c *invocation) refuse(other string, names ...string) error {
	for _, name := range names {
		if c.set.Changed(name) {
			return fmt.Errorf("--%s does not go with %s", name, other)
		}
	}
	return nil
}

func (c *invocation) usesColor(terminal bool) bool {
	off, _ := c.env("NO_COLOR")
	kind, _ := c.env("TERM")
	return c.color == "always" || c.color == "auto" && terminal && off == "" && kind != "dumb"
}

// analyze opens a session and runs it once.
func (c *invocation) analyze() (*lint.Session, *lint.Result, error) {
	if len(c.options.Paths) == 0 && !c.changed {
		c.options.Paths = []string{"."}
	}
	if err := c.fetchFirst(); err != nil {
		return nil, nil, err
	}
	if c.stderrIsTerminal {
		progress := startProgress(c.stderr, "Checking units", progressDelay)
		defer progress.stop()
		c.options.Progress = progress.update
	}
	if c.collector != nil {
		c.options.Progress = c.collector.betweenUnits(c.options.Progress)
	}
	session, err := lint.Open(c.options)
	if err != nil {
		return nil, nil, err
	}
	c.printer.Session = session
	if err := session.TurnOnIfOff(c.only); err != nil {
		return nil, nil, err
	}
	result, err := session.Run(context.Background())
	if err == nil {
		session.KeepOnly(c.only, result)
	}
	return session, result, err
}

func (c *invocation) statusAfter(result *lint.Result) int {
	if len(result.Crashes) > 0 {
		c.flush()
		return c.reportCrashes(result.Crashes)
	}
	return exitClean
}

// sayOnce returns a function that writes each notice to standard error once, though a command may open several sessions.
func (a *app) sayOnce() func(notice string) {
	var said sync.Map
	return func(notice string) {
		if _, isRepeated := said.LoadOrStore(notice, true); !isRepeated {
			a.say("tglint: %s", notice)
		}
	}
}

// flush keeps results ahead of what follows on standard error.
func (c *invocation) flush() {
	if buffered, ok := c.printer.Out.(interface{ Flush() error }); ok {
		_ = buffered.Flush()
	}
}
