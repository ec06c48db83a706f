package shell

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/text"
)

// trace is shared by a shell and all of its children.
type trace struct {
	host         Host
	effects      Effects
	steps, depth int
	// applied lists the directories that the command has applied itself.
	applied []string
	// removed lists the paths that it has deleted or moved.
	removed []string
	// watchesResults is set once a trap or `exec >file` may see the status or the output of any command.
	watchesResults bool
}

type leaving uint8

const (
	staying leaving = iota
	returning
	exiting
	breaking
	continuing
)

func (l leaving) staysInScript() bool { return l == breaking || l == continuing }

// shell is the state of one shell process.
type shell struct {
	*trace
	dir       string
	pushed    []string
	vars      map[string]string
	functions map[string]function
	// args starts with $0. lostArgs is set once an undecided loop has shifted them.
	args              []string
	lostArgs          bool
	errexit, pipefail bool
	leaving           leaving
	// loop is the innermost loop, or nil.
	loop     *loop
	optionAt optionPlace
	// shadowed holds what the local variables of the running function hide.
	shadowed map[string]string
	// conditional is set behind an undecided test; tested while a failure would be caught.
	conditional, tested bool
	context             resultContext
	file                string
	at                  diag.Span
}

type function struct {
	body *syntax.Stmt
	file string
}

func (sh *shell) fork() *shell {
	child := *sh
	child.vars, child.functions = maps.Clone(sh.vars), maps.Clone(sh.functions)
	sh.steps += len(sh.vars) / 8
	return &child
}

func (sh *shell) child(name string, args []string) *shell {
	vars := maps.Clone(sh.vars)
	delete(vars, "OPTIND")
	return &shell{
		trace: sh.trace, dir: sh.dir, vars: vars, args: slices.Concat([]string{name}, args),
		conditional: sh.conditional, at: sh.at, context: sh.context,
	}
}

func (sh *shell) record(read Read) {
	read.Conditional, read.Script, read.Use = sh.conditional, sh.at, sh.context.use()
	sh.effects.Reads = append(sh.effects.Reads, read)
}

var hugeScript = fmt.Sprintf("a script is larger than the limit of %d KiB", limit.ScriptBytes>>10)

// scriptFile follows a script. One that is started by name must ask for a shell in its first line, or for nothing.
func (sh *shell) scriptFile(path string, byName bool, stdin string) result {
	if !known(path) {
		return opaque
	}
	content, err := sh.host.ReadFile(path)
	if errors.Is(err, source.ErrTooLarge) {
		sh.effects.Excess = hugeScript
	}
	decoded := text.Decode(content)
	code := decoded.String()
	sh.effects.Scripts = append(sh.effects.Scripts, code)
	// No shell reads UTF-16.
	if err != nil || decoded.IsUTF16() || byName && !isShellScript(code) {
		sh.effects.Unfollowed = append(sh.effects.Unfollowed, code)
		sh.inferFromShebang(path, code)
		return sh.unknownProgram(path, sh.args[1:], stdin)
	}
	if first, _, _ := strings.Cut(code, "\n"); byName && strings.HasPrefix(first, "#!") {
		sh.setOptions(strings.Fields(first))
	}
	outer := sh.file
	sh.file = path
	defer func() { sh.file = outer }()
	return sh.follow(code, stdin)
}

func isShellScript(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	if !strings.HasPrefix(first, "#!") {
		return !strings.ContainsRune(text, 0)
	}
	return slices.ContainsFunc(strings.Fields(first), func(word string) bool { return slices.Contains(shells, program(word)) })
}

// script follows shell text that stands in no file.
func (sh *shell) script(text, stdin string) result {
	outer := sh.file
	sh.file = ""
	defer func() { sh.file = outer }()
	return sh.follow(text, stdin)
}

func (sh *shell) follow(text, stdin string) result {
	if len(text) > limit.ScriptBytes {
		sh.effects.Excess, sh.effects.Unfollowed = hugeScript, append(sh.effects.Unfollowed, text)
		return opaque
	}
	if sh.steps += len(text) / 64; !sh.enter() {
		return opaque
	}
	defer func() { sh.depth-- }()
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), "?")
	file, err := syntax.NewParser().Parse(strings.NewReader(text), sh.file)
	if err != nil {
		sh.effects.Unfollowed = append(sh.effects.Unfollowed, text)
		return opaque
	}
	return sh.sequence(file.Stmts, stdin)
}

// enter bounds scripts and functions that call themselves.
func (sh *shell) enter() bool {
	if sh.depth >= limit.ScriptDepth {
		sh.effects.Excess = fmt.Sprintf("scripts and functions call each other deeper than the limit of %d", limit.ScriptDepth)
		return false
	}
	if sh.steps > limit.ScriptSteps {
		return false
	}
	sh.depth++
	return true
}

func (sh *shell) callFunction(f function, args []string, stdin string) result {
	if !sh.enter() {
		return opaque
	}
	outerArgs, outerLost, outerFile := sh.args, sh.lostArgs, sh.file
	sh.args, sh.lostArgs, sh.file = slices.Concat(sh.args[:1], args), false, f.file
	outerShadowed := sh.shadowed
	sh.shadowed = map[string]string{}
	r := sh.statement(f.body, stdin)
	maps.Copy(sh.vars, sh.shadowed)
	sh.shadowed = outerShadowed
	sh.args, sh.lostArgs, sh.file = outerArgs, outerLost, outerFile
	if sh.depth--; sh.leaving == returning {
		sh.leaving = staying
	}
	return r
}

func (sh *shell) locate(node syntax.Node) {
	if sh.file == "" {
		return
	}
	position := func(p syntax.Pos) hcl.Pos {
		return hcl.Pos{Line: int(p.Line()), Column: int(p.Col()), Byte: int(p.Offset())}
	}
	sh.at = diag.Span{Filename: sh.file, Start: position(node.Pos()), End: position(node.End())}
}

// maxText bounds what a script may build by doubling a string.
const maxText = 1 << 16

func clip(text string) string {
	if len(text) > maxText {
		return partial.Unknown
	}
	return text
}
