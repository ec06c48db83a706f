package tfeval_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/source"
	"tglint/internal/testtree"
)

var expectation = regexp.MustCompile(`# (error|warning): (.*)`)

// validationCases returns the files of each module in testdata/static_errors.txtar.
func validationCases(t *testing.T) map[string]testtree.Files {
	t.Helper()
	files, _ := testtree.Archive(testtree.Read(t, "testdata", "static_errors.txtar"))
	cases := map[string]testtree.Files{}
	for path, content := range files {
		name, inner, _ := strings.Cut(path, "/")
		if cases[name] == nil {
			cases[name] = testtree.Files{}
		}
		cases[name][inner] = content
	}
	return cases
}

func TestStaticErrors(t *testing.T) {
	for name, files := range validationCases(t) {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, files, testtree.Files{"terragrunt.hcl": ""})
			_, result := testtree.Lint(t, dir, lint.Options{})
			got := map[string]string{}
			for _, e := range result.Units[0].Module.Errors {
				level := "error"
				if e.Assumption != "" {
					level = "warning"
				}
				got[fmt.Sprint(source.Relative(dir, e.Span.Filename), ":", e.Span.Start.Line, " ", level)] += e.Message + "; " + e.Help
			}
			for path, content := range files {
				for i, line := range strings.Split(content, "\n") {
					if want := expectation.FindStringSubmatch(line); want != nil {
						place := fmt.Sprint(filepath.ToSlash(path), ":", i+1, " ", want[1])
						testtree.Contains(t, got[place], want[2])
						delete(got, place)
					}
				}
			}
			for place, text := range got {
				t.Errorf("unexpected %s: %s", place, text)
			}
		})
	}
}
