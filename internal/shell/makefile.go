package shell

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"tglint/internal/limit"
	"tglint/internal/partial"
)

var (
	makeFlags    = map[string]string{"-C": "dir", "--directory": "dir", "-f": "file", "--file": "file", "--makefile": "file"}
	makeVariable = regexp.MustCompile(`^\s*(?:export\s+|override\s+)?([\w.-]+)\s*(:{0,2}|\?|\+)=\s*([^#]*)`)
	makeRule     = regexp.MustCompile(`^([^\s:#=][^:#=]*)::?([^#;=]*)(?:;(.*)|#.*)?$`)
)

// makefile is a start of Make.
type makefile struct {
	*runner
	recipes map[string]*recipe
	// targets are in the order of the file.
	targets    []string
	isOneShell bool
}

func (sh *shell) inferFromMake(args []string) {
	call := parseRunnerCall(args, makeFlags)
	dir, names := sh.path(call.flags["dir"]), []string{"GNUmakefile", "makefile", "Makefile"}
	if file := call.flags["file"]; file != "" {
		names = []string{file}
	}
	path, code := sh.firstText(dir, names...)
	if path == "" || call.runsNothing() {
		return
	}
	m := &makefile{runner: sh.newRunner(path, code, dir, args), recipes: map[string]*recipe{}}
	m.variables = map[string]string{"CURDIR": dir, "MAKE": "make", "MAKEFILE_LIST": path}
	m.read()
	for name, value := range call.variables {
		m.variables[name] = value
	}
	for _, target := range m.targets {
		if len(call.words) == 0 && !strings.HasPrefix(target, ".") && !strings.Contains(target, "%") {
			call.words = []string{cmp.Or(m.variables[".DEFAULT_GOAL"], target)}
		}
	}
	for _, target := range call.words {
		m.make(target)
	}
}

func (m *makefile) read() {
	var current []*recipe
	isInDefine := false
	for _, l := range joinedLines(m.code) {
		variable, rule := makeVariable.FindStringSubmatch(l.text), makeRule.FindStringSubmatch(l.text)
		switch {
		case isInDefine || strings.HasPrefix(l.text, "define "):
			isInDefine = !strings.HasPrefix(l.text, "endef")
		case strings.HasPrefix(l.text, "\t"):
			for _, r := range current {
				r.commands = append(r.commands, l)
			}
		case variable != nil:
			m.assignVariable(variable[1], variable[2], strings.TrimSpace(variable[3]))
		case rule != nil:
			current = nil
			for _, target := range strings.Fields(rule[1]) {
				if m.isOneShell = m.isOneShell || target == ".ONESHELL"; m.recipes[target] == nil {
					m.recipes[target], m.targets = &recipe{}, append(m.targets, target)
				}
				r := m.recipes[target]
				if r.needs, current = append(r.needs, []string{rule[2]}), append(current, r); rule[3] != "" {
					r.commands = append(r.commands, recipeCommand{rule[3], l.line})
				}
			}
		}
	}
}

func (m *makefile) assignVariable(name, kind, value string) {
	old, isSet := m.variables[name]
	switch inherited, isInherited := m.vars[name]; {
	case kind == "?" && isSet:
	case kind == "?" && isInherited:
		m.variables[name] = inherited
	case kind == "+":
		m.variables[name] = clip(old + " " + value)
	case isSet && old != value:
		m.variables[name] = partial.Unknown // A conditional chooses between the two.
	default:
		m.variables[name] = value
	}
}

// find returns the recipe of a target, and what the % of its rule stands for.
func (m *makefile) find(target string) (r *recipe, stem string) {
	if r = m.recipes[target]; r != nil {
		return r, ""
	}
	for _, name := range m.targets {
		prefix, suffix, isPattern := strings.Cut(name, "%")
		if rest, ok := strings.CutPrefix(target, prefix); isPattern && ok && strings.HasSuffix(rest, suffix) {
			return m.recipes[name], strings.TrimSuffix(rest, suffix)
		}
	}
	return nil, ""
}

func (m *makefile) make(target string) {
	r, stem := m.find(target)
	// Make leaves alone a file that is there.
	if r == nil || !m.starts(target) || m.isFile(within(m.workDir, target)) {
		return
	}
	for _, needs := range r.needs {
		for _, need := range strings.Fields(m.substitute(needs[0], 0, 0)) {
			m.make(strings.ReplaceAll(need, "%", stem))
		}
	}
	m.variables["@"], m.variables["*"] = target, stem
	script := ""
	for _, c := range r.commands {
		if !m.isOneShell {
			script = ""
		}
		script = clip(script + strings.TrimLeft(m.substitute(c.text, c.line, 0), "\t @-+") + "\n")
		if !m.isOneShell || c == r.commands[len(r.commands)-1] {
			m.command(script, c.line)
		}
	}
}

// substitute puts in variables, and the few functions that name directories.
func (m *makefile) substitute(text string, line, depth int) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		if out.WriteString(before); !found || after == "" {
			return clip(out.String())
		}
		if m.steps++; depth > limit.ScriptDepth || m.steps > limit.ScriptSteps || out.Len() > maxText {
			return partial.Unknown
		}
		var reference string
		if reference, text = cutReference(after); reference == "$" {
			out.WriteString("$")
		} else {
			out.WriteString(m.reference(m.substitute(reference, line, depth+1), line, depth+1))
		}
	}
}

// cutReference splits what follows a $ into the reference, without its brackets, and the rest.
func cutReference(text string) (reference, rest string) {
	closing, depth := map[byte]byte{'(': ')', '{': '}'}[text[0]], 0
	if closing == 0 {
		return text[:1], text[1:]
	}
	for i := range len(text) {
		if depth += number(text[i] == text[0]) - number(text[i] == closing); depth == 0 {
			return text[1:i], text[i+1:]
		}
	}
	return partial.Unknown, ""
}

func (m *makefile) reference(text string, line, depth int) string {
	switch function, argument, isCall := strings.Cut(text, " "); {
	case !isCall:
		return m.substitute(m.lookup(text), line, depth)
	case function == "shell":
		return m.command(argument, line)
	case function == "abspath" || function == "realpath":
		return within(m.workDir, argument)
	case function == "dir":
		return filepath.Dir(argument) + "/"
	case (function == "lastword" || function == "firstword" || function == "strip") && len(strings.Fields(argument)) == 1:
		return strings.TrimSpace(argument)
	}
	return partial.Unknown
}
