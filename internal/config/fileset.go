package config

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// maxPatternBraces keeps alternatives, which multiply, from a pattern.
const maxPatternBraces = 8

func (s *scope) fileset(call eval.Call, dir string) eval.Value {
	pattern, known := call.Args[1].AsString()
	if !known || !doublestar.ValidatePattern(pattern) {
		return eval.Unknown(call.Provenance())
	}
	if strings.Count(pattern, "{") > maxPatternBraces {
		return s.ev.Exceed(call.Span, call.Provenance(), fmt.Sprintf("a fileset pattern has more {…} groups than the limit of %d", maxPatternBraces))
	}
	fixed, rest := doublestar.SplitPattern(path.Clean(pattern))
	base := source.Join(dir, fixed)
	if !s.fs.MayRead(base) {
		return s.ev.Defer(call.Span, call.Provenance(), diag.OutsideFile, s.describeAbsence(diag.OutsideFile, base, eval.Unknown(call.Provenance())))
	}
	var matches []cty.Value
	s.walk(call, base, "", rest, func(file string) {
		matches = append(matches, cty.StringVal(source.Relative(dir, filepath.Join(base, file))))
	})
	result := eval.Of(cty.SetValEmpty(cty.String)).Flagged(eval.Assumed)
	if len(matches) > 0 {
		result = eval.Of(cty.SetVal(matches))
	}
	if read := s.recordFile(call, filepath.Join(base, rest)); read != nil {
		if answer, ok := s.answerFile(read); ok && answer.Fails {
			result = result.Flagged(eval.Fallback)
		} else if ok {
			result = answer.Value
		}
		result = result.With(eval.From(&read.Origin))
	}
	return result.With(call.Provenance().Control())
}

// markGlobAsRead makes the files that match the unit's sources. Its result stays unknown, since Terragrunt's globs are not quite fileset's.
func (s *scope) markGlobAsRead(call eval.Call) eval.Value {
	const boundary = "--terragrunt-boundary"
	args, known := call.Strings()
	if !known {
		return eval.Unknown(call.Provenance())
	}
	if len(args) > 1 && s.Unit.Version.Has(terragrunt.GlobBoundary) {
		if args[0] == boundary {
			args = args[2:]
		} else if strings.HasPrefix(args[0], boundary+"=") {
			args = args[1:]
		}
	}
	if len(args) != 1 {
		return s.ev.Fail(call.Span, eval.Provenance{}, fmt.Sprintf("mark_glob_as_read takes one pattern, from %s on after an optional %s", terragrunt.GlobBoundary, boundary))
	}
	fixed, rest := doublestar.SplitPattern(path.Clean(args[0]))
	if base := source.Join(s.dir, fixed); doublestar.ValidatePattern(rest) && strings.Count(rest, "{") <= maxPatternBraces && s.fs.MayRead(base) {
		s.walk(call, base, "", rest, func(file string) { s.fs.NoteFile(filepath.Join(base, file)) })
	}
	return eval.Unknown(call.Provenance())
}

func (s *scope) walk(call eval.Call, base, relative, pattern string, found func(file string)) {
	dir := filepath.Join(base, relative)
	entries := s.fs.List(dir, source.AnyName)
	if !s.ev.Spend(4*len(entries), call.Span) {
		return
	}
	for _, entry := range entries {
		name := path.Join(relative, entry.Name)
		deeper := strings.Contains(pattern, "**") || strings.Count(name, "/") < strings.Count(pattern, "/")
		switch {
		case entry.Kind == source.Dir && deeper && entry.Link == "" && entry.Name != ".git" && entry.Name != terragrunt.CacheDir:
			s.walk(call, base, name, pattern, found)
		case entry.Kind == source.File && doublestar.MatchUnvalidated(pattern, name):
			found(name)
		}
	}
}
