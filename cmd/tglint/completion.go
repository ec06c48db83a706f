package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

var shells = []string{"bash", "zsh", "fish"}

// newCompletionCommand replaces cobra's own, which exits 0 for a shell that it does not know.
func newCompletionCommand(c *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:       "completion SHELL",
		Short:     "Print completions for bash, zsh or fish",
		Example:   "  source <(tglint completion bash)",
		ValidArgs: shells,
	}
	cmd.RunE = c.action(func() (int, error) { return c.completion(cmd.Root()) })
	return cmd
}

func (c *invocation) completion(root *cobra.Command) (int, error) {
	if len(c.args) != 1 || !slices.Contains(shells, c.args[0]) {
		return exitTrouble, errors.New("completion takes one of " + strings.Join(shells, ", "))
	}
	const withDescriptions = true
	// A failed write is reported when the output is flushed.
	switch c.args[0] {
	case "bash":
		_ = root.GenBashCompletionV2(c.printer.Out, withDescriptions)
	case "zsh":
		_ = root.GenZshCompletion(c.printer.Out)
	case "fish":
		_ = root.GenFishCompletion(c.printer.Out, withDescriptions)
	}
	return exitClean, nil
}
