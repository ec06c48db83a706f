package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"tglint/internal/testtree"
)

// parse returns the command that args name, with its flags read, and runs nothing.
func parse(t *testing.T, args []string) *cobra.Command {
	t.Helper()
	root := newRootCommand(&invocation{flags: &flags{}})
	command, rest, err := root.Find(normalizeArgs(root, args, t.TempDir()))
	testtree.Must(t, err)
	testtree.Must(t, command.ParseFlags(rest))
	return command
}

func TestClientProcessFlagTakesBothForms(t *testing.T) {
	for _, line := range []string{"lsp --stdio --clientProcessId=42", "lsp --clientProcessId 42 --stdio", "--stdio --clientProcessId 42 lsp"} {
		command := parse(t, strings.Fields(line))
		testtree.Equal(t, command.Name(), "lsp")
		testtree.Equal(t, command.Flag("clientProcessId").Value.String(), "42")
		testtree.Equal(t, command.Flags().NArg(), 0)
	}
}

func TestCommandIsTheFirstWordThatIsNoFlagOrValue(t *testing.T) {
	for line, want := range map[string]string{
		"--dependents graph a":     "graph: a",
		"--depth 2 graph list":     "graph: list",
		"--alone explain a":        "explain: a",
		"-vf json graph a":         "graph: a",
		"-fjson graph":             "graph: ",
		"--config graph list a":    "list: a",
		"--config graph":           "tglint: ",
		"a graph":                  "tglint: a graph",
		"-- graph":                 "tglint: graph",
		"graph -- list":            "graph: list",
		"--changed -f json list a": "tglint: ./list a",
		"--changed help":           "tglint: ./help",
		"--changed __complete":     "tglint: ./__complete",
	} {
		command := parse(t, strings.Fields(line))
		testtree.Equal(t, command.Name()+": "+strings.Join(command.Flags().Args(), " "), want)
	}
}
