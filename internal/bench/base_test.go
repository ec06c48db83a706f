//go:build bench && linux

package bench

import (
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// BenchmarkBase reviews an edit to one unit, and compares that with a plain run.
func BenchmarkBase(b *testing.B) {
	const path = "live/account-002/us-east-1/dev/cluster-1/terragrunt.hcl"
	p := build(b)
	dir, planted := monorepo(b, 2000, 20)
	commit(b, dir)
	testtree.Write(b, dir, testtree.Files{path: strings.Replace(testtree.Read(b, dir, path), "lower(local.name)", "upper(local.name)", 1)})
	reviewing := func() cost {
		c := measure(b, realtools.Command(b, dir, p.tglint, "--format", "short", "--base", "HEAD"))
		testtree.Equal(b, c.out, "")
		return c
	}
	compare(b, 9, reviewing, p.linting(b, dir, ".", &planted))
}
