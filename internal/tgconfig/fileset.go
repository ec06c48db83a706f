package tgconfig

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tglint/internal/datafile"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

func (s *scope) fileset(call eval.Call, dir string) eval.Value {
	pattern, known := call.Args[1].AsString()
	if !known || !doublestar.ValidatePattern(pattern) {
		return eval.Unknown(call.Provenance())
	}
	if strings.Count(pattern, "{") > datafile.MaxPatternBraces {
		return s.ev.OverLimit(call.Span, call.Provenance(), fmt.Sprintf("a fileset pattern has more {…} groups than the limit of %d", datafile.MaxPatternBraces))
	}
	fixed, rest := doublestar.SplitPattern(path.Clean(pattern))
	base := source.Join(dir, fixed)
	if !s.fs.MayRead(base) {
		return s.ev.Unknown(call.Span, call.Provenance(), diag.OutsideFile, s.describeAbsence(diag.OutsideFile, base, eval.Unknown(call.Provenance())))
	}
	result := s.matches(call, datafile.Search{Dir: dir, Base: base, Pattern: rest})
	if read := s.recordFile(call, filepath.Join(base, rest)); read != nil {
		if answer, ok := s.answerFile(read); ok && answer.Fails {
			result = result.Flagged(eval.Fallback)
		} else if ok {
			result = eval.Unknown(answer.Value.OwnProvenance())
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
	if base := source.Join(s.dir, fixed); doublestar.ValidatePattern(rest) && strings.Count(rest, "{") <= datafile.MaxPatternBraces && s.fs.MayRead(base) {
		s.fs.NoteOpaque(base)
		s.matches(call, datafile.Search{Base: base, Pattern: rest})
	}
	return eval.Unknown(call.Provenance())
}

// matches searches once for the whole tree. Each unit is charged alike, so that it does not matter which came first.
func (s *scope) matches(call eval.Call, key datafile.Search) eval.Value {
	found := s.files().Search(key)
	if found.Steps <= limit.LargeWork || found.Steps > limit.Steps || !s.mayRefund(found.Steps) {
		s.ev.Spend(found.Steps, call.Span)
	} else {
		s.sharedWork = append(s.sharedWork, limit.SharedWork{Path: key.Base, Kind: key.Dir + "\x00" + key.Pattern, Steps: found.Steps})
	}
	return found.Set
}
