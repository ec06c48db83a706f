package source_test

import (
	"strconv"
	"strings"
	"testing"

	"tglint/internal/source"
	"tglint/internal/testtree"
)

func TestASmallFileIsParsedOnceForEachContent(t *testing.T) {
	var recent source.Recent[int]
	parses := 0
	get := func(name, content string) int {
		return recent.Get(name, []byte(content), func() int { parses++; return parses })
	}
	large := strings.Repeat("x", 1<<20)
	got := [6]int{get("a", "1"), get("a", "2"), get("b", "1"), get("a", "1"), get("c", large), get("c", large)}
	testtree.Equal(t, got, [6]int{1, 2, 3, 1, 4, 5})
}

func TestFewFilesAreKeptOfAStreamThatIsTooLong(t *testing.T) {
	for files, want := range map[int]bool{100: true, 1000: false} {
		var recent source.Recent[int]
		parses := 0
		for i := range 2 * files {
			recent.Get(strconv.Itoa(i%files), nil, func() int { parses++; return 0 })
		}
		testtree.Equal(t, parses == files, want)
		testtree.Equal(t, parses > 2*files-20, !want)
	}
}
