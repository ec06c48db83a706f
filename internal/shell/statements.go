package shell

import (
	"maps"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/limit"
	"tglint/internal/partial"
)

func (sh *shell) sequence(statements []*syntax.Stmt, stdin string) result {
	var all result
	mayHaveStopped := false
	for i, statement := range statements {
		r := sh.statementIn(sh.contextBefore(statement, statements[i+1:]), statement, stdin)
		all = result{clip(all.out + r.out), r.status}
		if sh.errexit && !sh.tested && !isTest(statement) {
			mayHaveStopped = mayHaveStopped || r.status == undecided
			if r.status == failed && sh.leaving == staying {
				// What follows runs once the producer is applied, so its reads count too.
				sh.maybe(func(rest *shell) result { return rest.sequence(statements[i+1:], "") })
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
	outer := sh.context
	defer func() { sh.context = outer }()
	sh.context = resultContext{}
	sh.noteWatcher(statement)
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
	sh.context = outer.within(statement)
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
		if c.Variant.Value == "local" {
			sh.declareLocal(c.Args)
		}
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
		return sh.whileClause(c, stdin)
	case *syntax.ArithmCmd:
		return result{status: numberStatus(sh.arithmetic(c.X))}
	case *syntax.LetClause:
		sh.forgetNames(c)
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
	context := sh.context
	sh.context = context.ofArguments(c)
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
	sh.context = context
	return sh.run(argv, stdin)
}

func (sh *shell) declareLocal(assignments []*syntax.Assign) {
	for _, a := range assignments {
		if a.Name == nil || sh.shadowed == nil {
			continue
		}
		name := a.Name.Value
		if _, isLocal := sh.shadowed[name]; isLocal {
			continue
		}
		outer, isSet := sh.vars[name]
		if !isSet && name != "OPTIND" {
			outer = partial.Unknown
		}
		// A subshell shares the map.
		sh.shadowed = maps.Clone(sh.shadowed)
		if sh.shadowed[name] = outer; a.Naked {
			sh.vars[name] = ""
		}
	}
}

func (sh *shell) assign(assignments []*syntax.Assign) status {
	last := succeeded
	for _, a := range assignments {
		switch {
		case a.Name == nil || a.Naked:
		case a.Array != nil:
			sh.assignArray(a)
		case a.Index != nil:
			sh.vars[a.Name.Value] = partial.Unknown
		case a.Append:
			sh.vars[a.Name.Value] = clip(sh.variable(a.Name.Value) + sh.text(a.Value))
		default:
			e := sh.expand(a.Value)
			sh.vars[a.Name.Value], last = e.whole, e.status
		}
	}
	return last
}

func (sh *shell) list(c *syntax.BinaryCmd, stdin string) result {
	if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
		left := sh.fork().statementIn(sh.context.pipedInto(c.Y), c.X, stdin)
		right := sh.fork().statement(c.Y, left.out)
		if sh.pipefail && right.status != failed && left.status != succeeded {
			right.status = left.status
		}
		return right
	}
	left := sh.condition(sh.context.leftOf(c), []*syntax.Stmt{c.X}, stdin)
	second := func(s *shell) result { return s.statement(c.Y, stdin) }
	switch {
	case sh.leaving != staying:
		return left
	case left.status == undecided && c.Op == syntax.AndStmt:
		if _, isTest := testOperators(c.X); isTest {
			return result{sh.oneOf(second).out, undecided}
		}
		// `setup && read` is written in the belief that the setup works, but `attempt && exit` is not.
		right := sh.statement(c.Y, stdin)
		if way := sh.leaving; way != staying {
			sh.leaving, right.out = staying, partial.Unknown
			sh.maybe(func(s *shell) result { s.leaving = way; return result{} })
		}
		return result{clip(left.out + right.out), undecided}
	case left.status == undecided:
		if right := sh.maybe(second); right.status == succeeded {
			return result{out: partial.Unknown}
		}
		return opaque
	case (left.status == succeeded) != (c.Op == syntax.AndStmt):
		if !testsFile(c.X) {
			sh.ifStateDecided(left, second)
		}
		return left
	}
	right := second(sh)
	return result{clip(left.out + right.out), right.status}
}
