package shell

import (
	"slices"
	"strconv"
	"strings"

	"tglint/internal/partial"
)

func (sh *shell) builtin(name string, args []string, stdin string) (result, bool) {
	switch name {
	case "cd", "pushd":
		sh.changeDir(name, operands(args))
	case "popd":
		if sh.dir = partial.Unknown; len(sh.pushed) > 0 {
			sh.dir, sh.pushed = sh.pushed[len(sh.pushed)-1], sh.pushed[:len(sh.pushed)-1]
		}
	case "pwd":
		if slices.Contains(args, "-P") && known(sh.dir) {
			return result{out: sh.host.Resolve(sh.dir) + "\n"}, true
		}
		return result{out: sh.dir + "\n"}, true
	case "true", ":", "mkdir", "sleep", "trap", "umask":
	case "false":
		return result{status: failed}, true
	case "set":
		sh.setOptions(args)
	case "shift":
		sh.shift(args)
	case "exit", "return":
		return sh.leave(name, args), true
	case "echo":
		return echo(args), true
	case "printf":
		return printf(args), true
	case "[", "test":
		return result{status: sh.test(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "]" }))}, true
	case "eval":
		return sh.script(strings.Join(args, " "), stdin), true
	case "source", ".":
		if len(args) > 0 {
			r := sh.scriptFile(sh.path(args[0]), false, stdin)
			if sh.leaving == returning {
				sh.leaving = staying
			}
			return r, true
		}
	case "break", "continue":
		return sh.leaveTurn(name, args), true
	case "getopts":
		return result{status: sh.getopts(args)}, true
	case "unset":
		for _, variable := range operands(args) {
			sh.vars[variable] = ""
		}
	case "read":
		for _, variable := range operands(args) {
			sh.vars[variable] = partial.Unknown
		}
		return result{status: undecided}, true
	default:
		return result{}, false
	}
	return result{}, true
}

func (sh *shell) changeDir(name string, words []string) {
	if name == "pushd" {
		sh.pushed = append(slices.Clip(sh.pushed), sh.dir)
	}
	if len(words) != 1 {
		sh.dir = partial.Unknown
		return
	}
	sh.dir = sh.path(words[0])
}

func (sh *shell) setOptions(args []string) {
	for i, arg := range args {
		switch {
		case arg == "--":
			sh.setPositional(args[i+1:])
			return
		case arg == "pipefail":
			sh.pipefail = true
		case arg == "errexit":
			sh.errexit = true
		case len(arg) > 1 && (arg[0] == '-' || arg[0] == '+') && arg[1] != '-' && strings.Contains(arg, "e"):
			sh.errexit = arg[0] == '-'
		}
	}
}

func (sh *shell) shift(args []string) {
	count, err := 1, error(nil)
	if len(args) > 0 {
		count, err = strconv.Atoi(args[0])
	}
	if err != nil || count < 0 {
		sh.lostArgs = true
		return
	}
	sh.args = slices.Concat(sh.args[:1], sh.args[1+min(count, len(sh.args)-1):])
}

func (sh *shell) leave(name string, args []string) result {
	if sh.leaving = returning; name == "exit" {
		sh.leaving = exiting
	}
	if len(args) == 0 || !known(args[0]) {
		return result{status: undecided}
	}
	return result{status: statusOf(args[0] == "0")}
}

func echo(args []string) result {
	end, hasEscapes := "\n", false
	for len(args) > 0 && slices.Contains([]string{"-n", "-e", "-ne", "-en"}, args[0]) {
		if strings.Contains(args[0], "n") {
			end = ""
		}
		hasEscapes, args = hasEscapes || strings.Contains(args[0], "e"), args[1:]
	}
	text := strings.Join(args, " ")
	if hasEscapes {
		text = escapes.Replace(text)
	}
	return result{out: text + end}
}

func printf(args []string) result {
	if len(args) == 0 || strings.Count(args[0], "%") != strings.Count(args[0], "%s") || strings.Count(args[0], "%s") != len(args)-1 {
		return result{out: partial.Unknown}
	}
	var out strings.Builder
	for i, piece := range strings.Split(strings.ReplaceAll(args[0], `\n`, "\n"), "%s") {
		if i > 0 {
			out.WriteString(args[i])
		}
		out.WriteString(piece)
	}
	return result{out: out.String()}
}
