package tgconfig

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/parser"
)

var (
	shellOperators = strings.Fields(`| || && > >> < 2> 2>&1 &> >/dev/null 2>/dev/null`)
	shellBuiltins  = strings.Fields(`cd export source .`)
	// shellStarters join their arguments into a line for a shell. For expr and the like, an operator is an ordinary argument.
	shellStarters  = strings.Fields(`ssh cmd powershell pwsh wsl watch parallel`)
	takeOperators  = strings.Fields(`expr test [ tr grep`)
	delimiterFlags = strings.Fields(`-d -F -s -t --delimiter --separator`)
)

// checkShellSyntax reports a hook that is written for a shell. Terragrunt starts the program itself, with each element as one argument.
func (l *layer) checkShellSyntax(hook *parser.Block) {
	execute := hook.Attribute("execute")
	value := l.attribute(execute, atRunTime)
	argv, _ := value.AsStrings()
	if len(argv) == 0 || l.readSwitch(hook.Attribute("if"), atRunTime, true).Is(false) {
		return
	}
	fault := Fault{Kind: Invalid, Span: execute.NameRange, Subject: blockTitle(hook)}
	program, operator := argv[0], strayOperator(argv)
	switch {
	case operator != "":
		fault.Detail = fmt.Sprintf("the program gets %q as an argument", value.Shown(operator))
		fault.Assumption = "the program hands its arguments to a shell"
	case slices.Contains(shellBuiltins, program):
		fault.Detail = fmt.Sprintf("%q is taken for a program", value.Shown(program))
		fault.Assumption = "there is a program of that name"
	case l.isCommandLine(program) && !value.Provenance().Has(eval.Assumed):
		fault.Detail = "all of the first element, with its spaces, is taken for the name of a program"
		fault.Assumption = "there is a program of that name"
	default:
		return
	}
	fault.Detail = "no shell runs this hook, so " + fault.Detail + `: write ["sh", "-c", "…"]`
	l.fault(fault)
}

// strayOperator returns the first argument that only a shell would understand, or "".
func strayOperator(argv []string) string {
	for i, argument := range argv {
		name := strings.TrimSuffix(strings.ToLower(filepath.Base(argument)), ".exe")
		switch {
		case i == 0 && !partial.IsKnown(name), slices.Contains(shellStarters, name), slices.Contains(takeOperators, name):
			return ""
		case i > 0 && slices.Contains(shellOperators, argument) && !slices.Contains(delimiterFlags, argv[i-1]):
			return argument
		}
	}
	return ""
}

// isCommandLine tells "tflint --init" from a program in a folder with a space in its name.
func (l *layer) isCommandLine(program string) bool {
	words := strings.Fields(program)
	if len(words) < 2 || !partial.IsKnown(program) {
		return false
	}
	isBareName := !strings.ContainsAny(words[0], `/\`)
	return (isBareName || strings.Contains(filepath.Base(filepath.ToSlash(program)), " ")) && !strings.Contains(program, `\`) && !l.exists(source.Join(l.dir, program))
}
