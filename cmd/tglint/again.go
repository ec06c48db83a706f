package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/report"
)

// spentFlags have done their work, or say how this run's findings are come by or shown.
var spentFlags = []string{"format", "quiet", "fix", "fetch", "only", "statistics", "no-cache"}

// again tells the user how to repeat the run with more flags.
func (c *invocation) again(more ...string) string {
	if line, ok := c.commandLine(more); ok {
		return "run: " + line
	}
	return "repeat your command with: " + strings.Join(more, " ")
}

// commandLine writes the run for a shell. It cannot if that would show a secret, or if the run read standard input.
func (c *invocation) commandLine(more []string) (line string, ok bool) {
	words, ok := []string{"tglint"}, c.stdinFilename == ""
	add := func(plain ...string) {
		for _, word := range plain {
			quoted, err := syntax.Quote(word, syntax.LangPOSIX)
			words, ok = append(words, quoted), ok && err == nil && report.Plain(word) == word
		}
	}
	add(more...)
	c.set.Visit(func(flag *pflag.Flag) {
		for _, value := range valuesOf(flag) {
			switch {
			case slices.Contains(spentFlags, flag.Name):
			case flag.Name == "env":
				word, isKnown := c.variableByName(value)
				words, ok = append(words, "--env", word), ok && isKnown
			case flag.NoOptDefVal == "":
				add("--"+flag.Name, value)
			case value == "true":
				add("--" + flag.Name)
			}
		}
	})
	if c.set.ArgsLenAtDash() >= 0 {
		add("--")
	}
	add(c.args...)
	return strings.Join(words, " "), ok
}

func valuesOf(flag *pflag.Flag) []string {
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		return list.GetSlice()
	}
	return []string{flag.Value.String()}
}

// variableByName writes NAME=VALUE without the value, which may be a secret. That works if the shell has it too.
func (c *invocation) variableByName(entry string) (word string, ok bool) {
	name, value, _ := strings.Cut(entry, "=")
	inShell, _ := c.env(name)
	return name + `="$` + name + `"`, inShell == value && syntax.ValidName(name)
}
