package lint_test

import (
	"maps"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

func TestDangerousChangesToTheExample(t *testing.T) {
	type edit struct{ file, old, new string }
	rename := edit{"modules/db/main.tf", `"aws_db_instance" "main"`, `"aws_db_instance" "this"`}
	for name, c := range map[string]struct {
		edits []edit
		want  string
	}{
		"a rename while arguments change": {
			[]edit{rename, {"modules/db/main.tf", "db.t4g.small", "db.t4g.large"}, {"prod/env.hcl", "100", "200"}},
			"warning resource-destroyed modules/db/main.tf:9",
		},
		"a misspelt key leaves the inherited value": {[]edit{{"prod/env.hcl", "disk_size", "disk_sise"}}, "warning input-dropped prod/env.hcl:3"},
	} {
		t.Run(name, func(t *testing.T) {
			base := testtree.Load(t, testtree.Project("docs", "example"))
			head := maps.Clone(base)
			for _, e := range c.edits {
				head[e.file] = strings.Replace(head[e.file], e.old, e.new, 1)
			}
			dir, commit := testtree.Change(t, base, head)
			testtree.Equal(t, findingsIn(t, dir, lint.Options{Base: commit, Paths: []string{"prod/db"}}), c.want)
		})
	}
}
