package main

import (
	"runtime/debug"
	"strings"
)

// version is set by tools/release.
var version = ""

func ownVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "0.0.0-dev"
}

const helpWidth = 110

// flagUsages blanks out the values that pflag offers for each switch, which nobody types.
func flagUsages(f *flags) string {
	const values = "[=true|false]"
	return strings.ReplaceAll(f.set.FlagUsagesWrapped(helpWidth), values, strings.Repeat(" ", len(values)))
}

func help(f *flags) string {
	return `tglint finds Terragrunt units that only work on the second apply. It executes nothing from the tree.

Usage:
  tglint [flags] [PATH...]    lint the units below each directory, and those that read each file
  tglint init                 write a commented .tglint.hcl for the tree below here
  tglint fetch [PATH...]      download the remote modules and stack units into your cache
  tglint list [PATH...]       list each unit with its module, version and state
  tglint explain UNIT         show each input on the first and the second apply
  tglint graph [PATH]         show the declared and the hidden edges
  tglint affected [FILE...]   list the units that a change touches, in apply order
  tglint uses UNIT [OUTPUT]   list the reads of a unit's outputs
  tglint rules [RULE]         list the rules, or show one rule's page
  tglint lsp                  serve an editor on standard input and output
  tglint completion SHELL     print completions for bash, zsh or fish

Flags:
` + flagUsages(f) + `
Examples:
  tglint                                          lint everything below here
  tglint --fetch                                  the same, with the remote modules too
  tglint --statistics                             see which rules and folders have the findings
  tglint --base origin/main                       review a change against what is applied
  tglint modules/vpc/outputs.tf                   lint what an edit to this file affects
  tglint --diff                                   see what --fix would change
  tglint --write-baseline .tglint-baseline.json   accept today's findings,
  tglint --baseline .tglint-baseline.json         and block only new ones
  tglint uses prod/vpc vpc_id                     see who reads an output
  tglint graph --dependents prod/vpc              see what hangs on a unit
  tglint graph --format dot | dot -Tsvg > g.svg   draw the tree

Exit status: 0 if nothing is at or above --fail-on, 1 if something is, 2 if tglint could not do its job.
`
}
