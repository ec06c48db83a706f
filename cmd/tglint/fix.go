package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/source"
)

// holdInterrupts lets a write finish, so that it leaves no temporary file. The context tells of an interrupt.
func holdInterrupts() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func (c *invocation) showFixes(session *lint.Session, result *lint.Result) (int, error) {
	fixes, err := session.FixOnly(context.Background(), c.only, result, nil)
	if err != nil {
		return exitTrouble, err
	}
	base := c.printer.Diff(fixes.Changes, source.Canonical(c.workDir), c.stdoutIsTerminal)
	c.flush()
	c.say("--fix would fix %d of %s, in %s.", fixes.Fixed, diag.Count(len(result.Findings), "finding"), diag.Count(len(fixes.Changes), "file"))
	if name := session.Name(base); name != "." {
		c.say("The paths start at %s, so apply the diff there.", name)
	}
	return c.verdict(session, result), nil
}

func (c *invocation) applyFixes(session *lint.Session, result *lint.Result) (*lint.Result, error) {
	named := map[string]bool{}
	fixes, err := session.FixOnly(context.Background(), c.only, result, func(path string) error {
		err := source.CheckWritable(path)
		if err != nil && !named[path] {
			named[path] = true
			c.say("Left %s alone, because %v.", session.Name(path), err)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	interrupt, release := holdInterrupts()
	defer release()
	for _, change := range fixes.Changes {
		if interrupt.Err() != nil {
			return nil, errors.New("interrupted; the files named above are fixed, and the rest are as they were")
		}
		if err := change.Write(); err != nil {
			return nil, fmt.Errorf("cannot fix %s: %w", session.Name(change.Path), err)
		}
		c.say("Fixed %s", session.Name(change.Path))
	}
	if fixes.Fixed > 0 {
		c.say("Fixed %s.", diag.Count(fixes.Fixed, "finding"))
	}
	return fixes.Left, nil
}
