// Command tglint finds Terragrunt units that only work on the second apply.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"tglint/internal/report"
	"tglint/internal/settings"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// The exit statuses.
const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// app is the world as a command sees it.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// stdoutIsTerminal and stderrIsTerminal turn on colour and progress.
	stdoutIsTerminal, stderrIsTerminal bool
	workDir                            string
	env                                func(string) (string, bool)
	// environ is the same as a list, for the git that a fetch starts.
	environ []string
	// collector is nil if collections are left to Go.
	collector *collector
}

func main() {
	// A closed pipe then fails a write, which ends the output and keeps the exit status.
	signal.Ignore(syscall.SIGPIPE)
	collector := tuneCollector()
	workDir, err := os.Getwd()
	if err != nil {
		fmt.Fprintln(os.Stderr, "tglint: the working directory is gone")
		os.Exit(exitTrouble)
	}
	a := &app{
		stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, workDir: workDir, env: os.LookupEnv, environ: os.Environ(),
		stdoutIsTerminal: term.IsTerminal(int(os.Stdout.Fd())), stderrIsTerminal: term.IsTerminal(int(os.Stderr.Fd())),
		collector: collector,
	}
	os.Exit(a.run(os.Args[1:]))
}

func (a *app) run(args []string) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			status = a.reportCrashes([]string{tgconfig.DescribePanic(cause)})
		}
	}()
	out := bufio.NewWriterSize(a.stdout, 1<<16)
	status, err := a.dispatch(args, out)
	if failure := out.Flush(); failure != nil && !errors.Is(failure, syscall.EPIPE) && err == nil {
		err = fmt.Errorf("cannot write the results: %w", failure)
	}
	if err == nil {
		return status
	}
	if mistake, ok := errors.AsType[*settings.Error](err); ok {
		mistake.Span.Filename = source.Relative(source.Canonical(a.workDir), mistake.Span.Filename)
	}
	a.say("tglint: %v", err)
	return exitTrouble
}

// say writes a line to standard error.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, report.Plain(fmt.Sprintf(format, args...)))
}

func (a *app) reportCrashes(crashes []string) int {
	for _, crash := range crashes {
		a.say("tglint: this is a bug in tglint, please report it: %s", crash)
	}
	return exitTrouble
}
