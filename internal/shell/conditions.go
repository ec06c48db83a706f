package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/partial"
	"tglint/internal/source"
)

var fileTests = []string{"-e", "-f", "-d", "-r", "-s"}

// test follows `test` and `[`.
func (sh *shell) test(args []string) status {
	if i := slices.Index(args, "-o"); i > 0 && len(args) > 3 {
		return either(sh.test(args[:i]), sh.test(args[i+1:]))
	}
	if i := slices.Index(args, "-a"); i > 0 && len(args) > 3 {
		return both(sh.test(args[:i]), sh.test(args[i+1:]))
	}
	switch {
	case len(args) > 1 && args[0] == "!":
		return negate(sh.test(args[1:]))
	case len(args) == 0:
		return failed
	case len(args) == 1:
		return isFilled(args[0])
	case len(args) == 2 && args[0] == "-n":
		return isFilled(args[1])
	case len(args) == 2 && args[0] == "-z":
		return negate(isFilled(args[1]))
	case len(args) == 2 && slices.Contains(fileTests, args[0]):
		return sh.testFile(args[0], sh.path(args[1]))
	case len(args) != 3 || !known(args[0]+args[2]):
		return undecided
	case args[1] == "=" || args[1] == "==" || args[1] == "!=":
		return statusOf((args[0] == args[2]) == (args[1] != "!="))
	}
	x, xErr := strconv.Atoi(args[0])
	y, yErr := strconv.Atoi(args[2])
	n, ok := calculate(x, args[1], y)
	return numberStatus(n, ok && xErr == nil && yErr == nil && len(args[1]) == 3)
}

func isFilled(text string) status {
	if text != "" && strings.ReplaceAll(text, partial.Unknown, "") == "" {
		return undecided
	}
	return statusOf(text != "")
}

// testFile decides only for what every checkout has. A file that is absent may yet be made.
func (sh *shell) testFile(test, path string) status {
	isMade := strings.Contains(path, ".terraform") || strings.Contains(path, ".terragrunt-")
	isInTree := sh.host.RepoRoot == "" || source.Within(path, sh.host.RepoRoot)
	if !known(path) || isMade || !isInTree || sh.mayHaveRemoved(path) {
		return undecided
	}
	_, err := sh.host.ReadFile(path)
	switch {
	case !sh.host.Exists(path) || sh.host.IsIgnored(path):
		return undecided
	case err == nil && test == "-s":
		return isFilled(sh.committedText(path))
	case err == nil:
		return statusOf(test != "-d")
	case test == "-d" || test == "-e":
		return succeeded
	}
	return undecided
}

func (sh *shell) mayHaveRemoved(path string) bool {
	return slices.ContainsFunc(sh.removed, func(removed string) bool {
		return !known(removed) || strings.ContainsAny(removed, "*?") || source.Within(path, removed)
	})
}

func negate(s status) status {
	if s == undecided {
		return s
	}
	return statusOf(s == failed)
}

func either(a, b status) status {
	if a == succeeded || b == failed {
		return a
	}
	if a == failed || b == succeeded {
		return b
	}
	return undecided
}

func both(a, b status) status { return negate(either(negate(a), negate(b))) }

// testExpression follows [[ ]].
func (sh *shell) testExpression(expr syntax.TestExpr) status {
	whole := failed
	for _, terms := range sh.alternatives(expr) {
		all := succeeded
		for _, term := range terms {
			all = both(all, term)
		}
		whole = either(whole, all)
	}
	return whole
}

// alternatives returns the terms between each two ||. The parser's tree lacks the shell's precedence of ! and &&.
func (sh *shell) alternatives(expr syntax.TestExpr) [][]status {
	if e, ok := expr.(*syntax.UnaryTest); ok && e.Op == syntax.TsNot {
		terms := sh.alternatives(e.X)
		terms[0][0] = negate(terms[0][0])
		return terms
	}
	e, ok := expr.(*syntax.BinaryTest)
	if !ok || e.Op != syntax.AndTest && e.Op != syntax.OrTest {
		return [][]status{{sh.testTerm(expr)}}
	}
	left, right := sh.alternatives(e.X), sh.alternatives(e.Y)
	if sh.steps += len(right) + len(right[0]); e.Op == syntax.AndTest {
		left[len(left)-1], right = append(left[len(left)-1], right[0]...), right[1:]
	}
	return append(left, right...)
}

func (sh *shell) testTerm(expr syntax.TestExpr) status {
	switch e := expr.(type) {
	case *syntax.Word:
		return isFilled(sh.text(e))
	case *syntax.ParenTest:
		return sh.testExpression(e.X)
	case *syntax.UnaryTest:
		if word, ok := e.X.(*syntax.Word); ok {
			return sh.test([]string{e.Op.String(), sh.text(word)})
		}
	case *syntax.BinaryTest:
		return sh.binaryTest(e)
	}
	return undecided
}

func (sh *shell) binaryTest(e *syntax.BinaryTest) status {
	left, leftIsWord := e.X.(*syntax.Word)
	right, rightIsWord := e.Y.(*syntax.Word)
	switch {
	case !leftIsWord || !rightIsWord:
		return undecided
	case e.Op == syntax.TsMatch || e.Op == syntax.TsMatchShort:
		return sh.match(sh.text(left), right)
	case e.Op == syntax.TsNoMatch:
		return negate(sh.match(sh.text(left), right))
	case e.Op == syntax.TsReMatch:
		return matchExpression(sh.text(left), right.Lit())
	}
	return sh.test([]string{sh.text(left), e.Op.String(), sh.text(right)})
}

func matchExpression(subject, written string) status {
	if written == "" || !known(subject) || len(written) > maxArgument || len(subject) > maxArgument {
		return undecided
	}
	expression, err := regexp.CompilePOSIX(written)
	if err != nil {
		return undecided
	}
	return statusOf(expression.MatchString(subject))
}

// testOperators returns the plain words of a statement that is one test, and whether it is one.
func testOperators(statement *syntax.Stmt) (words []string, isTest bool) {
	switch c := statement.Cmd.(type) {
	case *syntax.ArithmCmd:
		return nil, true
	case *syntax.TestClause:
		for e, ok := c.X.(*syntax.UnaryTest); ok; e, ok = e.X.(*syntax.UnaryTest) {
			words = append(words, e.Op.String())
		}
		return words, true
	case *syntax.CallExpr:
		for _, word := range c.Args {
			words = append(words, word.Lit())
		}
		return words, len(words) > 0 && (words[0] == "[" || words[0] == "test")
	}
	return nil, false
}

// testsFile reports whether a condition only asks for a file, so that no unit's state has a say in it.
func testsFile(condition ...*syntax.Stmt) bool {
	if len(condition) != 1 {
		return false
	}
	words, isTest := testOperators(condition[0])
	return isTest && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(fileTests, word) })
}
