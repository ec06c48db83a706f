package shell

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"

	"tglint/internal/partial"
)

var (
	justFlags     = map[string]string{"-f": "file", "--justfile": "file", "-d": "dir", "--working-directory": "dir"}
	justVariable  = regexp.MustCompile(`^(?:export\s+)?([\w-]+)\s*:=\s*(.*)`)
	justHeader    = regexp.MustCompile(`^@?([\w-]+)((?:\s+[$*+]*[\w-]+(?:=(?:"[^"]*"|'[^']*'|[\w-]+))?)*)\s*:((?:[^=#][^#]*)?)(?:#.*)?$`)
	justParameter = regexp.MustCompile(`([$*+]*)([\w-]+)(?:=("[^"]*"|'[^']*'|[\w-]+))?`)
	justNeed      = regexp.MustCompile(`\(([^)]*)\)|[\w-]+`)
	justTerm      = regexp.MustCompile(`"[^"]*"|'[^']*'|` + "`[^`]*`" + `|[\w-]+(?:\(\))?|\S`)
	braces        = regexp.MustCompile(`\{\{.*?\}\}`)
)

type justRecipe struct {
	recipe
	parameters string
	staysInDir bool
}

// justfile is a start of just.
type justfile struct {
	*runner
	recipes map[string]*justRecipe
}

func (sh *shell) inferFromJust(args []string) {
	call := parseRunnerCall(args, justFlags)
	path, code := sh.nearestText(sh.dir, "justfile", "Justfile", ".justfile")
	if file := call.flags["file"]; file != "" {
		path, code = sh.firstText(sh.dir, file)
	}
	if path == "" || call.runsNothing() {
		return
	}
	j := &justfile{runner: sh.newRunner(path, code, filepath.Dir(path), args), recipes: map[string]*justRecipe{}}
	if dir := call.flags["dir"]; dir != "" {
		j.workDir = sh.path(dir)
	}
	j.variables = map[string]string{"justfile_directory()": filepath.Dir(path), "source_directory()": filepath.Dir(path), "invocation_directory()": sh.dir}
	maps.Copy(j.variables, call.variables)
	if first := j.read(call.variables); len(call.words) == 0 {
		call.words = []string{first}
	}
	j.runRecipe(call.words[0], call.words[1:])
}

// read returns the name of the first recipe.
func (j *justfile) read(overrides map[string]string) (first string) {
	current, staysInDir := &justRecipe{}, false
	for _, l := range joinedLines(j.code) {
		variable, header := justVariable.FindStringSubmatch(l.text), justHeader.FindStringSubmatch(l.text)
		switch {
		case strings.HasPrefix(l.text, " ") || strings.HasPrefix(l.text, "\t"):
			current.commands = append(current.commands, l)
		case strings.HasPrefix(l.text, "["):
			staysInDir = staysInDir || strings.Contains(l.text, "no-cd")
		case variable != nil:
			if _, isOverridden := overrides[variable[1]]; !isOverridden {
				j.variables[variable[1]] = j.value(variable[2], l.line)
			}
		case header != nil:
			current, staysInDir = &justRecipe{parameters: header[2], staysInDir: staysInDir}, false
			for _, need := range justNeed.FindAllString(header[3], -1) {
				if words := justTerm.FindAllString(strings.Trim(need, "()"), -1); len(words) > 0 {
					current.needs = append(current.needs, words)
				}
			}
			if j.recipes[header[1]] = current; first == "" {
				first = header[1]
			}
		}
	}
	return first
}

// value works out strings and names, joined by + and /.
func (j *justfile) value(expression string, line int) (text string) {
	for _, term := range justTerm.FindAllString(expression, -1) {
		value, isSet := j.variables[term]
		switch {
		case term == "#":
			return text
		case term == "+":
		case term == "/":
			value = "/"
		case len(term) > 1 && term[0] == '`':
			value = j.command(strings.Trim(term, "`"), line)
		case len(term) > 1 && (term[0] == '"' || term[0] == '\''):
			value = term[1 : len(term)-1]
		case !isSet:
			return partial.Unknown
		}
		text = clip(text + value)
	}
	return text
}

func (j *justfile) runRecipe(name string, args []string) {
	r := j.recipes[name]
	if r == nil || !j.starts(name+" "+strings.Join(args, " ")) || !j.enter() {
		return
	}
	defer func() { j.depth-- }()
	own := &justfile{runner: j.newRunner(j.path, j.code, j.workDir, j.given), recipes: j.recipes}
	own.shell, own.done, own.variables = j.fork(), j.done, maps.Clone(j.variables)
	own.bind(r.parameters, args)
	for _, need := range r.needs {
		var passed []string
		for _, term := range need[1:] {
			passed = append(passed, own.value(term, 0))
		}
		own.runRecipe(need[0], passed)
	}
	if r.staysInDir {
		own.workDir = j.dir
	}
	own.runBody(r.commands)
}

func (j *justfile) bind(parameters string, args []string) {
	for i, parameter := range justParameter.FindAllStringSubmatch(parameters, -1) {
		value := j.value(parameter[3], 0)
		if i < len(args) {
			if value = args[i]; strings.ContainsAny(parameter[1], "*+") {
				value = clip(strings.Join(args[i:], " "))
			}
		}
		if j.variables[parameter[2]] = value; strings.Contains(parameter[1], "$") {
			j.vars[parameter[2]] = value
		}
	}
}

// runBody follows each line by itself, or all as one script if the first is a shebang.
func (j *justfile) runBody(commands []recipeCommand) {
	var texts []string
	for _, c := range commands {
		texts = append(texts, braces.ReplaceAllStringFunc(strings.TrimSpace(c.text), func(hole string) string {
			return j.value(strings.Trim(hole, "{}"), c.line)
		}))
	}
	if script := strings.Join(texts, "\n"); strings.HasPrefix(script, "#!") {
		if isShellScript(script) {
			j.command(script, commands[0].line)
		}
		return
	}
	for i, text := range texts {
		j.command(strings.TrimLeft(text, "@-"), commands[i].line)
	}
}
