package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/partial"
)

// arithmetic works out the counting and comparing that loops do.
func (sh *shell) arithmetic(expr syntax.ArithmExpr) (int, bool) {
	switch e := expr.(type) {
	case *syntax.Word:
		text := sh.text(e)
		if syntax.ValidName(text) {
			text = sh.variable(text)
		}
		n, err := strconv.Atoi(text)
		return n, err == nil
	case *syntax.ParenArithm:
		return sh.arithmetic(e.X)
	case *syntax.UnaryArithm:
		n, ok := sh.arithmetic(e.X)
		switch e.Op {
		case syntax.Not:
			return number(n == 0), ok
		case syntax.Minus:
			return -n, ok
		case syntax.Inc, syntax.Dec:
			next := n + 2*number(e.Op == syntax.Inc) - 1
			if sh.setNumber(e.X, next, ok); e.Post {
				return n, ok
			}
			return next, ok
		}
	case *syntax.BinaryArithm:
		x, xIsKnown := sh.arithmetic(e.X)
		y, yIsKnown := sh.arithmetic(e.Y)
		n, ok := calculate(x, e.Op.String(), y)
		switch ok = ok && yIsKnown && (xIsKnown || e.Op == syntax.Assgn); e.Op {
		case syntax.Assgn, syntax.AddAssgn, syntax.SubAssgn, syntax.MulAssgn, syntax.QuoAssgn, syntax.RemAssgn:
			sh.setNumber(e.X, n, ok)
		}
		return n, ok
	}
	return 0, false
}

// calculate takes the operators of both (( )) and test.
func calculate(x int, operator string, y int) (int, bool) {
	switch operator {
	case "=":
		return y, true
	case "+", "+=":
		return x + y, true
	case "-", "-=":
		return x - y, true
	case "*", "*=":
		return x * y, true
	case "==", "-eq":
		return number(x == y), true
	case "!=", "-ne":
		return number(x != y), true
	case "<", "-lt":
		return number(x < y), true
	case "<=", "-le":
		return number(x <= y), true
	case ">", "-gt":
		return number(x > y), true
	case ">=", "-ge":
		return number(x >= y), true
	case "&&":
		return number(x != 0 && y != 0), true
	case "||":
		return number(x != 0 || y != 0), true
	}
	return 0, false
}

func number(isTrue bool) int {
	if isTrue {
		return 1
	}
	return 0
}

func numberText(n int, isKnown bool) string {
	if !isKnown {
		return partial.Unknown
	}
	return strconv.Itoa(n)
}

func numberStatus(n int, isKnown bool) status {
	if !isKnown {
		return undecided
	}
	return statusOf(n != 0)
}

func (sh *shell) setNumber(target syntax.ArithmExpr, n int, isKnown bool) {
	if word, ok := target.(*syntax.Word); ok {
		sh.vars[word.Lit()] = numberText(n, isKnown)
	}
}

// forgetNames makes unknown each variable that arithmetic which is not followed may set.
func (sh *shell) forgetNames(node syntax.Node) {
	syntax.Walk(node, func(n syntax.Node) bool {
		if word, ok := n.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
			sh.vars[word.Lit()] = partial.Unknown
		}
		return true
	})
}
