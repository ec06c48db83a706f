//go:build bench && linux

package bench

import (
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// BenchmarkChecks compares a run with ten checks, which read every costly part of the model, and one with none.
// In the second case every unit fails one of them, for a line of root.hcl.
func BenchmarkChecks(b *testing.B) {
	p := build(b)
	dir, planted := monorepo(b, 2000, 20)
	checks := testtree.Read(b, "testdata", "checks.hcl")
	testtree.Equal(b, strings.Count(checks, "\ncheck "), 10)
	testtree.Write(b, dir, testtree.Files{"checks.hcl": checks})
	testtree.Write(b, dir, testtree.Files{"failing.hcl": strings.ReplaceAll(checks, "tags.Company", "tags.Owner")})
	for file, findings := range map[string]int{"checks.hcl": 0, "failing.hcl": 1} {
		b.Run(file, func(b *testing.B) {
			compare(b, 9, func() cost {
				c := measure(b, realtools.Command(b, dir, p.tglint, "--no-cache", "--format", "short", "--config", file))
				testtree.Equal(b, strings.Count(c.out, "[check."), findings)
				return c
			}, p.linting(b, dir, ".", &planted))
		})
	}
}
