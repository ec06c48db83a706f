package shell

import (
	"path/filepath"
	"regexp"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/partial"

	"github.com/hashicorp/hcl/v2"
)

// language says how to tell a program's code from its comments and strings.
type language struct {
	// token matches a comment, a string, a name or any other character.
	token *regexp.Regexp
	// hole matches what a string takes from the code.
	hole *regexp.Regexp
	// imports captures a module of the program's own, and extensions complete its path.
	imports    *regexp.Regexp
	extensions []string
}

const plainTokens = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$]+|[=!<>]==?|=>|\S`

var (
	python = &language{
		token:      regexp.MustCompile(`#.*|[rRbBfF]{0,2}(?:"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|` + plainTokens),
		hole:       regexp.MustCompile(`\{[^{}]*\}|%s`),
		imports:    regexp.MustCompile(`(?m)^(?:from|import) +\.?([\w.]+)`),
		extensions: []string{".py", "/__init__.py"},
	}
	javaScript = &language{
		token:      regexp.MustCompile(`//.*|#!.*|/\*(?s:.*?)\*/|` + "`(?s:\\\\.|[^`\\\\])*`|" + plainTokens),
		hole:       regexp.MustCompile(`\$\{[^{}]*\}`),
		imports:    regexp.MustCompile(`(?:require\(|from +)["'](\.[^"']*)["']`),
		extensions: []string{"", ".js", ".ts", ".mjs", ".cjs"},
	}
	identifier = regexp.MustCompile(`[A-Za-z_$][\w$]*`)
)

type token struct {
	// text is a string's content, with a partial.Unknown for each hole. names are those that the holes use.
	text     string
	isString bool
	names    []string
}

func (t token) is(code string) bool { return !t.isString && t.text == code }

// line is a line of code, with those that its brackets carry it on to.
type line struct {
	tokens []token
	indent int
	// parent is the line that opens the block, or nil. previous is the line before it in that block.
	parent, previous *line
	at               diag.Span
}

// split cuts a program into lines, which hang together by their indentation.
func (l *language) split(path, code string) (lines []*line) {
	var current *line
	var brackets []string
	number, end := 1, 0
	for _, at := range l.token.FindAllStringIndex(code, -1) {
		written, gap := code[at[0]:at[1]], code[end:at[0]]
		number += strings.Count(gap, "\n")
		isComment := written[0] == '#' || strings.HasPrefix(written, "//") && l == javaScript || strings.HasPrefix(written, "/*")
		if strings.Contains(gap, "\n") && current != nil && len(brackets) == 0 && !current.goesOn(written) {
			current = nil
		}
		if !isComment {
			if current == nil {
				indent := at[0] - strings.LastIndexByte(code[:at[0]], '\n') - 1
				start := hcl.Pos{Line: number, Column: indent + 1, Byte: at[0]}
				current = &line{indent: indent, at: diag.Span{Filename: path, Start: start}}
				lines = appendLine(lines, current)
			}
			brackets = l.nest(brackets, current, written)
			current.tokens = append(current.tokens, l.read(written))
			if start := current.at.Start; number == start.Line && !strings.Contains(written, "\n") {
				current.at.End = hcl.Pos{Line: number, Column: start.Column + at[1] - start.Byte, Byte: at[1]}
			} else if current.at.End.Line == 0 {
				current.at.End = start
			}
		}
		number, end = number+strings.Count(written, "\n"), at[1]
	}
	return lines
}

func (l *line) goesOn(next string) bool {
	last := l.tokens[len(l.tokens)-1]
	return next == "." || last.is(`\`) || last.is("=") || last.is("+") || last.is("=>")
}

// nest tracks the open brackets. The brace of a block ends a line, even within the brackets of a call.
func (l *language) nest(open []string, current *line, written string) []string {
	switch written {
	case "(", "[":
		return append(open, written)
	case "{":
		if n := len(current.tokens); l == javaScript && n > 0 && opensBlock(current.tokens[n-1]) {
			return nil
		}
		return append(open, written)
	case ")", "]", "}":
		return open[:max(len(open)-1, 0)]
	}
	return open
}

func opensBlock(before token) bool {
	isName := !before.isString && identifier.MatchString(before.text)
	return before.is(")") || before.is("=>") || before.is(">") || isName && !before.is("const") && !before.is("import") && !before.is("return")
}

func appendLine(lines []*line, next *line) []*line {
	if len(lines) > 0 {
		for next.parent = lines[len(lines)-1]; next.parent != nil && next.parent.indent >= next.indent; {
			next.previous, next.parent = next.parent, next.parent.parent
		}
	}
	return append(lines, next)
}

func (l *language) read(written string) token {
	start := strings.IndexAny(written, "\"'`")
	if start < 0 || len(written) == 1 {
		return token{text: written}
	}
	quote := written[start : start+1]
	t := token{text: strings.Trim(written[start:], quote), isString: true}
	t.text = l.hole.ReplaceAllStringFunc(t.text, func(hole string) string {
		t.names = append(t.names, identifier.FindAllString(strings.TrimPrefix(hole, "$"), -1)...)
		return partial.Unknown
	})
	return t
}

// maxImports bounds the files of one wrapper.
const maxImports = 8

// programLines returns the lines of a program, and of the modules beside it that it imports.
func (sh *shell) programLines(l *language, path, code string) []*line {
	dir, texts, paths := sh.dir, []string{code}, []string{path}
	if path != "" {
		dir = filepath.Dir(path)
	}
	for _, match := range l.imports.FindAllStringSubmatch(code, 8*maxImports) {
		name := match[1]
		if l == python {
			name = strings.ReplaceAll(name, ".", "/")
		}
		for _, extension := range l.extensions {
			if found, content := sh.firstText(dir, name+extension); found != "" && len(paths) <= maxImports {
				paths, texts = append(paths, found), append(texts, content)
				break
			}
		}
	}
	if !toolName.MatchString(strings.Join(texts, "\n")) {
		return nil
	}
	var lines []*line
	for i, content := range texts {
		own := l.split(paths[i], content)
		for _, each := range own {
			if i > 0 && each.mentions("__main__", "main") && each.tokens[0].is("if") {
				each.tokens = []token{{text: "if"}, {text: "False"}} // It runs only where the module is the program.
			}
		}
		lines = append(lines, own...)
	}
	return lines
}
