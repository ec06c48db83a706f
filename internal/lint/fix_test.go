package lint_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// fixAll writes every fix, and returns how many there were.
func fixAll(t *testing.T, dir string) int {
	t.Helper()
	session, result := testtree.Lint(t, dir, lint.Options{})
	fixes, err := session.FixAll(t.Context(), result, nil)
	testtree.Must(t, err)
	for _, change := range fixes.Changes {
		testtree.Must(t, change.Write())
	}
	return fixes.Fixed
}

func TestHeadlineFix(t *testing.T) {
	const config = "prod/dns-child/terragrunt.hcl"
	for name, change := range map[string]func(string) string{
		"as it is":      func(text string) string { return text },
		"as on Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			files := testtree.Case(t, "dns-child-zones")
			files[config] = change(files[config])
			dir := testtree.New(t, files)
			testtree.Equal(t, fixAll(t, dir), 1)
			testtree.Equal(t, testtree.Read(t, dir, config), change(testtree.Case(t, "dns-child-zones-fixed")[config]))
			testtree.Equal(t, fixAll(t, dir), 0)
		})
	}
}

// TestFixes holds each file against its PATH.fixed, or against itself if there is none.
func TestFixes(t *testing.T) {
	eachArchive(t, "fixes", func(t *testing.T, dir string, _ []string) {
		t.Helper()
		before := testtree.Load(t, dir)
		testtree.Contains(t, testtree.Findings(testtree.Lint(t, dir, lint.Options{})), "hcl:")
		fixAll(t, dir)
		for path, want := range before {
			if fixed, changes := before[path+".fixed"]; changes {
				want = fixed
			}
			testtree.Equal(t, testtree.Read(t, filepath.Join(dir, path)), want)
		}
		testtree.Equal(t, fixAll(t, dir), 0)
	})
}
