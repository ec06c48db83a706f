package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"tglint/internal/report"
	"tglint/internal/settings"
	"tglint/rules"
)

var shells = []string{"bash", "zsh", "fish"}

// choices lists the values of the flags, and the arguments of the commands, that have a fixed set.
func choices() map[string]string {
	formats := slices.Concat(slices.Collect(maps.Keys(report.Formats)), slices.Collect(maps.Keys(report.GraphFormats)), slices.Collect(maps.Keys(report.AffectedFormats)))
	slices.Sort(formats)
	names := strings.Join(rules.Names(), " ")
	return map[string]string{
		"--format": strings.Join(slices.Compact(formats), " "), "--fail-on": strings.Join(settings.FailOnLevels, " "),
		"--command": strings.Join(explainedCommands, " "), "--color": strings.Join(colorModes, " "), "--enable": names, "--disable": names, "--only": names,
		"rules": names, "completion": strings.Join(shells, " "),
	}
}

func (c *invocation) completion() (int, error) {
	if len(c.args) != 1 || !slices.Contains(shells, c.args[0]) {
		return exitTrouble, errors.New("completion takes one of " + strings.Join(shells, ", "))
	}
	var visible []*pflag.Flag
	c.set.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			visible = append(visible, flag)
		}
	})
	script := map[string]func([]*pflag.Flag) string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[c.args[0]]
	_, _ = io.WriteString(c.printer.Out, script(visible))
	return exitClean, nil
}

func flagNames(flags []*pflag.Flag) string {
	var names []string
	for _, flag := range flags {
		names = append(names, "--"+flag.Name)
	}
	return strings.Join(names, " ")
}

// cases writes an arm of a case statement for each word that has choices.
func cases(arm string) string {
	var out strings.Builder
	all := choices()
	for _, word := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(&out, "    %s) "+arm+" ;;\n", word, all[word])
	}
	return out.String()
}

func bashScript(flags []*pflag.Flag) string {
	return `_tglint() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  case ${COMP_WORDS[COMP_CWORD - 1]} in
` + cases(`words="%s"`) + `  esac
  if [[ -z $words && $word == -* ]]; then
    words="` + flagNames(flags) + `"
  elif [[ -z $words && $COMP_CWORD == 1 ]]; then
    words="` + strings.Join(commandNames, " ") + ` $(compgen -d -S / -- "$word")"
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _tglint tglint
`
}

func zshScript(flags []*pflag.Flag) string {
	return `#compdef tglint
_tglint() {
  case ${words[CURRENT - 1]} in
` + cases("compadd -- %s; return") + `  esac
  if [[ ${words[CURRENT]} == -* ]]; then
    compadd -- ` + flagNames(flags) + `
    return
  fi
  (( CURRENT == 2 )) && compadd -- ` + strings.Join(commandNames, " ") + `
  _files
}
if [[ ${funcstack[1]} == _tglint ]]; then _tglint "$@"; else compdef _tglint tglint; fi
`
}

func fishScript(flags []*pflag.Flag) string {
	var out strings.Builder
	all := choices()
	fmt.Fprintf(&out, "complete -c tglint -n __fish_use_subcommand -a '%s'\n", strings.Join(commandNames, " "))
	for _, command := range []string{"rules", "completion"} {
		fmt.Fprintf(&out, "complete -c tglint -n '__fish_seen_subcommand_from %s' -f -a '%s'\n", command, all[command])
	}
	for _, flag := range flags {
		placeholder, usage := pflag.UnquoteUsage(flag)
		fmt.Fprintf(&out, "complete -c tglint -l %s -d '%s'", flag.Name, strings.ReplaceAll(usage, "'", `\'`))
		if values := all["--"+flag.Name]; values != "" {
			fmt.Fprintf(&out, " -x -a '%s'", values)
		} else if placeholder != "" {
			out.WriteString(" -r")
		}
		out.WriteString("\n")
	}
	return out.String()
}
