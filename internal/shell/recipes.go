package shell

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/partial"
)

// recipe is a target of Make, a recipe of just, a task of Task or a script of package.json.
type recipe struct {
	// needs holds the recipes that run first, each with its arguments.
	needs [][]string
	// commands each run in a shell of their own.
	commands []recipeCommand
}

type recipeCommand struct {
	text string
	line int
}

// runner is one start of a program that runs recipes. Only plain variables are put in; all else is unknown.
type runner struct {
	*shell
	path, code string
	// workDir is where the commands run.
	workDir   string
	variables map[string]string
	// given holds the command line's variables and arguments.
	given []string
	done  map[string]bool
}

func (sh *shell) newRunner(path, code, dir string, given []string) *runner {
	return &runner{shell: sh, path: path, code: code, workDir: dir, variables: map[string]string{}, given: given, done: map[string]bool{}}
}

// starts reports whether a recipe has yet to run.
func (r *runner) starts(name string) bool {
	isFirst := !r.done[name]
	r.done[name] = true
	r.steps++
	return isFirst && r.steps <= limit.ScriptSteps
}

// aside follows shell text whose effects are not certain enough to keep, and returns them.
func (r *runner) aside(text string) (out string, reads []Read) {
	inner := r.child("sh", nil)
	inner.trace = &trace{host: r.host, steps: r.steps, depth: r.depth, applied: r.applied}
	inner.dir, inner.at, inner.context = r.workDir, diag.Span{}, resultContext{}
	out = inner.script(text, "").out
	r.steps, r.applied = inner.steps, inner.applied
	return strings.TrimSpace(out), inner.effects.Reads
}

// command records the reads of outputs in one command of a recipe, and returns what it prints.
func (r *runner) command(text string, line int) string {
	out, reads := r.aside(text)
	for _, read := range reads {
		if !read.IsOutput && !read.OfStack && !read.Inferred {
			continue
		}
		dirs := []string{read.Path}
		if !known(read.Path) {
			dirs = r.unitsNamed(values(r.given), r.workDir, r.dir)
		}
		if read.Script.Filename == "" {
			read.Script = r.lineSpan(line)
		}
		r.infer(read, dirs)
	}
	if len(reads) > 0 {
		return partial.Unknown
	}
	return out
}

func (r *runner) lineSpan(number int) diag.Span {
	offset := 0
	for i, text := range strings.Split(r.code, "\n") {
		if i+1 == number {
			indent := len(text) - len(strings.TrimLeft(text, " \t"))
			return diag.Span{
				Filename: r.path,
				Start:    hcl.Pos{Line: number, Column: indent + 1, Byte: offset + indent},
				End:      hcl.Pos{Line: number, Column: len(text) + 1, Byte: offset + len(text)},
			}
		}
		offset += len(text) + 1
	}
	return diag.Span{}
}

func (r *runner) lookup(name string) string {
	if value, isSet := r.variables[name]; isSet {
		return value
	}
	return r.variable(name)
}

// runnerCall is a runner's command line.
type runnerCall struct {
	flags, variables map[string]string
	words, rest      []string
}

var assignment = regexp.MustCompile(`(?s)^([A-Za-z_][\w-]*)=(.*)$`)

// parseRunnerCall reads a command line. valued maps each spelling of a flag that takes a value to one name.
func parseRunnerCall(args []string, valued map[string]string) runnerCall {
	call := runnerCall{flags: map[string]string{}, variables: map[string]string{}}
	for i := 0; i < len(args); i++ {
		flag, value, isJoined := strings.Cut(args[i], "=")
		switch match := assignment.FindStringSubmatch(args[i]); {
		case args[i] == "--":
			call.rest = args[i+1:]
			return call
		case match != nil:
			call.variables[match[1]] = match[2]
		case valued[flag] != "" && (isJoined || i+1 < len(args)):
			if !isJoined {
				i++
				value = args[i]
			}
			call.flags[valued[flag]] = value
		case len(flag) > 2 && valued[flag[:2]] != "":
			call.flags[valued[flag[:2]]] = flag[2:]
		case strings.HasPrefix(flag, "-"):
			call.flags[flag] = value
		default:
			call.words = append(call.words, args[i])
		}
	}
	return call
}

// runsNothing reports whether the runner is only asked to show its recipes.
func (c runnerCall) runsNothing() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(c.flags)), func(flag string) bool {
		return slices.Contains(strings.Fields("-n --dry-run --dry --just-print -h --help --version --list --list-all --summary --show --dump"), flag)
	})
}

// joinedLines yields the lines of a file by their numbers, with those that end in a backslash joined.
func joinedLines(code string) (lines []recipeCommand) {
	goesOn := false
	for i, text := range strings.Split(code, "\n") {
		piece, isOpen := strings.CutSuffix(text, `\`)
		if goesOn {
			lines[len(lines)-1].text = clip(lines[len(lines)-1].text + " " + strings.TrimSpace(piece))
		} else {
			lines = append(lines, recipeCommand{piece, i + 1})
		}
		goesOn = isOpen
	}
	return lines
}

// inferFromPackage looks at a script of package.json.
func (sh *shell) inferFromPackage(args []string) {
	call := parseRunnerCall(args, map[string]string{"--prefix": "dir", "--cwd": "dir", "--dir": "dir", "-C": "dir"})
	if len(call.words) > 0 && (call.words[0] == "run" || call.words[0] == "run-script") {
		call.words = call.words[1:]
	}
	path, code := sh.nearestText(sh.path(call.flags["dir"]), "package.json")
	var manifest struct{ Scripts map[string]string }
	if len(call.words) == 0 || json.Unmarshal([]byte(code), &manifest) != nil || manifest.Scripts[call.words[0]] == "" {
		return
	}
	given := slices.Concat(call.words[1:], call.rest)
	before, _, _ := strings.Cut(code, `"`+call.words[0]+`"`)
	sh.newRunner(path, code, filepath.Dir(path), given).command(manifest.Scripts[call.words[0]]+" "+quoteAll(given), strings.Count(before, "\n")+1)
}
