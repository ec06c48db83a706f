package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Use says what a command does with the result of a read.
type Use uint8

// The uses.
const (
	// Used is a read whose output or exit status may decide something.
	Used Use = iota
	// Printed is a read that cannot fail the command, and whose output only becomes part of the command's own.
	Printed
	// Dropped is a read that cannot fail the command, and whose output goes nowhere: `read >/dev/null || true`.
	Dropped
)

// resultContext says what becomes of the output and the exit status of the running statement.
// The zero value takes both to be used, which is the answer for whatever is not understood.
type resultContext struct {
	output        Use
	ignoresStatus bool
	// printsStatus is set if the status only picks a message: `read || echo "not yet"`.
	printsStatus bool
}

func (c resultContext) use() Use {
	if !c.ignoresStatus {
		return Used
	}
	if c.printsStatus && c.output == Dropped {
		return Printed
	}
	return c.output
}

// settleUses gives all reads of one path the same use, since they make one finding.
func (t *trace) settleUses() {
	uses := map[string]Use{}
	for _, read := range t.effects.Reads {
		if earlier, isSeen := uses[read.Path]; !isSeen || earlier == Dropped || read.Use == Used {
			uses[read.Path] = read.Use
		}
	}
	for i := range t.effects.Reads {
		read := &t.effects.Reads[i]
		read.Use = uses[read.Path]
		if t.watchesResults || t.effects.Excess != "" || !read.ReadsState {
			read.Use = Used
		}
	}
}

func (t *trace) noteWatcher(statement *syntax.Stmt) {
	name := commandName(statement)
	if name == "trap" || name == "exec" && len(statement.Redirs) > 0 {
		t.watchesResults = true
	}
}

func (sh *shell) statementIn(context resultContext, statement *syntax.Stmt, stdin string) result {
	outer := sh.context
	defer func() { sh.context = outer }()
	sh.context = context
	return sh.statement(statement, stdin)
}

// contextBefore returns the context of a statement that the rest of a sequence follows.
func (sh *shell) contextBefore(statement *syntax.Stmt, rest []*syntax.Stmt) resultContext {
	context := sh.context
	if len(rest) > 0 {
		context.ignoresStatus = !sh.errexit && !usesStatus(rest[0]) && !endsShell(statement)
	}
	return context
}

// within returns the context of a statement's command, after its redirections.
func (c resultContext) within(statement *syntax.Stmt) resultContext {
	switch statement.Cmd.(type) {
	case *syntax.CallExpr, *syntax.BinaryCmd, *syntax.Block, *syntax.Subshell, *syntax.IfClause:
	case *syntax.ForClause, *syntax.CaseClause:
		// A substitution in the list or the subject decides what runs.
		if hasSubstitution(statement) {
			return resultContext{}
		}
		c.ignoresStatus = false
	default:
		return resultContext{}
	}
	if statement.Background || statement.Coprocess {
		return resultContext{}
	}
	for _, redirect := range statement.Redirs {
		isStdout := redirect.N == nil || redirect.N.Value == "1"
		switch {
		case !isToLogOrNull(redirect):
			return resultContext{}
		case redirect.Op == syntax.DplOut && !isStdout && c.output == Used:
			return resultContext{} // The errors go where the output is used.
		case redirect.Op != syntax.DplOut && isStdout:
			c.output = Dropped
		}
	}
	return c
}

// ofArguments returns the context of the command substitutions in a call. Only echo is known to do nothing with them.
func (c resultContext) ofArguments(call *syntax.CallExpr) resultContext {
	if len(call.Args) > 0 && len(call.Assigns) == 0 && call.Args[0].Lit() == "echo" {
		c.ignoresStatus = true
		return c
	}
	return resultContext{}
}

// filters write to their output alone.
var filters = strings.Fields("cat cut grep head jq tail tr wc")

// pipedInto returns the context of the left side of a pipe.
func (c resultContext) pipedInto(right *syntax.Stmt) resultContext {
	if !slices.Contains(filters, commandName(right)) {
		return resultContext{}
	}
	return c.within(right)
}

// leftOf returns the context of the left side of && or ||.
func (c resultContext) leftOf(list *syntax.BinaryCmd) resultContext {
	c.ignoresStatus = c.isInert(list.Y) && (list.Op == syntax.OrStmt || c.ignoresStatus)
	return c.withBranches(list.Y)
}

// conditionOf returns the context of the condition of an if.
func (c resultContext) conditionOf(clause *syntax.IfClause) resultContext {
	var branches []*syntax.Stmt
	for branch := clause; branch != nil; branch = branch.Else {
		branches = append(branches, branch.Then...)
		if branch != clause {
			branches = append(branches, branch.Cond...)
		}
	}
	c.ignoresStatus = !slices.ContainsFunc(branches, func(s *syntax.Stmt) bool { return !c.isInert(s) })
	return c.withBranches(branches...)
}

// withBranches allows for what the branches print, which tells how the read has ended.
func (c resultContext) withBranches(branches ...*syntax.Stmt) resultContext {
	if slices.ContainsFunc(branches, func(s *syntax.Stmt) bool { return commandName(s) == "echo" }) {
		c.printsStatus = true
	}
	return c
}

// isInert reports whether a statement succeeds, and does nothing but print a message that nothing uses.
func (c resultContext) isInert(statement *syntax.Stmt) bool {
	name := commandName(statement)
	isMessage := name == "echo" && c.output != Used
	if name != "true" && name != ":" && !isMessage || statement.Negated {
		return false
	}
	return !hasSubstitution(statement) && !slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return !isToLogOrNull(r) })
}

func hasSubstitution(statement *syntax.Stmt) bool {
	return contains(statement, func(node syntax.Node) bool {
		_, isCommand := node.(*syntax.CmdSubst)
		_, isProcess := node.(*syntax.ProcSubst)
		return isCommand || isProcess
	})
}

func isToLogOrNull(redirect *syntax.Redirect) bool {
	switch target := redirect.Word.Lit(); redirect.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
		return target == "/dev/null"
	case syntax.DplOut:
		return target == "1" || target == "2"
	}
	return false
}

// commandName returns the program of a simple command if it is written out, or "".
func commandName(statement *syntax.Stmt) string {
	if call, isCall := statement.Cmd.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

// usesStatus reports whether a statement may look at the status of the one before it, as $? and a bare exit do.
func usesStatus(statement *syntax.Stmt) bool {
	return contains(statement, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.ParamExp:
			return n.Param != nil && (n.Param.Value == "?" || n.Param.Value == "PIPESTATUS")
		case *syntax.CallExpr:
			return len(n.Args) == 1 && (n.Args[0].Lit() == "exit" || n.Args[0].Lit() == "return")
		}
		return false
	})
}

// endsShell reports whether the status of a statement may become that of the shell, whatever follows it.
func endsShell(statement *syntax.Stmt) bool {
	return contains(statement, func(node syntax.Node) bool {
		inner, isStatement := node.(*syntax.Stmt)
		return isStatement && commandName(inner) == "exec"
	})
}

func contains(statement *syntax.Stmt, matches func(syntax.Node) bool) (isFound bool) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		isFound = isFound || matches(node)
		return !isFound
	})
	return isFound
}
