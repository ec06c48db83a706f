package report

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
)

// DiffFormats maps the name of each format for `tglint diff` to its writer.
var DiffFormats = map[string]func(*Printer, lint.Diff){
	"text":     (*Printer).diffText,
	"json":     (*Printer).diffJSON,
	"markdown": func(p *Printer, d lint.Diff) { p.diffMarkdown(d, commentRoom) },
}

// commentRoom is in bytes, and stays below the limit of a comment on GitHub.
const commentRoom = 60_000

var signStyles = map[string]style{"-": red, "!": red, "+": green, "~": yellow, "?": cyan}

func (p *Printer) diffText(d lint.Diff) {
	entries := p.diffEntries(d)
	for _, e := range entries {
		p.printf("%s %s\n", p.paint(signStyles[e.sign], e.sign), p.paint(bold, Plain(e.head())))
		for _, line := range e.details {
			p.printf("    %s\n", Plain(line))
		}
	}
	if len(entries) > 0 {
		p.printf("\n")
	}
	p.printf("%s\n", Plain(diffVerdict(d)))
}

func (p *Printer) diffMarkdown(d lint.Diff, room int) {
	p.printf("### Changes\n\n%s\n", markdownProse(diffVerdict(d)))
	var lines strings.Builder
	entries := p.diffEntries(d)
	for i, e := range entries {
		// Each line starts with a sign or a blank and holds no line break, so none can end the fence.
		text := e.sign + " " + clip(Plain(e.head()), longestText) + "\n"
		for _, line := range e.details {
			text += "    " + clip(Plain(line), longestText) + "\n"
		}
		if lines.Len()+len(text) > room {
			fmt.Fprintf(&lines, "# There is no room here for %s; `tglint diff` lists all.\n", diag.Count(len(entries)-i, "more change"))
			break
		}
		lines.WriteString(text)
	}
	if len(entries) > 0 {
		p.printf("\n```diff\n%s```\n", lines.String())
	}
}
