package shell

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"tglint/internal/partial"
	"tglint/internal/source"
)

var shells = []string{"sh", "bash", "zsh", "dash", "ash", "ksh"}

// run follows one command with its words expanded.
func (sh *shell) run(argv []string, stdin string) result {
	if len(argv) == 0 {
		return result{}
	}
	if body, ok := sh.functions[argv[0]]; ok {
		return sh.callFunction(body, argv[1:], stdin)
	}
	name, args := program(argv[0]), argv[1:]
	if name == "rm" || name == "mv" {
		for _, word := range operands(args) {
			sh.removed = append(sh.removed, sh.path(word))
		}
	}
	if isTool(name) {
		return sh.toolOnState(name, args)
	}
	if slices.Contains(shells, name) {
		return sh.nestedShell(args, stdin)
	}
	if r, ok := sh.builtin(name, args, stdin); ok {
		return r
	}
	if r, ok := sh.utility(name, args, stdin); ok {
		return r
	}
	if inner, ok := sh.unwrap(name, args); ok {
		return sh.run(inner, stdin)
	}
	if strings.Contains(argv[0], "/") && sh.isFile(argv[0]) && !isInterpreter(name) {
		return sh.child(argv[0], args).scriptFile(sh.path(argv[0]), true, stdin)
	}
	sh.context = resultContext{} // What another language does with a result is not followed.
	sh.inferReads(name, args, stdin)
	return sh.unknownProgram(name, args, stdin)
}

// toolOnState follows a call of a tool, which waits for no unit if -state names a file that is committed.
func (sh *shell) toolOnState(name string, args []string) result {
	earlier := len(sh.effects.Reads)
	r := sh.tool(name, args)
	if reads := sh.effects.Reads[earlier:]; len(reads) == 1 && reads[0].Tool == "" && known(reads[0].Path) && sh.host.Exists(reads[0].Path) {
		sh.effects.Reads = sh.effects.Reads[:earlier]
		return result{out: partial.Unknown}
	}
	return r
}

func (sh *shell) nestedShell(args []string, stdin string) result {
	inline, options := false, []string(nil)
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		short := !strings.HasPrefix(args[0], "--")
		inline = inline || short && strings.Contains(args[0], "c")
		take := 1
		if short && strings.HasSuffix(args[0], "o") && len(args) > 1 {
			take = 2
		}
		options, args = append(options, args[:take]...), args[take:]
	}
	if len(args) == 0 {
		return opaque
	}
	child := sh.child(args[0], args[1:])
	if inline {
		child = sh.child("sh", nil)
		if len(args) > 1 {
			child.args = args[1:]
		}
	}
	child.setOptions(options)
	if inline {
		return child.script(args[0], stdin)
	}
	if !sh.isFile(args[0]) {
		return sh.unknownProgram(args[0], args[1:], stdin)
	}
	return child.scriptFile(sh.path(args[0]), false, stdin)
}

// unwrap returns the command that a wrapper such as env or aws-vault starts.
func (sh *shell) unwrap(name string, args []string) ([]string, bool) {
	switch name {
	case "env":
		for len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.Contains(args[0], "=")) {
			switch key, value, _ := strings.Cut(args[0], "="); {
			case key == "--chdir":
				sh.dir = sh.path(value)
			case key == "-C" && len(args) > 1:
				sh.dir, args = sh.path(args[1]), args[1:]
			case key == "-u" && len(args) > 1:
				args = args[1:]
			default:
				sh.vars[key] = value
			}
			args = args[1:]
		}
		return args, true
	case "timeout":
		duration := slices.IndexFunc(args, func(arg string) bool { return arg != "" && arg[0] >= '0' && arg[0] <= '9' })
		return args[duration+1:], duration >= 0
	case "exec", "command", "nohup", "nice", "time", "sudo":
		return args, len(args) > 0 && !strings.HasPrefix(args[0], "-")
	case "aws-vault", "mise", "op", "doppler", "saml2aws", "chamber", "dotenv", "infisical":
		dashes := slices.Index(args, "--")
		return args[dashes+1:], dashes >= 0
	}
	return nil, false
}

func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// utility follows the few programs that name paths, pass text on, or write files.
func (sh *shell) utility(name string, args []string, stdin string) (result, bool) {
	switch name {
	case "dirname":
		return eachLine(operands(args), dirname), true
	case "basename":
		return basename(args), true
	case "realpath", "readlink":
		return sh.realpath(name, args), true
	case "getopt":
		return getopt(args), true
	case "git":
		return sh.git(args), true
	case "cat":
		return sh.cat(args, stdin), true
	case "jq":
		return sh.jq(args, stdin), true
	case "tee":
		for _, word := range operands(args) {
			sh.wrote(word)
			sh.changed(Written, word, stdin)
		}
		return result{out: stdin}, true
	case "cp", "mv", "ln", "install", "rsync":
		sh.copyFiles(name, args)
		return result{}, true
	case "touch":
		for _, word := range operands(args) {
			sh.wrote(word)
		}
		return result{}, true
	case "tr":
		return filtered(tr(args, stdin)), true
	case "cut":
		return filtered(cut(args, stdin)), true
	case "head", "tail":
		return filtered(headOrTail(name, args, stdin)), true
	case "sed":
		sh.editInPlace(args)
		return filtered(sed(args, stdin)), true
	case "xargs":
		sh.context = resultContext{}
		sh.run(append(operands(args), partial.Unknown), "")
		return result{out: partial.Unknown}, true
	case "awk", "sort":
		return result{out: partial.Unknown}, true
	}
	return result{}, false
}

func (sh *shell) isFile(word string) bool {
	path := sh.path(word)
	if !known(path) {
		return false
	}
	_, err := sh.host.ReadFile(path)
	return err == nil || errors.Is(err, source.ErrTooLarge)
}

func (sh *shell) cat(args []string, stdin string) result {
	words := operands(args)
	r := sh.readFiles(words, stdin)
	if len(words) < len(args) && r.out != "" {
		r.out = partial.Unknown
	}
	return r
}

func (sh *shell) readFiles(words []string, stdin string) result {
	if len(words) == 0 {
		return result{out: stdin}
	}
	var r result
	for _, word := range words {
		if path := sh.path(word); known(path) && !sh.host.Exists(path) {
			sh.record(Read{Path: path, ReadsState: true})
			r.status = failed
			continue
		}
		content := sh.committedText(word)
		if r.out = clip(r.out + content); !known(content) && r.status == succeeded {
			r.status = undecided
		}
	}
	return r
}

// committedText returns what a file holds in every checkout, unless the command has changed it.
func (sh *shell) committedText(word string) string {
	path := sh.path(word)
	if !known(path) || slices.ContainsFunc(sh.effects.Changes, func(c Change) bool { return c.Path == path }) {
		return partial.Unknown
	}
	content, err := sh.host.ReadFile(path)
	if err != nil || len(content) > maxText || !utf8.Valid(content) || sh.host.IsIgnored(path) {
		return partial.Unknown
	}
	sh.steps += len(content) / 1024
	return string(content)
}
