package ignore

import (
	"fmt"
	"testing"
)

func TestScan(t *testing.T) {
	for content, want := range map[string]string{
		"# tglint-ignore: a, b -- why\n\n# more\nx = 1\n": "[a b] 4-4;",
		"x = 1 // tglint-ignore: a\ny = 2\n":              "[a] 1-1;",
		"# tglint-ignore: a\r\nx = 1\r\n":                 "[a] 2-2;",
		"# tglint-ignore: a\nx = <<E\ntext\nE\n":          "[a] 2-4;",
		"x = 1\n# tglint-ignore-file: a\n":                "[a] 0-0;",
		"x = \"# tglint-ignore: a\"\n":                    "",
		"x = <<E\n# tglint-ignore: a\nE\n":                "",
	} {
		got := ""
		for _, c := range Scan("terragrunt.hcl", []byte(content)) {
			got += fmt.Sprintf("%v %d-%d;", c.Rules, c.Line, c.LastLine)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestCommentGoesAboveAHeredoc(t *testing.T) {
	content := []byte("a = 1\nb = <<E\ntext\nE\nc = 2\n")
	for line, want := range map[int]int{1: 1, 3: 2, 5: 5} {
		if got := LineFor(content, line); got != want {
			t.Errorf("line %d: got %d, want %d", line, got, want)
		}
	}
}
