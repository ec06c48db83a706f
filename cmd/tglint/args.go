package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// normalizeArgs prepares the arguments for cobra, which looks for the command before it knows that command's flags.
// The command's word moves to the front, and the files after --changed are written so that they read as paths.
func normalizeArgs(root *cobra.Command, args []string, workDir string) []string {
	commands := append(commandNames(root), cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd)
	// Never nil, since cobra would then read os.Args.
	args = append([]string{}, args...)
	afterChanged, afterPath := false, false
	for i := 0; i < len(args); i++ {
		word := args[i]
		isFlag, isCommand := strings.HasPrefix(word, "-"), slices.Contains(commands, word)
		switch {
		// The hook cannot end the flags with --, since pre-commit puts the user's own flags before the files.
		case afterChanged && (isCommand || isFlag && exists(filepath.Join(workDir, word))):
			args[i] = "./" + word
		case isCommand && !afterPath:
			return slices.Concat([]string{word}, args[:i], args[i+1:])
		case !isFlag:
			afterPath = true
		case word == "--":
			return args
		case word == "--changed" || word == "--changed=true":
			afterChanged = true
		case takesNextWord(root, word):
			i++
		}
	}
	return args
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// takesNextWord reports whether a flag of any command, or a cluster of short ones, is followed by its value.
func takesNextWord(root *cobra.Command, word string) bool {
	all := pflag.NewFlagSet("all", pflag.ContinueOnError)
	for _, command := range withSubcommands(root) {
		all.AddFlagSet(command.Flags())
	}
	needsValue := func(flag *pflag.Flag) bool { return flag != nil && flag.NoOptDefVal == "" }
	if name, isLong := strings.CutPrefix(word, "--"); isLong {
		return needsValue(all.Lookup(name))
	}
	for i := 1; i < len(word); i++ {
		if needsValue(all.ShorthandLookup(word[i : i+1])) {
			return i == len(word)-1
		}
	}
	return false
}
