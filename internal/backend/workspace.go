package backend

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/partial"
)

var (
	shells       = []string{"sh", "bash", "dash", "zsh", "ksh"}
	interpreters = []string{"python", "python3", "node", "ruby", "pwsh"}
	// selectsWorkspace matches the command in a script of any language.
	selectsWorkspace = regexp.MustCompile(`\bworkspace["',\s]+(select|new)\b`)
)

// SelectedWorkspace returns the workspace that a command selects with `workspace select` or `workspace new`, or "".
// It looks into `sh -c` and into a script, which read returns. What a script computes is a partial.Unknown.
func SelectedWorkspace(argv []string, read func(path string) (string, bool)) string {
	if name := workspaceOperand(argv); name != "" || len(argv) == 0 {
		return name
	}
	if program := filepath.Base(argv[0]); slices.Contains(shells, program) || slices.Contains(interpreters, program) {
		for argv = argv[1:]; len(argv) > 1 && (strings.HasPrefix(argv[0], "-") || argv[0] == "pipefail"); argv = argv[1:] {
			if !strings.HasPrefix(argv[0], "--") && strings.HasSuffix(argv[0], "c") {
				return workspaceInScript(argv[1], argv[2:])
			}
		}
	}
	if len(argv) == 0 {
		return ""
	}
	script, _ := read(argv[0])
	return workspaceInScript(script, argv)
}

// workspaceOperand finds NAME in `tofu workspace select -or-create NAME`. The program may be a wrapper or a variable.
func workspaceOperand(argv []string) string {
	i := slices.Index(argv, "workspace")
	if i < 1 || i+2 >= len(argv) || argv[i+1] != "select" && argv[i+1] != "new" || argv[0] == "echo" {
		return ""
	}
	if name := argv[len(argv)-1]; !strings.HasPrefix(name, "-") {
		return name
	}
	return argv[i+2]
}

// workspaceInScript takes the script's arguments from $0 on.
func workspaceInScript(script string, arguments []string) string {
	if !selectsWorkspace.MatchString(script) {
		return ""
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return partial.Unknown
	}
	variables := shellVariables{}
	for i, argument := range arguments {
		variables[strconv.Itoa(i)] = argument
	}
	var selected string
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			variables.assign(node)
		case *syntax.CallExpr:
			var argv []string
			for _, word := range node.Args {
				argv = append(argv, variables.expand(word.Parts))
			}
			if name := workspaceOperand(argv); name != "" {
				selected = agreed(selected, name)
			}
		}
		return true
	})
	return cmp.Or(selected, partial.Unknown)
}

// agreed returns the later of two values, or an unknown if they differ: which branch of a script runs is not followed.
func agreed(earlier, later string) string {
	if earlier != "" && earlier != later {
		return partial.Unknown
	}
	return later
}

type shellVariables map[string]string

// maxValue bounds a variable, which a script can double on each line.
const maxValue = 1024

func (v shellVariables) assign(a *syntax.Assign) {
	if a.Name == nil || a.Value == nil {
		return
	}
	value := v.expand(a.Value.Parts)
	if a.Append || len(value) > maxValue {
		value = partial.Unknown
	}
	v[a.Name.Value] = agreed(v[a.Name.Value], value)
}

func (v shellVariables) expand(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(v.expand(part.Parts))
		case *syntax.ParamExp:
			text.WriteString(v.parameter(part))
		default:
			text.WriteString(partial.Unknown)
		}
	}
	return text.String()
}

// parameter expands $NAME, ${NAME:-default} and ${NAME:?message} where the variable is set.
func (v shellVariables) parameter(p *syntax.ParamExp) string {
	keepsValue := p.Exp == nil || p.Exp.Op == syntax.DefaultUnsetOrNull || p.Exp.Op == syntax.ErrorUnsetOrNull
	if p.Param == nil || !keepsValue || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return partial.Unknown
	}
	return cmp.Or(v[p.Param.Value], partial.Unknown)
}
