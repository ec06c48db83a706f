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
