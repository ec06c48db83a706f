package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tglint/internal/diag"
)

func init() {
	cobra.EnableCommandSorting = false
	// On Windows, cobra would otherwise list all processes at each start, to tell whether Explorer started tglint.
	cobra.MousetrapHelpText = ""
}

// newRootCommand returns the command that lints, with all others below it in the order of the help.
func newRootCommand(c *invocation) *cobra.Command {
	root := newLintCommand(c)
	root.AddCommand(
		newInitCommand(c),
		newFetchCommand(c),
		newListCommand(c),
		newDiffCommand(c),
		newExplainCommand(c),
		newGraphCommand(c),
		newAffectedCommand(c),
		newUsesCommand(c),
		newRulesCommand(c),
		newLSPCommand(c),
		newCompletionCommand(c),
	)
	c.addGlobalFlags(root)
	root.InitDefaultHelpCmd()
	root.SetHelpFunc(printHelp)
	root.SetFlagErrorFunc(explainFlagError)
	root.SilenceErrors, root.SilenceUsage = true, true
	return root
}

// dispatch runs the command that args name, and returns its exit status.
func (a *app) dispatch(args []string, out io.Writer) (int, error) {
	c := &invocation{app: a, flags: &flags{}}
	root := newRootCommand(c)
	root.SetOut(out)
	root.SetErr(a.stderr)
	root.SetArgs(normalizeArgs(root, args, a.workDir))
	err := root.Execute()
	if c.hasUnfetched {
		return exitTrouble, err
	}
	return c.status, err
}

func commandNames(root *cobra.Command) (names []string) {
	for _, command := range root.Commands() {
		names = append(names, command.Name())
	}
	return names
}

// explainFlagError tells a flag of another command from a misspelt one.
func explainFlagError(cmd *cobra.Command, err error) error {
	seeHelp := fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown {
		return seeHelp
	}
	name := unknown.GetSpecifiedName()
	var owners []string
	for _, command := range withSubcommands(cmd.Root()) {
		if command.Flags().Lookup(name) != nil {
			owners = append(owners, command.CommandPath())
		}
	}
	switch {
	case len(owners) > 0 && cmd.HasParent():
		return fmt.Errorf("--%s does not go with %s", name, cmd.CommandPath())
	case len(owners) > 0:
		return fmt.Errorf("--%s goes only with %s", name, strings.Join(owners, " or "))
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	if hint := diag.Suggest("--"+name, names); hint != "" && unknown.GetSpecifiedShortnames() == "" {
		return fmt.Errorf("%w%s", err, hint)
	}
	return seeHelp
}

func withSubcommands(root *cobra.Command) []*cobra.Command {
	return append([]*cobra.Command{root}, root.Commands()...)
}

// printHelp prints cobra's help without the values that pflag offers for each switch, which nobody types.
func printHelp(cmd *cobra.Command, _ []string) {
	const values = "[=true|false]"
	usage := strings.ReplaceAll(cmd.UsageString(), values, strings.Repeat(" ", len(values)))
	cmd.Printf("%s\n\n%s", cmp.Or(cmd.Long, cmd.Short), usage)
}
