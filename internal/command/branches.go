package command

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/limit"
	"tglint/internal/partial"
)

// ifStateDecided follows a branch that is passed over only because nothing is applied yet.
func (sh *shell) ifStateDecided(test result, branch func(*shell) result) {
	if len(sh.effects.Reads) > 0 && test.status == failed {
		other := sh.fork()
		other.conditional = true
		branch(other)
	}
}

func (sh *shell) condition(statements []*syntax.Stmt, stdin string) result {
	outer := sh.tested
	sh.tested = true
	defer func() { sh.tested = outer }()
	return sh.sequence(statements, stdin)
}

// maybe follows a branch that may not run. Whatever it changes becomes unknown.
func (sh *shell) maybe(branch func(*shell) result) result {
	other := sh.fork()
	other.conditional = true
	r := branch(other)
	if other.leaving != staying {
		// A guard that may end the script makes all that follows conditional.
		sh.conditional = true
		return result{r.out, undecided}
	}
	for name, value := range other.vars {
		if old, set := sh.vars[name]; !set || old != value {
			sh.vars[name] = partial.Unknown
		}
	}
	if other.dir != sh.dir {
		sh.dir = partial.Unknown
	}
	sh.lostArgs = sh.lostArgs || other.lostArgs || len(other.args) != len(sh.args)
	return r
}

// oneOf follows branches of which an unknown one runs.
func (sh *shell) oneOf(branches ...func(*shell) result) result {
	var all result
	for _, branch := range branches {
		r := sh.maybe(branch)
		if r.out != "" || r.status == failed {
			all.out = partial.Unknown
		}
		if r.status != succeeded {
			all.status = undecided
		}
	}
	return all
}

func (sh *shell) ifClause(c *syntax.IfClause, stdin string) result {
	if c == nil {
		return result{}
	}
	then := func(s *shell) result { return s.sequence(c.Then, stdin) }
	otherwise := func(s *shell) result { return s.ifClause(c.Else, stdin) }
	test := sh.condition(c.Cond, stdin)
	var r result
	switch test.status {
	case succeeded:
		r = then(sh)
	case failed:
		sh.ifStateDecided(test, then)
		r = otherwise(sh)
	case undecided:
		r = sh.oneOf(then, otherwise)
	}
	return result{clip(test.out + r.out), r.status}
}

func (sh *shell) caseClause(c *syntax.CaseClause, stdin string) result {
	subject := sh.text(c.Word)
	var open []func(*shell) result
	for _, item := range c.Items {
		body := func(s *shell) result { return s.sequence(item.Stmts, stdin) }
		for _, word := range item.Patterns {
			matched := sh.match(subject, word)
			if matched == undecided {
				open = append(open, body)
				break
			}
			if matched == succeeded {
				if len(open) == 0 {
					return body(sh)
				}
				return sh.oneOf(append(open, body)...)
			}
		}
	}
	return sh.oneOf(open...)
}

func (sh *shell) forClause(c *syntax.ForClause, stdin string) result {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		return sh.oneOf(func(s *shell) result { return s.sequence(c.Do, stdin) })
	}
	items := sh.args[1:]
	if loop.InPos.IsValid() {
		items = nil
		for _, word := range loop.Items {
			items = append(items, sh.fields(word)...)
		}
	}
	var all result
	for _, item := range items {
		if sh.vars[loop.Name.Value] = item; strings.ContainsAny(item, "*?") {
			sh.vars[loop.Name.Value] = partial.Unknown
		}
		r := sh.sequence(c.Do, stdin)
		if all = (result{clip(all.out + r.out), r.status}); sh.leaving != staying || sh.steps > limit.ScriptSteps {
			break
		}
	}
	return all
}

func (sh *shell) testExpression(expr syntax.TestExpr) status {
	switch e := expr.(type) {
	case *syntax.UnaryTest:
		if word, ok := e.X.(*syntax.Word); ok {
			return test([]string{e.Op.String(), sh.text(word)})
		}
	case *syntax.BinaryTest:
		left, leftIsWord := e.X.(*syntax.Word)
		right, rightIsWord := e.Y.(*syntax.Word)
		switch {
		case !leftIsWord || !rightIsWord:
		case e.Op == syntax.TsMatch || e.Op == syntax.TsMatchShort:
			return sh.match(sh.text(left), right)
		case e.Op == syntax.TsNoMatch:
			return negate(sh.match(sh.text(left), right))
		default:
			return test([]string{sh.text(left), e.Op.String(), sh.text(right)})
		}
	}
	return undecided
}
