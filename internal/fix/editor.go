package fix

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/text"
	"tglint/parser"
)

// edit replaces the bytes from start up to end.
type edit struct {
	start, end int
	text       string
}

// editor gathers the edits to one file.
type editor struct {
	Request
	body          *parser.Block
	edits         []edit
	removedLocals []string
}

func (e *editor) text(at diag.Span) string { return string(at.SliceBytes(e.Content)) }

func (e *editor) replace(at diag.Span, text string) {
	e.edits = append(e.edits, edit{at.Start.Byte, at.End.Byte, text})
}

// insert adds new text, with the file's own line ends.
func (e *editor) insert(offset int, text string) {
	e.edits = append(e.edits, edit{offset, offset, e.withLineEnds(text)})
}

func (e *editor) withLineEnds(text string) string {
	if bytes.Contains(e.Content, []byte("\r\n")) {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// splice applies edits, which must not overlap, to the part of content from start up to end.
func splice(content []byte, start, end int, edits []edit) ([]byte, bool) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	var out []byte
	for _, change := range edits {
		if change.start < start || change.end < change.start || change.end > end {
			return nil, false
		}
		out = append(append(out, content[start:change.start]...), change.text...)
		start = change.end
	}
	return append(out, content[start:end]...), true
}

func (e *editor) apply() ([]byte, bool) {
	content, ok := splice(e.Content, 0, len(e.Content), e.edits)
	if _, err := parser.Parse(e.Span.Filename, content); !ok || err != nil {
		return nil, false
	}
	return realign(e.Content, content), true
}

// firstOffset is where the text starts, after any byte order mark.
func (e *editor) firstOffset() int { return text.Decode(e.Content).Skipped }

func (e *editor) lineStart(offset int) int {
	start := bytes.LastIndexByte(e.Content[:offset], '\n') + 1
	if start == 0 {
		return min(e.firstOffset(), offset)
	}
	return start
}

// nextLine returns the offset after the line end that follows an offset.
func (e *editor) nextLine(offset int) int {
	if i := bytes.IndexByte(e.Content[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(e.Content)
}

func (e *editor) isBlank(start, end int) bool { return len(bytes.TrimSpace(e.Content[start:end])) == 0 }

// indentOf returns the blanks before something that starts its line.
func (e *editor) indentOf(at diag.Span) (string, bool) {
	start := e.lineStart(at.Start.Byte)
	return string(e.Content[start:at.Start.Byte]), e.isBlank(start, at.Start.Byte)
}

// indentStep returns the file's own unit of indentation.
func (e *editor) indentStep() string {
	for _, block := range e.body.Blocks {
		for _, a := range block.Attributes {
			if indent, ok := e.indentOf(a.Range); ok && indent != "" {
				return indent
			}
		}
	}
	return "  "
}

// remove takes something out, with its lines if it has them to itself. A comment after it stays.
func (e *editor) remove(at diag.Span) {
	start, end := at.Start.Byte, at.End.Byte
	_, startsLine := e.indentOf(at)
	if startsLine && e.isBlank(end, e.nextLine(end)) {
		start, end = e.lineStart(start), e.nextLine(end)
	} else {
		end += len(e.Content[end:]) - len(bytes.TrimLeft(e.Content[end:], " \t"))
	}
	e.edits = append(e.edits, edit{start, end, ""})
}

// tidy widens the removals of whole lines so that they leave no blank line doubled, or against a brace.
func (e *editor) tidy() {
	slices.SortStableFunc(e.edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var joined []edit
	for _, change := range e.edits {
		last := len(joined) - 1
		if last >= 0 && change.text == "" && joined[last].text == "" && joined[last].end <= change.start && e.isBlank(joined[last].end, change.start) {
			joined[last].end = change.end
		} else {
			joined = append(joined, change)
		}
	}
	for i := range joined {
		change := &joined[i]
		if change.text != "" || e.lineStart(change.start) != change.start || e.lineStart(change.end) != change.end {
			continue
		}
		above, below := e.lineStart(max(0, change.start-1)), e.nextLine(change.end)
		previous, next := bytes.TrimSpace(e.Content[min(above, change.start):change.start]), bytes.TrimSpace(e.Content[change.end:below])
		switch {
		case above < change.start && len(previous) == 0 && (len(next) == 0 || next[0] == '}') && (i == 0 || joined[i-1].end <= above):
			change.start = above
		case len(next) == 0 && (above >= change.start || bytes.HasSuffix(previous, []byte("{"))):
			change.end = below
		}
	}
	e.edits = joined
}

// addBlock puts a block after those that open a config, or else first.
func (e *editor) addBlock(text string) {
	for _, block := range slices.Backward(e.body.Blocks) {
		if slices.Contains([]string{"include", "terraform", "dependency", "dependencies"}, block.Type) {
			offset := e.nextLine(block.Range.End.Byte)
			if e.Content[offset-1] != '\n' {
				text = "\n" + text
			}
			e.insert(offset, "\n"+text)
			return
		}
	}
	offset := e.firstOffset()
	if offset < len(e.Content) {
		text += "\n"
	}
	e.insert(offset, text)
}

func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }
