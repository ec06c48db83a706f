//go:build bench && linux

package bench

import (
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// BenchmarkChecks compares a run with ten checks, which read every costly part of the model, and one with none.
func BenchmarkChecks(b *testing.B) {
	p := build(b)
	dir, planted := monorepo(b, 2000, 20)
	checks := testtree.Read(b, "testdata", "checks.hcl")
	testtree.Equal(b, strings.Count(checks, "\ncheck "), 10)
	testtree.Write(b, dir, testtree.Files{"checks.hcl": checks})
	compare(b, 9, func() cost {
		c := measure(b, realtools.Command(b, dir, p.tglint, "--no-cache", "--format", "short", "--config", "checks.hcl"))
		testtree.Equal(b, places(c.out), planted)
		return c
	}, p.linting(b, dir, ".", &planted))
}
