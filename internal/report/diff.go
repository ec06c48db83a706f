package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tglint/internal/lint"
	"tglint/internal/redact"
	"tglint/internal/source"
)

// Diff writes changes as a unified diff, and returns the directory that its paths start at: workDir, if that
// holds every file. Off a terminal and without colour it keeps every byte, so that `git apply` and `patch -p1` take it.
func (p *Printer) Diff(changes []lint.Change, workDir string, terminal bool) (base string) {
	base = workDir
	if slices.ContainsFunc(changes, func(c lint.Change) bool { return !source.Within(c.Path, workDir) }) {
		base = p.Session.Root()
	}
	for _, change := range changes {
		name := source.Relative(base, change.Path)
		if terminal || p.Color {
			p.diffToRead(name, change)
		} else {
			p.patch(name, change)
		}
	}
	return base
}

func (p *Printer) diffToRead(name string, change lint.Change) {
	for line := range strings.Lines(unified(name, masked(name, change.Before), masked(name, change.After), udiff.DefaultContextLines)) {
		color := map[byte]style{'+': green, '-': red, '@': cyan}[line[0]]
		p.printf("%s\n", p.paint(color, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  ")))
	}
}

// patch gives up lines of context to leave a credential out. With less than one, git would not apply it.
func (p *Printer) patch(name string, change lint.Change) {
	before, after := masked(name, change.Before), masked(name, change.After)
	var patch string
	for context := udiff.DefaultContextLines; context > 0; context-- {
		patch = unified(name, string(change.Before), string(change.After), context)
		if patch == unified(name, before, after, context) {
			p.printf("%s", patch)
			return
		}
	}
	p.printf("%s", patch)
	if p.Warn != nil {
		p.Warn("tglint: the patch for %s contains a credential, or it would not apply; --color always masks it", name)
	}
}

func masked(name string, content []byte) string {
	return string(redact.Blank(redact.Source(name, content)))
}

func unified(name, before, after string, context int) string {
	// It fails only for edits that do not fit the text.
	diff, _ := udiff.ToUnified(patchName("a/"+name), patchName("b/"+name), before, udiff.Lines(before, after), context)
	return diff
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
