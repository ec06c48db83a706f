package source_test

import (
	"fmt"
	"math/bits"
	"path/filepath"
	"slices"
	"testing"

	"tglint/internal/source"
	"tglint/internal/testtree"
)

func TestAnIndexFindsTheChangesThatTouchInFewQuestions(t *testing.T) {
	const size = 1000
	dir := testtree.New(t, testtree.Files{"edited/7": "", "edited/900": "", "listed/old": ""})
	files := source.New(source.Disk{}, source.Root{Dir: dir, IsRepository: true}, nil)
	var changes []*source.Change
	for i := range size {
		changes = append(changes, source.EditOf(filepath.Join(dir, "edited", fmt.Sprint(i))))
	}
	changes = append(changes, files.ChangeAt(filepath.Join(dir, "listed", "new")), files.ChangeAt(filepath.Join(dir, "other")))
	index := source.NewChangeIndex(changes)
	for name, c := range map[string]struct {
		reads, lists []string
		want         []int
	}{
		"nothing":   {},
		"two files": {reads: []string{"edited/900", "edited/7"}, want: []int{7, 900}},
		"a listing": {lists: []string{"listed"}, want: []int{size}},
	} {
		t.Run(name, func(t *testing.T) {
			reader := files.NewReader()
			for _, path := range c.reads {
				reader.NoteFile(filepath.Join(dir, path))
			}
			for _, path := range c.lists {
				reader.List(filepath.Join(dir, path), source.AnyName)
			}
			reads, questions := reader.Finish(), 0
			got := index.Find(func(change *source.Change) bool { questions++; return change.Touches(reads) })
			if !slices.Equal(got, c.want) || questions > 1+2*len(c.want)*bits.Len(size) {
				t.Errorf("got %v in %d questions, want %v", got, questions, c.want)
			}
		})
	}
}
