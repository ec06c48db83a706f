package report

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tglint/internal/lint"
)

// Diff writes changes as a unified diff. Off a terminal it keeps every byte, so that `git apply` takes it.
func (p *Printer) Diff(changes []lint.Change, terminal bool) {
	for _, change := range changes {
		name := Plain(p.Session.Name(change.Path))
		for line := range strings.Lines(udiff.Unified("a/"+name, "b/"+name, string(change.Before), string(change.After))) {
			if terminal || p.Color {
				color := map[byte]style{'+': green, '-': red, '@': cyan}[line[0]]
				line = p.paint(color, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  ")) + "\n"
			}
			p.printf("%s", line)
		}
	}
}
