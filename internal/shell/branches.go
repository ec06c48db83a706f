package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/partial"
)

// ifStateDecided follows a branch that is passed over only because nothing is applied yet.
func (sh *shell) ifStateDecided(test result, branch func(*shell) result) {
	if len(sh.effects.Reads) > 0 && test.status == failed {
		other := sh.fork()
		other.conditional, other.loop = true, &loop{}
		branch(other)
	}
}

func (sh *shell) condition(context resultContext, statements []*syntax.Stmt, stdin string) result {
	outerTested, outerContext := sh.tested, sh.context
	sh.tested, sh.context = true, context
	defer func() { sh.tested, sh.context = outerTested, outerContext }()
	return sh.sequence(statements, stdin)
}

// maybe follows a branch that may not run. Whatever it changes becomes unknown.
func (sh *shell) maybe(branch func(*shell) result) result {
	other := sh.fork()
	other.conditional = true
	r := branch(other)
	if other.leaving.staysInScript() && sh.loop != nil {
		sh.loop.departed, sh.conditional = append(sh.loop.departed, other), true
		return result{r.out, undecided}
	}
	if other.leaving != staying {
		// A guard that may end the script makes all that follows conditional.
		sh.conditional = true
		return result{r.out, undecided}
	}
	sh.forgetDifferences(other)
	return r
}

// forgetDifferences makes unknown what another way through the script has left otherwise.
func (sh *shell) forgetDifferences(other *shell) {
	for name, value := range other.vars {
		if old, set := sh.vars[name]; !set || old != value {
			sh.vars[name] = partial.Unknown
		}
	}
	if other.dir != sh.dir {
		sh.dir = partial.Unknown
	}
	sh.lostArgs = sh.lostArgs || other.lostArgs || !slices.Equal(other.args, sh.args)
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
	test := sh.condition(sh.context.conditionOf(c), c.Cond, stdin)
	var r result
	switch test.status {
	case succeeded:
		r = then(sh)
	case failed:
		if !testsFile(c.Cond...) {
			sh.ifStateDecided(test, then)
		}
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
