package tfconfig

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/parser"
)

// isGuessed reports whether a span lies in code that Terraform may not see as it was read here.
func (m *Module) isGuessed(at diag.Span) bool {
	f := m.fileAt(at)
	return f == nil || f.IsTentative || f.mayBeAbsent || f.Path == "" && !partial.IsKnown(f.linesAt(at))
}

// linesAt returns the whole lines of a generated file that a span touches.
func (f *File) linesAt(at diag.Span) string {
	lines := strings.Split(f.text, "\n")
	if at.Start.Line < 1 || at.End.Line > len(lines) || at.Start.Line > at.End.Line {
		return partial.Unknown
	}
	return strings.Join(lines[at.Start.Line-1:at.End.Line], "\n")
}

// LocateError moves the spans of an error from generated files into the config that generates them.
func (m *Module) LocateError(files *source.Reader, e Error) Error {
	e.Related = slices.Clone(e.Related)
	for i, related := range e.Related {
		e.Related[i].Span = m.Locate(related.Span)
	}
	return m.fileAt(e.Span).LocateError(files, e)
}

// LocateError is that of Module for an error in this file, without its related spans.
func (f *File) LocateError(files *source.Reader, e Error) Error {
	if f.Path != "" {
		return e
	}
	line := e.Span.Start.Line
	at, isWrittenOut := f.findInConfig(files, e.Span)
	e.Span, e.Key = at, f.Name+" "+e.Key
	if !isWrittenOut && f.flags&eval.Secret != 0 {
		// The text that Terraform refuses may be the secret itself.
		e.Key, e.Undeclared, e.Help, e.Message = f.Name, "", "", "Terraform refuses the code"
	}
	if !isWrittenOut && f.flags&(eval.Changeable|eval.Mock) != 0 {
		e.Assumption = cmp.Or(e.Assumption, "the values that go into the generated file are others in a real run")
	}
	e.Message += fmt.Sprintf(" (line %d of the generated file %s)", line, partial.Show(f.Name))
	return e
}

// findInConfig looks for the text of a span within the block that generates the file. It falls back on that block's header.
func (f *File) findInConfig(files *source.Reader, at diag.Span) (diag.Span, bool) {
	config := f.GeneratedBy.Filename
	content, _ := files.Read(config) // A config that cannot be read has no blocks.
	root, err := parser.Parse(config, content)
	if err != nil {
		return f.GeneratedBy, false
	}
	i := slices.IndexFunc(root.Blocks, func(block *parser.Block) bool { return block.Header == f.GeneratedBy })
	if i < 0 {
		return f.GeneratedBy, false
	}
	const shortest = 4 // Shorter text turns up anywhere.
	for _, text := range []string{f.linesAt(at), string(at.SliceBytes([]byte(f.text)))} {
		text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
		if found, ok := findText(content, root.Blocks[i].Range, text); ok && len(text) >= shortest {
			return found, true
		}
	}
	return f.GeneratedBy, false
}

// findText returns the first place in part of a file that holds one line of text.
func findText(content []byte, within diag.Span, text string) (diag.Span, bool) {
	for lines := hcl.NewRangeScanner(content, within.Filename, bufio.ScanLines); lines.Scan(); {
		at := lines.Range()
		if before, _, isFound := strings.Cut(string(lines.Bytes()), text); isFound && within.ContainsOffset(at.Start.Byte) {
			at.Start = advanced(at.Start, before)
			at.End = advanced(at.Start, text)
			return at, true
		}
	}
	return diag.Span{}, false
}

func advanced(from hcl.Pos, text string) hcl.Pos {
	return hcl.Pos{Line: from.Line, Column: from.Column + utf8.RuneCountInString(text), Byte: from.Byte + len(text)}
}

// Addresses lists what the file declares that a reference can name, such as var.name.
func (f *File) Addresses() []string {
	if !f.DeclaresNames() {
		return nil
	}
	f.listAddresses.Do(func() { f.addresses = declare([]*File{f}).addresses() })
	return f.addresses
}
