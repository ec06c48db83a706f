package module

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// Loader reads modules for one unit.
type Loader struct {
	FS *source.Reader
	// SourceMap replaces the URL part of a source, as Terragrunt's --source-map does.
	SourceMap map[string]string
	*Parsed
}

// Parsed holds the files that units share, so that each is parsed once. The zero value is ready to use.
type Parsed struct {
	dirs      source.Memo[string, []*file]
	generated source.Cache[Generated, *file]
}

// Inherit takes over what a change leaves of the files of an earlier snapshot.
func (p *Parsed) Inherit(earlier *Parsed, change *source.Change) {
	p.dirs.Inherit(&earlier.dirs, change)
}

// Generated is a file that a generate block writes into the working directory.
type Generated struct {
	// Name and Contents may hold a partial.Unknown.
	Name, Contents string
	Span           diag.Span
	// KeepsExisting is set for if_exists = "skip".
	KeepsExisting bool
}

func (l *Loader) sharedDir(dir string) []*file {
	target := l.FS.Target(dir)
	return l.dirs.Get(l.FS, target, func() []*file { return l.readDir(target) })
}

func (l *Loader) readDir(dir string) []*file {
	var files []*file
	for _, entry := range l.FS.List(dir, IsCode) {
		if entry.Kind == source.Dir {
			continue
		}
		path := l.FS.NoteFile(filepath.Join(dir, entry.Name))
		content, err := l.FS.Read(path)
		if err != nil {
			files = append(files, &file{name: entry.Name, path: path, unread: err})
			continue
		}
		files = append(files, parseFile(entry.Name, path, content))
	}
	return files
}

// maxGenerated keeps the cache small where each unit generates text of its own.
const maxGenerated = 1024

var keywords = []string{"output", "variable", "locals", "module", "backend", "cloud", "terraform_remote_state", "resource", partial.Unknown}

func (l *Loader) generatedFile(g Generated) *file {
	if !slices.ContainsFunc(keywords, func(word string) bool { return strings.Contains(g.Contents, word) }) {
		return &file{name: g.Name, generated: g.Span}
	}
	l.generated.Trim(maxGenerated)
	return l.generated.Get(g, func() *file {
		f := parseFile(g.Name, g.Name, withoutUnknownLines(g.Contents))
		f.path, f.generated = "", g.Span
		for _, v := range f.variables {
			v.Span = g.Span
		}
		for name := range f.variables {
			if !partial.IsKnown(name) {
				f.fault = &diag.Label{Message: "a variable's name is not known"}
			}
		}
		return f
	})
}

var (
	openBlock   = regexp.MustCompile(`(?s)(?:^|\n)[ \t]*(?:provider|terraform)\b[^\n]*\{[ \t]*\r?\n.*?\n\}`)
	unknownLine = regexp.MustCompile(`(?m)^[ \t]*(?:` + partial.Unknown + `[ \t]*)+`)
)

// withoutUnknownLines lets generated code parse when a provider or terraform block holds
// settings that are not known. Whatever they are, they declare no output or variable.
func withoutUnknownLines(contents string) []byte {
	if partial.IsKnown(contents) {
		return []byte(contents)
	}
	return openBlock.ReplaceAllFunc([]byte(contents), func(block []byte) []byte {
		// A brace that closes early would put the unknown line outside the block.
		for _, line := range unknownLine.FindAllIndex(block, -1) {
			if before := block[:line[0]]; bytes.Count(before, []byte("{")) <= bytes.Count(before, []byte("}")) {
				return block
			}
		}
		return unknownLine.ReplaceAll(block, nil)
	})
}

// layOver copies files into a directory, replacing those of the same name.
func layOver(files []*file, above ...*file) []*file {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool {
		return slices.ContainsFunc(above, func(other *file) bool { return other.name == f.name })
	})
	return append(files, above...)
}
