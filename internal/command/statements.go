package command

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/limit"
	"tglint/internal/partial"
)

func (sh *shell) sequence(statements []*syntax.Stmt, stdin string) result {
	var all result
	mayHaveStopped := false
	for _, statement := range statements {
		r := sh.statement(statement, stdin)
		all = result{clip(all.out + r.out), r.status}
		if sh.errexit && !sh.tested && !isTest(statement) {
			mayHaveStopped = mayHaveStopped || r.status == undecided
			if r.status == failed && sh.leaving == staying {
				// What follows runs once the producer is applied, so its reads count too.
				sh.maybe(func(rest *shell) result { return rest.sequence(statements[slices.Index(statements, statement)+1:], "") })
				sh.leaving = exiting
			}
		}
		if sh.leaving != staying {
			break
		}
	}
	if mayHaveStopped && all.status == succeeded {
		all.status = undecided
	}
	return all
}

// isTest reports whether `set -e` lets the statement fail.
func isTest(statement *syntax.Stmt) bool {
	list, ok := statement.Cmd.(*syntax.BinaryCmd)
	return statement.Negated || ok && list.Op == syntax.AndStmt
}

func (sh *shell) statement(statement *syntax.Stmt, stdin string) result {
	if sh.steps++; sh.steps > limit.ScriptSteps {
		return opaque
	}
	silenced := false
	var targets []string
	for _, redirect := range statement.Redirs {
		toStdout := redirect.N == nil || redirect.N.Value == "1"
		switch word := sh.text(redirect.Word); redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
			if sh.wrote(word); toStdout {
				targets = append(targets, word)
			}
			silenced = silenced || toStdout
		case syntax.DplOut:
			silenced = silenced || toStdout
		case syntax.RdrIn:
			stdin = sh.readFiles([]string{word}, "").out
		case syntax.WordHdoc:
			stdin = word + "\n"
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = sh.text(redirect.Hdoc)
		}
	}
	r := sh.compound(statement.Cmd, stdin)
	for _, word := range targets {
		sh.changed(Written, word, r.out)
	}
	if silenced {
		r.out = ""
	}
	if statement.Negated {
		r.status = negate(r.status)
	}
	return r
}

func (sh *shell) compound(cmd syntax.Command, stdin string) result {
	switch c := cmd.(type) {
	case *syntax.CallExpr:
		return sh.call(c, stdin)
	case *syntax.DeclClause:
		sh.assign(c.Args)
		return result{}
	case *syntax.BinaryCmd:
		return sh.list(c, stdin)
	case *syntax.Block:
		return sh.sequence(c.Stmts, stdin)
	case *syntax.Subshell:
		return sh.fork().sequence(c.Stmts, stdin)
	case *syntax.IfClause:
		return sh.ifClause(c, stdin)
	case *syntax.CaseClause:
		return sh.caseClause(c, stdin)
	case *syntax.ForClause:
		return sh.forClause(c, stdin)
	case *syntax.WhileClause:
		sh.maybe(func(s *shell) result { return s.sequence(slices.Concat(c.Cond, c.Do), partial.Unknown) })
	case *syntax.TestClause:
		return result{status: sh.testExpression(c.X)}
	case *syntax.FuncDecl:
		if sh.functions == nil {
			sh.functions = map[string]function{}
		}
		if c.Name != nil {
			sh.functions[c.Name.Value] = function{c.Body, sh.file}
		}
		return result{}
	}
	return opaque
}

func (sh *shell) call(c *syntax.CallExpr, stdin string) result {
	if len(c.Args) == 0 {
		return result{status: sh.assign(c.Assigns)}
	}
	var argv []string
	for _, word := range c.Args {
		argv = append(argv, sh.fields(word)...)
	}
	if len(c.Assigns) > 0 {
		sh = sh.fork()
		sh.assign(c.Assigns)
	}
	sh.locate(c)
	return sh.run(argv, stdin)
}

func (sh *shell) assign(assignments []*syntax.Assign) status {
	last := succeeded
	for _, a := range assignments {
		switch {
		case a.Name == nil || a.Naked:
		case a.Array != nil || a.Index != nil || a.Append:
			sh.vars[a.Name.Value] = partial.Unknown
		default:
			e := sh.expand(a.Value)
			sh.vars[a.Name.Value], last = e.whole, e.status
		}
	}
	return last
}

func (sh *shell) list(c *syntax.BinaryCmd, stdin string) result {
	if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
		left := sh.fork().statement(c.X, stdin)
		right := sh.fork().statement(c.Y, left.out)
		if sh.pipefail && right.status != failed && left.status != succeeded {
			right.status = left.status
		}
		return right
	}
	left := sh.condition([]*syntax.Stmt{c.X}, stdin)
	second := func(s *shell) result { return s.statement(c.Y, stdin) }
	switch {
	case sh.leaving != staying:
		return left
	case left.status == undecided && c.Op == syntax.AndStmt:
		// `setup && read` is written in the belief that the setup works.
		right := sh.statement(c.Y, stdin)
		return result{clip(left.out + right.out), undecided}
	case left.status == undecided:
		if right := sh.maybe(second); right.status == succeeded {
			return result{out: partial.Unknown}
		}
		return opaque
	case (left.status == succeeded) != (c.Op == syntax.AndStmt):
		sh.ifStateDecided(left, second)
		return left
	}
	right := second(sh)
	return result{clip(left.out + right.out), right.status}
}
