package datafile

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// MaxPatternBraces keeps alternatives, which multiply, from a pattern.
const MaxPatternBraces = 8

const stepsPerEntry = 4

// Search looks for the files below Base that match a pattern, and names them as seen from Dir.
// Without a Dir, the files are marked as read instead.
type Search struct{ Dir, Base, Pattern string }

// Matches is the result of a search.
type Matches struct {
	Set eval.Value
	// Steps is what the search took. Each unit is charged for it, so that it does not matter which came first.
	Steps int
}

// Search searches once for the whole tree.
func (r Reader) Search(search Search) Matches {
	return r.Cache.searches.Get(r.FS, search, func() Matches {
		w := walker{fs: r.FS, Search: search}
		w.walk("")
		if len(w.names) == 0 {
			return Matches{eval.Of(cty.SetValEmpty(cty.String)).Flagged(eval.Assumed), w.steps}
		}
		return Matches{eval.SharedSet(w.names), w.steps}
	})
}

type walker struct {
	Search
	fs    *source.Reader
	names []cty.Value
	steps int
}

func (w *walker) walk(relative string) {
	entries := w.fs.List(filepath.Join(w.Base, relative), source.AnyName)
	if w.steps += stepsPerEntry * len(entries); w.steps > limit.Steps {
		return
	}
	for _, entry := range entries {
		name := path.Join(relative, entry.Name)
		deeper := strings.Contains(w.Pattern, "**") || strings.Count(name, "/") < strings.Count(w.Pattern, "/")
		switch {
		case entry.Kind == source.Dir && deeper && entry.Link == "" && entry.Name != ".git" && entry.Name != terragrunt.CacheDir:
			w.walk(name)
		case entry.Kind == source.File && doublestar.MatchUnvalidated(w.Pattern, name):
			w.found(filepath.Join(w.Base, name))
		}
	}
}

func (w *walker) found(file string) {
	if w.Dir == "" {
		w.fs.NoteFile(file)
	} else {
		w.names = append(w.names, cty.StringVal(source.Relative(w.Dir, file)))
	}
}
