package report

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"tglint/internal/diag"
	"tglint/internal/redact"
	"tglint/internal/text"
)

// Source lines are cut to lineWidth, keeping some of what leads up to the first mark.
const (
	lineWidth = 100
	leadWidth = 40
	ellipsis  = "..."
)

// snippet writes the lines of one file's labels, which are in line order, and marks each label.
func (p *Printer) snippet(f diag.Finding, labels []diag.Label, margin string) {
	content := p.content(labels[0].Span.Filename)
	if len(content) == 0 || f.Key == diag.RefusedKey || head(content).IsUTF16() {
		return
	}
	if f.Sensitive {
		content = p.withoutValues(labels[0].Span.Filename)
	}
	bar := p.paint(blue, "|")
	p.printf("%s %s\n", margin, bar)
	skipped := 0
	for i, label := range labels {
		before, marked, after := splitLine(content, label.Span)
		// A long line is shown again for a mark that its first window leaves out.
		isOutOfView := columns(before) < skipped+min(skipped, len(ellipsis)) || columns(before)+min(columns(marked), leadWidth) > skipped+lineWidth
		if i == 0 || label.Span.Start.Line != labels[i-1].Span.Start.Line || isOutOfView {
			if skipped = 0; columns(before+marked) > lineWidth {
				skipped = max(0, columns(before)-leadWidth)
			}
			number := p.paint(blue, pad(label.Span.Start.Line, len(margin)))
			p.printf("%s %s %s\n", number, bar, window(before+marked+after, skipped))
		}
		start := min(max(0, columns(before)-skipped), lineWidth-1)
		mark, color := "-", blue
		if label == f.At {
			mark, color = "^", severityStyles[f.Severity]
		}
		marks := strings.Repeat(mark, max(1, min(columns(marked), lineWidth-start)))
		p.printf("%s %s %s%s\n", margin, bar, strings.Repeat(" ", start), p.paint(color, strings.TrimSpace(marks+" "+label.Message)))
	}
}

func (p *Printer) content(path string) []byte {
	if p.shown == nil {
		p.shown = map[string][]byte{}
	}
	if _, isRead := p.shown[path]; !isRead {
		content, _ := p.Session.Read(path)
		p.shown[path] = redact.Source(path, content)
	}
	return p.shown[path]
}

// withoutValues masks every literal. It starts from the file as written, which stars could keep from parsing.
func (p *Printer) withoutValues(path string) []byte {
	content, _ := p.Session.Read(path)
	masked := maskValues(path, content)
	for i, b := range p.content(path) {
		if b != content[i] {
			masked[i] = b
		}
	}
	return masked
}

// head decodes enough of a file to tell its encoding.
func head(content []byte) text.Text { return text.Decode(content[:min(len(content), 8)]) }

// splitLine returns the line on which a span starts, in three parts, ready for a terminal.
func splitLine(content []byte, at diag.Span) (before, marked, after string) {
	start := min(at.Start.Byte, len(content))
	first := max(bytes.LastIndexByte(content[:start], '\n')+1, head(content).Skipped)
	line, _, _ := bytes.Cut(content[first:], []byte("\n"))
	line = redact.Blank(bytes.TrimSuffix(line, []byte("\r")))
	from := min(max(start-first, 0), len(line))
	to := min(max(at.End.Byte-first, from), len(line))
	show := func(part []byte) string {
		part = part[:min(len(part), 1<<16)]
		return Plain(strings.ReplaceAll(string(part), "\t", "  "))
	}
	return show(line[:from]), show(line[from:to]), show(line[to:])
}

func runeColumns(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}

func columns(text string) (n int) {
	for _, r := range text {
		n += runeColumns(r)
	}
	return n
}

// window cuts a line to lineWidth, from a column on.
func window(line string, skipped int) string {
	var out strings.Builder
	column := 0
	if skipped > 0 {
		out.WriteString(ellipsis)
		skipped += len(ellipsis)
	}
	for _, r := range line {
		if column += runeColumns(r); column > skipped+lineWidth {
			return out.String() + ellipsis
		} else if column > skipped || skipped == 0 {
			out.WriteRune(r)
		}
	}
	return strings.TrimRight(out.String(), " ")
}

func pad(number, digits int) string {
	text := strconv.Itoa(number)
	return strings.Repeat(" ", max(0, digits-len(text))) + text
}
