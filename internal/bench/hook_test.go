//go:build bench && linux

package bench

import (
	"fmt"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// BenchmarkHook commits an edit to one file after another, each with a mistake, and runs the hook on each.
// Besides ordinary units it takes two files that many units depend on.
func BenchmarkHook(b *testing.B) {
	p := build(b)
	for name, pathOf := range map[string]func(i int) string{
		"unit": func(i int) string {
			kind := []string{"vpc-1", "cluster-1", "service-2", "iam-1", "monitor-2"}[i%5]
			return fmt.Sprintf("live/account-%03d/us-east-1/%s/%s/terragrunt.hcl", 1+i%5, []string{"dev", "stage", "prod"}[i%3], kind)
		},
		"shared-producer": func(int) string { return "live/shared/us-east-1/global/kms/terragrunt.hcl" },
		"root":            func(int) string { return "root.hcl" },
	} {
		b.Run(name, func(b *testing.B) {
			dir, _ := monorepo(b, 2000, 20)
			cache, edits := b.TempDir(), 0
			measure(b, p.cached(b, dir, cache))
			compare(b, 15, func() cost {
				commit(b, dir)
				path := pathOf(edits)
				edits++
				testtree.Write(b, dir, testtree.Files{path: testtree.Read(b, dir, path) + fmt.Sprintf("\nfeature \"f%d\" {\n  default = local.typo\n}\n", edits)})
				realtools.Run(b, dir, "git", "add", path)
				warm := measure(b, p.cached(b, dir, cache, "--changed", path))
				testtree.Contains(b, warm.out, "typo")
				testtree.Equal(b, warm.out, measure(b, p.cached(b, dir, cache, "--no-cache", "--changed", path)).out)
				return warm
			}, p.parsing(b, dir))
		})
	}
}
