package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tglint/internal/lint"
	"tglint/internal/source"
)

// Diff writes changes as a unified diff, and returns the directory that its paths start at: workDir, if that
// holds every file. Off a terminal it keeps every byte, so that `git apply` and `patch -p1` take it.
func (p *Printer) Diff(changes []lint.Change, workDir string, terminal bool) (base string) {
	base = workDir
	if slices.ContainsFunc(changes, func(c lint.Change) bool { return !source.Within(c.Path, workDir) }) {
		base = p.Session.Root()
	}
	for _, change := range changes {
		name := source.Relative(base, change.Path)
		for line := range strings.Lines(udiff.Unified(patchName("a/"+name), patchName("b/"+name), string(change.Before), string(change.After))) {
			if terminal || p.Color {
				color := map[byte]style{'+': green, '-': red, '@': cyan}[line[0]]
				line = p.paint(color, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  ")) + "\n"
			}
			p.printf("%s", line)
		}
	}
	return base
}

// patchName writes a path as git does: ended by a tab if it holds a space, and quoted if it holds worse.
func patchName(path string) string {
	if Plain(path) == path && !strings.ContainsAny(path, `"\`) {
		if strings.Contains(path, " ") {
			return path + "\t"
		}
		return path
	}
	var quoted strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}
