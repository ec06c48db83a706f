package tgconfig

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// runFilter is what narrows a run that starts in a directory.
type runFilter struct {
	dir     string
	queries []terragrunt.Query
}

var filterFiles = source.NamesOf(terragrunt.FiltersFile, terragrunt.ExcludesFile)

// filtersAbove lists the filters of the directories above one, the outermost first.
func (r *run) filtersAbove(dir string) []runFilter {
	parent, more := source.Parent(dir)
	if !more || dir == r.fs.Root().Dir {
		return nil
	}
	return r.loader.filters.Get(r.fs, sharedKey{parent, r.Unit.Version.From("")}, func() []runFilter {
		above, own := r.filtersAbove(parent), runFilter{dir: parent}
		for _, entry := range r.fs.ListNamed(parent, filterFiles) {
			if content, err := r.fs.Read(filepath.Join(parent, entry.Name)); err == nil {
				own.queries = append(own.queries, terragrunt.ParseQueries(entry.Name, content, r.Unit.Version)...)
			}
		}
		if own.queries == nil {
			return above
		}
		return append(above[:len(above):len(above)], own)
	})
}

// filteredOut returns the line that keeps the unit out of a run, or nil. Terragrunt reads only the
// files of the directory where it starts, so each directory that has some must leave the unit out.
func (r *run) filteredOut() (line *diag.Span) {
	for _, filter := range r.filtersAbove(r.Unit.Dir) {
		q := terragrunt.LeftOutBy(filter.queries, source.Relative(filter.dir, r.Unit.Dir))
		if q == nil {
			return nil
		}
		if line == nil {
			line = &diag.Span{
				Filename: filepath.Join(filter.dir, q.File),
				Start:    hcl.Pos{Line: q.Line, Column: 1, Byte: q.Start},
				End:      hcl.Pos{Line: q.Line, Column: 1 + q.End - q.Start, Byte: q.End},
			}
		}
	}
	return line
}
