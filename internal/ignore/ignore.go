// Package ignore reads tglint-ignore comments.
package ignore

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/limit"
)

const (
	// Marker starts a comment for one line.
	Marker = "tglint-ignore:"
	// FileMarker starts one for the whole file.
	FileMarker = "tglint-ignore-file:"
)

// Comment is one ignore comment.
type Comment struct {
	Span  diag.Span
	Rules []string
	// Line is the line that it covers, or 0 for the whole file. If a heredoc starts there, it is covered up to LastLine.
	Line, LastLine int
}

// Idle is a name in a comment that hides nothing.
type Idle struct {
	Span diag.Span
	// Unit is the directory of a unit that reads the file. Rule is "" if the comment names none.
	Unit, Rule string
	// Mistake is set if there is no such rule.
	Mistake error
}

// Covers reports whether the comment hides a finding in its file.
func (c Comment) Covers(f *diag.Finding) bool {
	return slices.Contains(c.Rules, f.Rule) && (c.Line == 0 || c.Line <= f.At.Span.Start.Line && f.At.Span.Start.Line <= c.LastLine)
}

// Scan finds the comments in a config or a module's file. Text in strings and heredocs does not count.
func Scan(path string, content []byte) []Comment {
	if !slices.Contains([]string{".hcl", ".tf", ".tofu"}, filepath.Ext(path)) || len(content) > limit.ConfigBytes ||
		!bytes.Contains(content, []byte("tglint-ignore")) {
		return nil
	}
	tokens := lex(path, content)
	var comments []Comment
	waiting := 0 // Comments on lines of their own, which cover the next line of code.
	codeLine := 0
	for _, token := range tokens {
		switch comment, ok := parse(token); {
		case ok && comment.Line != 0 && token.Range.Start.Line != codeLine:
			comments = append(comments, comment)
			waiting++
		case ok:
			comments = slices.Insert(comments, len(comments)-waiting, comment)
		case token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline:
			codeLine = token.Range.Start.Line
			for ; waiting > 0; waiting-- {
				comments[len(comments)-waiting].Line = codeLine
			}
		}
	}
	ends := heredocs(tokens)
	for i := range comments {
		comments[i].LastLine = max(comments[i].Line, ends[comments[i].Line])
	}
	return comments
}

func lex(path string, content []byte) hclsyntax.Tokens {
	// The closing mark keeps the lexer linear on unclosed comments.
	tokens, _ := hclsyntax.LexConfig(slices.Concat(content, []byte("\n*/")), path, hcl.InitialPos)
	return tokens
}

// heredocs maps the first line of each outermost heredoc to its last.
func heredocs(tokens hclsyntax.Tokens) map[int]int {
	ends := map[int]int{}
	depth, start := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOHeredoc:
			if depth++; depth == 1 {
				start = token.Range.Start.Line
			}
		case hclsyntax.TokenCHeredoc:
			depth--
			ends[start] = token.Range.Start.Line
		}
	}
	return ends
}

// LineFor returns the line above which a comment for a line must go.
func LineFor(content []byte, line int) int {
	for first, last := range heredocs(lex("", content)) {
		if first < line && line <= last {
			return first
		}
	}
	return line
}

func parse(token hclsyntax.Token) (Comment, bool) {
	if token.Type != hclsyntax.TokenComment {
		return Comment{}, false
	}
	written := strings.TrimRight(string(token.Bytes), "\r\n")
	text := strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(written, "*/"), "#/*"))
	c := Comment{Span: token.Range}
	names, ok := strings.CutPrefix(text, FileMarker)
	if !ok {
		names, ok = strings.CutPrefix(text, Marker)
		c.Line = token.Range.Start.Line
	}
	names, _, _ = strings.Cut(names, "--")
	c.Rules = strings.FieldsFunc(names, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	if start := c.Span.Start; !strings.Contains(written, "\n") {
		c.Span.End = hcl.Pos{Line: start.Line, Column: start.Column + len([]rune(written)), Byte: start.Byte + len(written)}
	}
	return c, ok
}
