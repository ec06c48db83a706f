package shell

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/limit"
	"tglint/internal/partial"
	"tglint/internal/text"
)

// A wrapper is a program of the repository in a language that is not followed. Its reads are inferred from its text.

var scriptInterpreters = regexp.MustCompile(`^(python[\d.]*|py|node|nodejs|tsx|ts-node|bun|deno|zx)$`)

func isInterpreter(name string) bool { return scriptInterpreters.MatchString(name) }

// inferReads looks for the wrapper that a program starts.
func (sh *shell) inferReads(name string, args []string, stdin string) {
	if !sh.enter() {
		return
	}
	defer func() { sh.depth-- }()
	switch {
	case isInterpreter(name):
		sh.inferFromInterpreter(name, args, stdin)
	case name == "make" || name == "gmake":
		sh.inferFromMake(args)
	case name == "just":
		sh.inferFromJust(args)
	case name == "task" || name == "go-task":
		sh.inferFromTask(args)
	case slices.Contains([]string{"uv", "poetry", "pipenv", "pdm", "npx", "bunx"}, name):
		sh.inferFromLauncher(args, stdin)
	case name == "npm" || name == "yarn" || name == "pnpm":
		sh.inferFromPackage(args)
	}
}

// inferFromLauncher passes over a launcher's own words, as in `uv run --quiet python x.py`.
func (sh *shell) inferFromLauncher(args []string, stdin string) {
	for i, arg := range args {
		switch {
		case isInterpreter(arg):
			sh.inferFromInterpreter(arg, args[i+1:], stdin)
			return
		case strings.HasSuffix(arg, ".py"):
			sh.inferFromInterpreter("python", args[i:], stdin)
			return
		}
	}
}

func (sh *shell) inferFromInterpreter(name string, args []string, stdin string) {
	language := javaScript
	if strings.HasPrefix(name, "py") {
		language = python
	}
	for i, arg := range args {
		rest := args[i+1:]
		switch {
		case arg == "-":
			sh.inferFromProgram(language, "", stdin, rest)
			return
		case slices.Contains([]string{"-c", "-e", "--eval", "-p", "--print"}, arg) && len(rest) > 0:
			sh.inferFromProgram(language, "", rest[0], rest[1:])
			return
		case arg == "-m" && len(rest) > 0:
			module := strings.ReplaceAll(rest[0], ".", "/")
			if path, code := sh.firstText(sh.dir, module+".py", module+"/__main__.py"); path != "" {
				sh.inferFromProgram(language, path, code, rest[1:])
			}
			return
		case !strings.HasPrefix(arg, "-"):
			if path, code := sh.firstText(sh.dir, arg); path != "" {
				sh.inferFromProgram(language, path, code, rest)
				return
			}
		}
	}
	if len(operands(args)) == 0 {
		sh.inferFromProgram(language, "", stdin, nil)
	}
}

// inferFromShebang looks at a program that is started by name.
func (sh *shell) inferFromShebang(path, code string) {
	first, _, _ := strings.Cut(code, "\n")
	for _, word := range strings.Fields(first) {
		switch name := program(word); {
		case name == "uv":
			sh.inferReads("python", slices.Concat([]string{path}, sh.args[1:]), "")
		case isInterpreter(name):
			sh.inferReads(name, slices.Concat([]string{path}, sh.args[1:]), "")
		case name == "make" || name == "just":
			sh.inferReads(name, slices.Concat([]string{"-f", path}, sh.args[1:]), "")
		default:
			continue
		}
		return
	}
}

// firstText returns the first of some files that is there, or "".
func (sh *shell) firstText(dir string, names ...string) (path, code string) {
	for _, name := range names {
		if path = within(dir, name); !known(path) {
			continue
		}
		if content, err := sh.host.ReadFile(path); err == nil && len(content) <= limit.ScriptBytes {
			sh.steps += len(content) / 64
			return path, strings.ReplaceAll(text.Decode(content).String(), "\r\n", "\n")
		}
	}
	return "", ""
}

// nearestText looks for a file from a directory upwards, as far as the top of the repository.
func (sh *shell) nearestText(dir string, names ...string) (path, code string) {
	for ; known(dir); dir = filepath.Dir(dir) {
		if path, code = sh.firstText(dir, names...); path != "" || dir == sh.host.RepoRoot || dir == filepath.Dir(dir) {
			break
		}
	}
	return path, code
}

func within(dir, word string) string { return (&shell{dir: dir}).path(word) }

func (sh *shell) isUnit(dir string) bool {
	return known(dir) && slices.ContainsFunc([]string{"terragrunt.hcl", "terragrunt.hcl.json", "terragrunt.stack.hcl"}, func(name string) bool {
		return sh.host.Exists(filepath.Join(dir, name))
	})
}

// unitsNamed returns the units, other than the one at hand, that some words name from the first base that fits.
func (sh *shell) unitsNamed(words []string, bases ...string) (dirs []string) {
	for _, word := range words {
		for _, base := range bases {
			dir := within(base, strings.TrimSuffix(word, "terragrunt.hcl"))
			if sh.steps++; strings.Trim(word, "./") != "" && sh.steps <= limit.ScriptSteps && dir != sh.dir && sh.isUnit(dir) {
				dirs = append(dirs, dir)
				break
			}
		}
	}
	return dirs
}

// values returns what a command line passes, without the names of flags and variables.
func values(args []string) (words []string) {
	for _, arg := range args {
		if _, value, isNamed := strings.Cut(arg, "="); isNamed {
			words = append(words, value)
		} else if !strings.HasPrefix(arg, "-") {
			words = append(words, arg)
		}
	}
	return words
}

// infer records a read of each of some units, or of one that is not known.
func (sh *shell) infer(read Read, dirs []string) {
	if read.Inferred, read.Conditional = true, true; read.Script.Filename == "" {
		read.Script = sh.at
	}
	if len(dirs) == 0 {
		dirs = []string{partial.Unknown}
	}
	for _, dir := range dirs {
		if read.Path = dir; !slices.Contains(sh.applied, dir) {
			sh.effects.Reads = append(sh.effects.Reads, read)
		}
	}
}
