package command

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/partial"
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
	if strings.Contains(argv[0], "/") {
		return sh.child(argv[0], args).scriptFile(sh.path(argv[0]), true, stdin)
	}
	return opaque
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

// utility follows the few programs that name paths, or pass text on.
func (sh *shell) utility(name string, args []string, stdin string) (result, bool) {
	words := operands(args)
	line := func(transform func(string) string) (result, bool) {
		if len(words) != 1 || !known(words[0]) {
			return result{out: partial.Unknown}, true
		}
		return result{out: transform(words[0]) + "\n"}, true
	}
	switch name {
	case "dirname":
		return line(func(path string) string { return filepath.Dir(strings.TrimSuffix(path, "/")) })
	case "basename":
		return line(filepath.Base)
	case "realpath", "readlink":
		return line(sh.path)
	case "git":
		if slices.Equal(args, []string{"rev-parse", "--show-toplevel"}) && sh.host.RepoRoot != "" {
			return result{out: sh.host.RepoRoot + "\n"}, true
		}
		return opaque, true
	case "cat":
		return sh.readFiles(words, stdin), true
	case "jq":
		return sh.jq(args, stdin), true
	case "tee":
		for _, word := range words {
			sh.wrote(word)
		}
		return result{out: stdin}, true
	case "cp", "mv", "touch":
		if len(words) > 0 {
			sh.wrote(words[len(words)-1])
		}
		return result{}, true
	case "tr", "sed", "awk", "cut", "head", "tail", "sort", "xargs":
		return result{out: partial.Unknown}, true
	}
	return result{}, false
}

func (sh *shell) readFiles(words []string, stdin string) result {
	if len(words) == 0 {
		return result{out: stdin}
	}
	r := opaque
	for _, word := range words {
		path := sh.path(word)
		if known(path) && !sh.host.Exists(path) {
			sh.record(Read{Path: path, ReadsState: true})
			r = result{status: failed}
		}
	}
	return r
}

func (sh *shell) wrote(word string) {
	if path := sh.path(word); known(path) && path != "/dev/null" {
		sh.effects.Writes = append(sh.effects.Writes, path)
	}
}
