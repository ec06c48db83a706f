package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/limit"
	"tglint/internal/partial"
)

// maxTurns is more than any command line has options.
const maxTurns = 64

// loop is a loop that is being followed.
type loop struct {
	// departed holds the shell as each undecided break or continue left it.
	departed []*shell
	result
}

// looping follows a loop, and forgets what depends on where it ended.
func (sh *shell) looping(turns func(*loop)) result {
	outer, l := sh.loop, &loop{}
	sh.loop = l
	turns(l)
	sh.loop = outer
	for _, other := range l.departed {
		sh.forgetDifferences(other)
	}
	return l.result
}

// turn follows a loop's body once, and reports whether the loop goes on.
func (sh *shell) turn(l *loop, body []*syntax.Stmt, stdin string) bool {
	r := sh.sequence(body, stdin)
	if len(l.departed) > 0 {
		if r.status = undecided; r.out != "" {
			r.out = partial.Unknown
		}
	}
	l.result = result{clip(l.out + r.out), r.status}
	for _, other := range l.departed {
		if sh.steps++; other.leaving == continuing {
			sh.forgetDifferences(other)
		}
	}
	goesOn := sh.leaving == staying || sh.leaving == continuing
	if sh.leaving.staysInScript() {
		sh.leaving = staying
	}
	return goesOn && sh.steps <= limit.ScriptSteps
}

func (sh *shell) whileClause(c *syntax.WhileClause, stdin string) result {
	return sh.looping(func(l *loop) {
		for range maxTurns {
			before := sh.fork()
			test := sh.condition(resultContext{}, c.Cond, stdin)
			if l.out = clip(l.out + test.out); c.Until {
				test.status = negate(test.status)
			}
			if test.status == undecided {
				break
			}
			if test.status == failed || sh.leaving != staying || !sh.turn(l, c.Do, stdin) {
				return
			}
			if len(l.departed) > 0 || maps.Equal(before.vars, sh.vars) && slices.Equal(before.args, sh.args) && before.optionAt == sh.optionAt {
				break
			}
		}
		sh.maybe(func(s *shell) result { return s.sequence(slices.Concat(c.Cond, c.Do), partial.Unknown) })
		l.result = opaque
	})
}

func (sh *shell) forClause(c *syntax.ForClause, stdin string) result {
	words, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		sh.forgetNames(c.Loop)
		return sh.looping(func(l *loop) {
			l.result = sh.oneOf(func(s *shell) result { return s.sequence(c.Do, stdin) })
		})
	}
	items := sh.positional()
	if words.InPos.IsValid() {
		items = nil
		for _, word := range words.Items {
			items = append(items, sh.fields(word)...)
		}
	}
	return sh.looping(func(l *loop) {
		for _, item := range items {
			if sh.vars[words.Name.Value] = item; strings.ContainsAny(item, "*?") {
				sh.vars[words.Name.Value] = partial.Unknown
			}
			if !sh.turn(l, c.Do, stdin) {
				break
			}
		}
	})
}

// leaveTurn follows break and continue. Only the innermost loop is left for certain.
func (sh *shell) leaveTurn(name string, args []string) result {
	if sh.loop == nil {
		return result{}
	}
	if sh.leaving = breaking; name == "continue" && len(args) == 0 {
		sh.leaving = continuing
	}
	if len(args) > 0 {
		sh.conditional = true
		return opaque
	}
	return result{}
}
