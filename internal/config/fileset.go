package config

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/budget"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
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
	result := s.matches(call, filesetKey{dir, base, rest})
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
		s.matches(call, filesetKey{base: base, pattern: rest})
	}
	return eval.Unknown(call.Provenance())
}

// filesetKey is a search below base, for names as seen from dir. Without a dir, the files are marked as read instead.
type filesetKey struct{ dir, base, pattern string }

type matches struct {
	set eval.Value
	// steps is what the search took.
	steps int
}

const stepsPerEntry = 4

// matches searches once for the whole tree. Each unit is charged alike, so that it does not matter which came first.
func (s *scope) matches(call eval.Call, key filesetKey) eval.Value {
	found := s.filesets.Get(s.fs, key, func() matches { return search(s.fs, key) })
	if found.steps <= limit.LargeWork || found.steps > limit.Steps || !s.mayRefund(found.steps) {
		s.ev.Spend(found.steps, call.Span)
	} else {
		s.sharedWork = append(s.sharedWork, budget.Shared{Path: key.base, Kind: key.dir + "\x00" + key.pattern, Steps: found.steps})
	}
	return found.set
}

func search(fs *source.Reader, key filesetKey) matches {
	var names []cty.Value
	w := walker{fs: fs, filesetKey: key, found: func(file string) {
		if path := filepath.Join(key.base, file); key.dir == "" {
			fs.NoteFile(path)
		} else {
			names = append(names, cty.StringVal(source.Relative(key.dir, path)))
		}
	}}
	if w.walk(""); len(names) == 0 {
		return matches{eval.Of(cty.SetValEmpty(cty.String)).Flagged(eval.Assumed), w.steps}
	}
	return matches{eval.SharedSet(names), w.steps}
}

type walker struct {
	fs *source.Reader
	filesetKey
	found func(file string)
	steps int
}

func (w *walker) walk(relative string) {
	entries := w.fs.List(filepath.Join(w.base, relative), source.AnyName)
	if w.steps += stepsPerEntry * len(entries); w.steps > limit.Steps {
		return
	}
	for _, entry := range entries {
		name := path.Join(relative, entry.Name)
		deeper := strings.Contains(w.pattern, "**") || strings.Count(name, "/") < strings.Count(w.pattern, "/")
		switch {
		case entry.Kind == source.Dir && deeper && entry.Link == "" && entry.Name != ".git" && entry.Name != terragrunt.CacheDir:
			w.walk(name)
		case entry.Kind == source.File && doublestar.MatchUnvalidated(w.pattern, name):
			w.found(name)
		}
	}
}
