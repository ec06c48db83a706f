package tfeval

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/datafile"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// FileRead is a file outside the unit's working copy that the module reads.
type FileRead struct {
	// Reader is the function or the data source.
	Reader, Path string
	Span         diag.Span
	// Maybe is set behind a condition that cannot be decided.
	Maybe bool
}

// maxFileReads bounds those of one unit that are compared with what other units write.
const maxFileReads = 256

// resolve returns the file that a path names when Terraform runs, unless that is not known.
func (e *evaluation) resolve(written eval.Value) (string, bool) {
	text, isKnown := written.AsString()
	return source.Join(e.copy.Dir(), text), isKnown && text != "" && !strings.HasPrefix(text, "~") && (!e.isValidating || filepath.IsAbs(text))
}

func (s *scope) fileFunction(call eval.Call) eval.Value {
	s.reads.add(unitSpecific)
	written := call.Args[0]
	file, isResolved := s.resolve(written)
	switch {
	case s.ev.Reach >= eval.Discarded || s.isWithoutFiles:
		return eval.Unknown(call.Provenance())
	case !isResolved:
		s.markAsRead(written)
		return eval.Unknown(call.Provenance())
	case call.Name == "fileset":
		return s.fileset(call, file).With(call.Provenance().Control())
	}
	s.addFileRead(FileRead{Reader: call.Name + "()", Path: file, Span: s.Locate(call.NameSpan), Maybe: s.ev.Reach != eval.Live})
	return s.readFile(call, file).With(written.Provenance().Control())
}

func (s *scope) readFile(call eval.Call, file string) eval.Value {
	origin, isThere := s.copy.CopiedFrom(s.Loader.FS, file)
	if g := s.copy.GeneratedAt(file); g != nil && (!isThere || !g.KeepsExisting) {
		switch call.Name {
		case "fileexists":
			return eval.Bool(true)
		case "file":
			return eval.String(g.Contents).Flagged(g.Flags)
		}
		return eval.Unknown(call.Provenance())
	}
	if !isThere {
		s.notePathRead(call, file, "")
		for _, origin = range s.copy.Origins(file) {
			s.Loader.FS.NoteFile(origin)
		}
	}
	switch {
	case origin == "" || !s.Loader.FS.MayRead(origin) || !isThere && !s.copy.Holds(file) && !source.Within(file, s.copy.UnitDir):
		// Another unit may write the file before this one runs.
		return eval.Unknown(call.Provenance())
	case call.Name == "fileexists" && isThere:
		s.Loader.FS.NoteFile(origin)
		return eval.Bool(true)
	case call.Name == "fileexists":
		return eval.Bool(false).Flagged(eval.Assumed)
	case !isThere:
		return s.ev.MissingFile(call.Span, call.Args[0].Provenance(), eval.Sought{Name: file}, "")
	}
	return s.DataFiles.Call(s.ev, call, origin, s.functions)
}

func (s *scope) fileset(call eval.Call, dir string) eval.Value {
	pattern, isKnown := call.Args[1].AsString()
	if !isKnown {
		pattern = "**"
	}
	fixed, rest := doublestar.SplitPattern(path.Clean(pattern))
	base := source.Join(dir, fixed)
	if isKnown {
		s.notePathRead(call, base, rest)
	}
	var names []cty.Value
	for _, origin := range s.copy.Origins(base) {
		found, isSearched := s.search(datafile.Search{Dir: origin, Base: origin, Pattern: rest})
		isKnown = isKnown && isSearched
		matches, _ := found.AsStrings()
		for _, name := range matches {
			if file, from := filepath.Join(base, name), filepath.Join(origin, name); s.copy.IsCopied(file, from) && !s.copy.IsHidden(file, from) {
				names = append(names, cty.StringVal(source.Relative(dir, file)))
			}
		}
	}
	for _, g := range s.copy.Generated {
		if file := source.Join(s.copy.Dir(), g.Name); source.Within(file, base) && doublestar.MatchUnvalidated(rest, source.Relative(base, file)) {
			names = append(names, cty.StringVal(source.Relative(dir, file)))
		}
	}
	switch {
	case !isKnown:
		return eval.Of(cty.UnknownVal(cty.Set(cty.String)))
	case len(names) == 0:
		return eval.Of(cty.SetValEmpty(cty.String)).Flagged(eval.Assumed)
	}
	return eval.SharedSet(names)
}

// search reports false if the folder is outside the repository, or the search is past a limit.
func (s *scope) search(search datafile.Search) (found eval.Value, isSearched bool) {
	isValid := doublestar.ValidatePattern(search.Pattern) && strings.Count(search.Pattern, "{") <= datafile.MaxPatternBraces
	if !isValid || !s.Loader.FS.MayRead(search.Base) {
		return unknown, false
	}
	matches := s.DataFiles.Search(search)
	s.collect(func() { isSearched = s.ev.SpendOnData(matches.Steps, diag.Span{}) })
	return matches.Set, isSearched
}

// markAsRead makes a change to a file, or to any below a folder, count for the unit. Of a path that is partly unknown,
// it takes all that it may name within its known folder.
func (s *scope) markAsRead(written eval.Value) {
	text := written.PartialString()
	known, _, isPartial := strings.Cut(text, partial.Unknown)
	if s.isValidating || known == "" || strings.HasPrefix(known, "~") || isPartial && !strings.Contains(known, "/") {
		return
	}
	pattern := "**"
	if isPartial {
		known = known[:strings.LastIndex(known, "/")+1]
		pattern = "**/*" + path.Ext(text[strings.LastIndex(text, partial.Unknown):])
	}
	for _, origin := range s.copy.Origins(source.Join(s.copy.Dir(), known)) {
		s.Loader.FS.NoteOpaque(origin)
		if s.Loader.FS.Kind(origin) == source.Dir {
			s.search(datafile.Search{Base: origin, Pattern: pattern})
		} else {
			s.Loader.FS.NoteFile(origin)
		}
	}
}

// addFileRead keeps one read of each file outside the working copy, a sure one if there is any.
func (s *scope) addFileRead(read FileRead) {
	if s.mayNotExist || s.copy.Holds(read.Path) {
		return
	}
	reads := s.result.FileReads
	switch i := slices.IndexFunc(reads, func(other FileRead) bool { return other.Path == read.Path }); {
	case i < 0 && len(reads) < maxFileReads:
		s.result.FileReads = append(s.result.FileReads, read)
	case i >= 0 && reads[i].Maybe && !read.Maybe:
		reads[i] = read
	}
}
