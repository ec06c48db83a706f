package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tglint/internal/eval"
)

// neutralFlags change neither whose outputs a command reads nor their values.
var neutralFlags = []string{
	"", "json", "raw", "quiet", "global-cache", "no-cache", "no-color", "non-interactive",
	"log-disable", "log-level", "log-format", "tf-forward-stdout", "forward-tf-stdout", "working-dir", "chdir",
}

func flagName(word string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimLeft(word, "-"), "terragrunt-"), "=")
	return name
}

// checkArguments refuses a command line that asks for more than a dependency block can.
func (r *rewriter) checkArguments() error {
	dirIndex, _ := r.directoryArgument()
	computed, namesOutput := 0, r.Output == ""
	for i, arg := range r.call.Args {
		switch word, isLiteral := eval.LiteralKey(arg); {
		case i == dirIndex:
		case !isLiteral:
			computed++
		case strings.HasPrefix(word, "-") && !slices.Contains(neutralFlags, flagName(word)):
			return fmt.Errorf("a dependency block has nothing like the flag %s", flagName(word))
		case word == r.Output:
			namesOutput = true
		}
	}
	if r.call.ExpandFinal || computed > 1 || computed == 1 && namesOutput {
		return errors.New("the command's arguments are computed")
	}
	if r.Format == "" {
		return errors.New("the command prints for people, in a form that no function gives; it takes -raw or -json")
	}
	return nil
}

// directoryArgument finds the argument that names the producer, and writes it as an expression.
func (r *rewriter) directoryArgument() (index int, expression string) {
	args := r.call.Args
	for i, arg := range args {
		for _, flag := range []string{"--working-dir", "--terragrunt-working-dir", "-chdir"} {
			if word, _ := eval.LiteralKey(arg); word == flag && i+1 < len(args) {
				return i + 1, r.text(args[i+1].Range())
			}
			if rest, ok := strings.CutPrefix(r.text(arg.Range()), `"`+flag+"="); ok {
				return i, `"` + rest
			}
		}
	}
	return -1, quote(r.Path)
}

// configPath reuses the command's own directory, which is right for every unit that shares the file.
func (r *rewriter) configPath() string {
	_, expression := r.directoryArgument()
	return strings.ReplaceAll(expression, "\r\n", "\n")
}
