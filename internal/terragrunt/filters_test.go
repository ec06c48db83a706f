package terragrunt

import (
	"strings"
	"testing"
)

func TestLeftOutBy(t *testing.T) {
	for _, c := range [][4]string{
		{"1.0.6", FiltersFile, "!./a", "a/b a/x/b c"},
		{"1.0.6", FiltersFile, "!./a/**", "a c"},
		{"1.0.6", FiltersFile, "!./a/**/b", "a c"},
		{"1.0.6", FiltersFile, "!./**/c", "a a/b a/x/b c"},
		{"1.0.6", FiltersFile, "\ufeff# old\r\n!b\r\n", "a c"},
		{"1.0.6", FiltersFile, "./a/**\nname=c\n!{a/b}", "a/x/b c"},
		{"1.0.6", FiltersFile, "./a/** | !./a/x/*", "a/b"},
		{"1.0.6", FiltersFile, "!a | !c", "a/b a/x/b"},
		{"1.0.6", FiltersFile, "c...", "a a/b a/x/b c"},
		{"1.0.6", FiltersFile, "[main...HEAD]\n!c", "a a/b a/x/b"},
		{"1.0.6", FiltersFile, "reading=x.hcl", "a a/b a/x/b c"},
		{"1.0.6", ExcludesFile, "b\na/", "c"},
		{"0.85.1", ExcludesFile, "b\na/", "a/b a/x/b c"},
		{"0.85.1", FiltersFile, "!c", "a a/b a/x/b c"},
	} {
		v, _ := ParseRelease(c[0])
		queries := ParseQueries(c[1], []byte(c[2]), v)
		var kept []string
		for unit := range strings.FieldsSeq("a a/b a/x/b c") {
			if LeftOutBy(queries, unit) == nil {
				kept = append(kept, unit)
			}
		}
		if got := strings.Join(kept, " "); got != c[3] {
			t.Errorf("%q in %s keeps %q on %s, want %q", c[2], c[1], got, c[0], c[3])
		}
	}
}
