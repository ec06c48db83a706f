package main

import (
	"errors"

	"github.com/spf13/cobra"

	"tglint/internal/lsp"
)

func newLSPCommand(c *invocation) *cobra.Command {
	var clientProcess int
	cmd := &cobra.Command{
		Use:               "lsp",
		Short:             "Serve an editor on standard input and output",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              c.action(func() (int, error) { return c.serve(clientProcess) }),
	}
	c.addTreeFlags(cmd)
	c.addSettingsFlags(cmd)
	// Editors pass these two to every language server, under the names that the protocol gives them.
	cmd.Flags().Bool("stdio", false, "talk on standard input and output, which is the only way")
	cmd.Flags().IntVar(&clientProcess, "clientProcessId", 0, "end when the editor's process `PID` does")
	return cmd
}

func (c *invocation) serve(clientProcess int) (int, error) {
	if len(c.args) > 0 {
		return exitTrouble, errors.New("lsp takes no paths")
	}
	if err := c.fetchFirst(); err != nil {
		return exitTrouble, err
	}
	if !lsp.Serve(c.stdin, c.stdout, c.options, ownVersion(), clientProcess) {
		return exitFindings, nil // The protocol asks for 1 after an exit without a shutdown.
	}
	return exitClean, nil
}
