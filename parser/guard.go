package parser

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/limit"
	"tglint/internal/text"
)

type lexer func(src []byte, filename string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

func checkFile(filename string, src []byte) *Error {
	if text.Decode(src).IsUTF16() {
		return &Error{Range: startOf(filename), Summary: "the file is encoded as UTF-16", Detail: "Save it as UTF-8."}
	}
	if len(src) > limit.ConfigBytes {
		return overLimit(startOf(filename), "the file is larger than the limit of %d MiB", limit.ConfigBytes>>20)
	}
	return nil
}

func overLimit(at hcl.Range, format string, bound int) *Error {
	return &Error{Range: at, Summary: fmt.Sprintf(format, bound), Limit: true}
}

// surelyWithinLimits spares ordinary files a second pass of the lexer.
func surelyWithinLimits(src []byte) bool {
	var counts [256]int
	for _, c := range src {
		counts[c]++
	}
	anyOf := func(characters string) (n int) {
		for _, c := range []byte(characters) {
			n += counts[c]
		}
		return n
	}
	opens, breaks := anyOf("[({"), anyOf("\n$%")
	return opens < limit.Nesting/2 && anyOf("*+-/!?&|<>=.")+breaks+opens < limit.OperatorChain && opens+2*breaks < limit.TemplatePieces &&
		bytes.Count(src, []byte("/*")) < 20 && (anyOf("0123456789") <= limit.NumberDigits/2 || !hasLongNumber(src))
}

func hasLongNumber(src []byte) bool {
	digits := 0
	for _, c := range src {
		if digits++; c < '0' || c > '9' {
			digits = 0
		} else if digits > limit.NumberDigits/2 {
			return true
		}
	}
	return false
}

// level counts what the parser would recurse on inside one bracket or string.
type level struct {
	closer                        hclsyntax.TokenType
	operators, pieces, directives int
	linesEnd                      bool
}

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace:          hclsyntax.TokenCBrace,
	hclsyntax.TokenOBrack:          hclsyntax.TokenCBrack,
	hclsyntax.TokenOParen:          hclsyntax.TokenCParen,
	hclsyntax.TokenOQuote:          hclsyntax.TokenCQuote,
	hclsyntax.TokenOHeredoc:        hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

var operators = []hclsyntax.TokenType{
	hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
	hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenDot,
	hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
	hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq, hclsyntax.TokenOBrack,
}

func checkTokens(filename string, src []byte, lex lexer) *Error {
	if surelyWithinLimits(src) {
		return nil
	}
	// The lexer rescans to the end for each unclosed comment, unless one closes there.
	tokens, _ := lex(slices.Concat(src, []byte("\n*/")), filename, hcl.InitialPos)
	c := counter{levels: []level{{closer: hclsyntax.TokenEOF}}}
	for i, token := range tokens {
		if token.Type == hclsyntax.TokenComment && token.Range.End.Byte > len(src)+1 {
			at := token.Range
			at.End = hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + 2, Byte: at.Start.Byte + 2}
			return &Error{Range: at, Summary: "Unclosed comment", Detail: "There is no */ after this /*."}
		}
		if token.Range.Start.Byte >= len(src) {
			break
		}
		if err := c.count(token, tokens[i+1:]); err != nil {
			return err
		}
	}
	return nil
}

// counter keeps totals over all open levels, since the parser's stack holds them all.
type counter struct {
	levels                []level
	operators, directives int
}

func (c *counter) count(token hclsyntax.Token, rest hclsyntax.Tokens) *Error {
	top := &c.levels[len(c.levels)-1]
	switch token.Type {
	case top.closer:
		c.operators -= top.operators
		c.directives -= top.directives
		c.levels = c.levels[:max(1, len(c.levels)-1)]
		return nil
	case hclsyntax.TokenComma, hclsyntax.TokenNewline:
		// A line break ends an expression within braces, unless they hold a for expression.
		if token.Type == hclsyntax.TokenComma || top.linesEnd {
			c.operators -= top.operators
			top.operators = 0
		}
	case hclsyntax.TokenEqual:
		c.operators -= top.operators
		top.operators = 0
	case hclsyntax.TokenIdent:
		top.linesEnd = top.linesEnd && string(token.Bytes) != "for"
	case hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit, hclsyntax.TokenTemplateInterp:
		top.pieces++
	case hclsyntax.TokenTemplateControl:
		top.pieces++
		change := max(directiveNesting(rest), -top.directives)
		top.directives += change
		c.directives += change
	case hclsyntax.TokenNumberLit:
		if len(token.Bytes) > limit.NumberDigits {
			return overLimit(token.Range, "a number is longer than the limit of %d digits", limit.NumberDigits)
		}
	}
	if slices.Contains(operators, token.Type) {
		top.operators++
		c.operators++
	}
	switch {
	case top.pieces > limit.TemplatePieces:
		return overLimit(token.Range, "a string or heredoc has more lines and pieces than the limit of %d", limit.TemplatePieces)
	case c.operators > limit.OperatorChain:
		return overLimit(token.Range, "an expression chains more operators than the limit of %d", limit.OperatorChain)
	}
	if closer, opens := closers[token.Type]; opens {
		c.levels = append(c.levels, level{closer: closer, linesEnd: token.Type == hclsyntax.TokenOBrace})
	}
	if len(c.levels)-1+c.directives > limit.Nesting {
		return tooDeep(token.Range)
	}
	return nil
}

func tooDeep(at hcl.Range) *Error {
	return overLimit(at, "nesting is deeper than the limit of %d levels", limit.Nesting)
}

func directiveNesting(after hclsyntax.Tokens) int {
	for _, token := range after {
		if token.Type == hclsyntax.TokenComment || token.Type == hclsyntax.TokenNewline {
			continue
		}
		switch string(token.Bytes) {
		case "if", "for":
			return 1
		case "endif", "endfor":
			return -1
		}
		break
	}
	return 0
}
