package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tglint/internal/diag"
	"tglint/internal/fetch"
	"tglint/internal/lint"
	"tglint/internal/modsource"
	"tglint/internal/report"
)

func newFetchCommand(c *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fetch [PATH...]",
		Short: "Download the remote modules and stack units into your cache",
		RunE:  c.action(c.fetchCommand),
	}
	c.addTreeFlags(cmd)
	c.addSettingsFlags(cmd)
	c.addBaseFlags(cmd)
	return cmd
}

// fetchTally counts the repositories and refs of one run by what became of them.
type fetchTally struct{ downloaded, cached, failed int }

func (t fetchTally) String() string {
	if t == (fetchTally{}) {
		return "No remote sources to fetch."
	}
	text := fmt.Sprintf("Fetched %s; %d already in the cache", diag.Count(t.downloaded, "source"), t.cached)
	if t.failed > 0 {
		text += fmt.Sprintf("; %d could not be had", t.failed)
	}
	return text + "."
}

func (c *invocation) fetchCommand() (int, error) {
	if c.options.Paths = c.args; len(c.args) == 0 {
		c.options.Paths = []string{"."}
	}
	tally, err := c.fetchSources(c.printer.Out)
	if err == nil && !c.quiet {
		_, _ = fmt.Fprintln(c.printer.Out, tally)
	}
	return exitClean, err
}

// fetchFirst carries out --fetch, once. Standard output is left to the command.
func (c *invocation) fetchFirst() error {
	if !c.fetch {
		return nil
	}
	c.fetch = false
	tally, err := c.fetchSources(c.stderr)
	if err == nil && !c.quiet && (tally.downloaded > 0 || tally.failed > 0 || c.verbose) {
		c.say("%s", tally)
	}
	return err
}

// fetchSources gets what the selected units need, and lists it in out. Each failure is a line on standard error.
func (c *invocation) fetchSources(out io.Writer) (tally fetchTally, err error) {
	// Git has no terminal, so an interrupt reaches it only through us.
	ctx, release := holdInterrupts()
	defer release()
	fetcher := fetch.New(fetch.Options{Cache: modsource.UserCache(c.env), Environ: c.environ})
	defer fetcher.Close()
	err = lint.FetchSources(ctx, c.options, func(batch lint.Batch) (hasChanged bool) {
		fetcher.Checkout, fetcher.Hosts = batch.Checkout, batch.Hosts
		fetcher.IsUnderReview, fetcher.BaseSources = batch.IsUnderReview, batch.BaseSources
		for _, outcome := range c.download(ctx, fetcher, batch.Sources) {
			if ctx.Err() == nil {
				c.tell(out, outcome, &tally)
			}
			hasChanged = hasChanged || outcome.IsNew
		}
		c.flush()
		return hasChanged
	})
	if c.hasUnfetched = tally.failed > 0; ctx.Err() != nil {
		err = errors.New("the fetch was interrupted")
	}
	return tally, err
}

func (c *invocation) download(ctx context.Context, fetcher *fetch.Fetcher, sources []modsource.Address) []fetch.Outcome {
	if c.stderrIsTerminal {
		progress := startProgress(c.stderr, "Fetching sources", progressDelay)
		defer progress.stop()
		fetcher.Progress = progress.update
	}
	return fetcher.Fetch(ctx, sources)
}

func (c *invocation) tell(out io.Writer, o fetch.Outcome, tally *fetchTally) {
	list := func(verb string) {
		_, _ = fmt.Fprintln(out, report.Plain(fmt.Sprintf("%s %s (%s)", verb, o.Source, describeResolved(o))))
	}
	switch {
	case o.Err != nil:
		if o.IsTag {
			tally.cached++
		} else {
			tally.failed++
		}
		c.flush()
		if o.Resolved != "" && !o.LacksSubmodule {
			c.say("tglint: cannot refresh %s, which stays at %s: %v", o.Source, describeResolved(o), o.Err)
		} else {
			c.say("tglint: cannot fetch %s: %v", o.Source, o.Err)
		}
	case o.IsNew:
		if tally.downloaded++; !c.quiet {
			list("fetched")
		}
	default:
		if tally.cached++; c.verbose {
			list("cached ")
		}
	}
}

func describeResolved(o fetch.Outcome) string {
	switch o.Kind {
	case modsource.Git:
		return "commit " + o.Resolved
	case modsource.Registry:
		return "version " + o.Resolved
	}
	return fmt.Sprintf("digest %.12s", o.Resolved)
}
