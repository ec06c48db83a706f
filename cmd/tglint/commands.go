package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"tglint/internal/lint"
	"tglint/internal/lsp"
	"tglint/internal/report"
	"tglint/internal/settings"
	"tglint/rules"
)

// invocation is one command with its arguments.
type invocation struct {
	*app
	*flags
	args    []string
	options lint.Options
	printer *report.Printer
	// hasUnfetched is set if a source could not be had, which fails the run once the command is done.
	hasUnfetched bool
}

// subcommand is what a first argument can ask for.
type subcommand struct {
	run func(*invocation) (int, error)
	// takesPaths is set if it picks units before anything is fetched. For the others, --fetch covers the whole tree.
	takesPaths bool
	// yieldsToPath is set for a word that earlier releases took for a path, as scripts may still mean it.
	yieldsToPath bool
}

var commands = map[string]subcommand{
	"init":       {run: (*invocation).initialize, takesPaths: true, yieldsToPath: true},
	"fetch":      {run: (*invocation).fetchCommand, takesPaths: true, yieldsToPath: true},
	"list":       {run: (*invocation).list, takesPaths: true},
	"explain":    {run: (*invocation).explain, takesPaths: true},
	"graph":      {run: (*invocation).graph, takesPaths: true},
	"affected":   {run: (*invocation).affected, takesPaths: true, yieldsToPath: true},
	"uses":       {run: (*invocation).uses, yieldsToPath: true},
	"rules":      {run: (*invocation).rules},
	"lsp":        {run: (*invocation).serve},
	"completion": {run: (*invocation).completion},
}

var commandNames = []string{"init", "fetch", "list", "explain", "graph", "affected", "uses", "rules", "lsp", "completion"}

func (a *app) dispatch(args []string, out io.Writer) (int, error) {
	f := newFlags()
	if err := f.parse(f.protectFiles(args, a.workDir)); err != nil {
		return exitTrouble, err
	}
	switch {
	case f.help:
		_, _ = io.WriteString(out, help(f))
		return exitClean, nil
	case f.version:
		_, _ = fmt.Fprintln(out, "tglint", ownVersion())
		return exitClean, nil
	}
	options, err := f.options(a)
	if err != nil {
		return exitTrouble, err
	}
	c := &invocation{app: a, flags: f, args: f.set.Args(), options: options}
	c.printer = &report.Printer{Out: out, Color: c.usesColor(a.stdoutIsTerminal), Verbose: f.verbose, Version: ownVersion(), Warn: a.say}
	status, err := c.runCommand()
	if c.hasUnfetched {
		status = exitTrouble
	}
	return status, err
}

// commandName returns the first argument if that is a command, and "" if it is a path.
func (c *invocation) commandName() string {
	if len(c.args) == 0 || c.changed || c.set.ArgsLenAtDash() == 0 {
		return ""
	}
	name := c.args[0]
	if command, known := commands[name]; !known || command.yieldsToPath && exists(filepath.Join(c.workDir, name)) {
		return ""
	}
	return name
}

func (c *invocation) runCommand() (int, error) {
	name := c.commandName()
	if name != "explain" {
		if err := c.refuse("anything but tglint explain", "command", "alone"); err != nil {
			return exitTrouble, err
		}
	}
	if name != "graph" {
		if err := c.refuse("anything but tglint graph", "dependents", "depth", "fold"); err != nil {
			return exitTrouble, err
		}
	}
	if name == "" {
		return c.lint()
	}
	if err := c.refuse("tglint "+name, "fix", "diff", "write-baseline", "stdin-filename", "only", "statistics"); err != nil {
		return exitTrouble, err
	}
	c.args = c.args[1:]
	if !commands[name].takesPaths {
		if err := c.fetchFirst(); err != nil {
			return exitTrouble, err
		}
	}
	return commands[name].run(c)
}

func (c *invocation) usesColor(terminal bool) bool {
	off, _ := c.env("NO_COLOR")
	kind, _ := c.env("TERM")
	return c.color == "always" || c.color == "auto" && terminal && off == "" && kind != "dumb"
}

func pick[W any](formats map[string]W, name string) (W, error) {
	return formats[name], oneOf("--format", name, slices.Sorted(maps.Keys(formats)))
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
	session.TurnOnIfOff(c.only)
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

func (c *invocation) serve() (int, error) {
	if len(c.args) > 0 {
		return exitTrouble, errors.New("lsp takes no paths")
	}
	if err := c.refuse("tglint lsp", "base", "trusted-ref"); err != nil {
		return exitTrouble, err
	}
	if !lsp.Serve(c.stdin, c.stdout, c.options, ownVersion(), c.clientProcess()) {
		return exitFindings, nil // The protocol asks for 1 after an exit without a shutdown.
	}
	return exitClean, nil
}
