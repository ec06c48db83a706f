//go:build bench && linux

package bench

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// BenchmarkUnitDiff runs `diff --base` after an edit to one unit and after one to root.hcl, and compares each with a plain run.
func BenchmarkUnitDiff(b *testing.B) {
	p := build(b)
	for _, edit := range []struct{ name, path, old, new, want string }{
		{"one-unit", "live/account-002/us-east-1/dev/cluster-1/terragrunt.hcl", "lower(local.name)", "upper(local.name)", "~ input name in"},
		{"root", "root.hcl", "local.settings.tags, {", `local.settings.tags, { Owner = "platform" }, {`, "2000 to update"},
	} {
		b.Run(edit.name, func(b *testing.B) {
			dir, planted := monorepo(b, 2000, 20)
			commit(b, dir)
			testtree.Write(b, dir, testtree.Files{edit.path: strings.Replace(testtree.Read(b, dir, edit.path), edit.old, edit.new, 1)})
			compare(b, 5, p.diffing(b, dir, edit.want), p.linting(b, dir, ".", &planted))
		})
	}
}

// BenchmarkMovedBlocks renames thousands of resources, each with a moved block, and compares the diff with a plain run.
func BenchmarkMovedBlocks(b *testing.B) {
	const resource = "resource \"aws_sqs_queue\" \"%s%d\" {\n  name = \"queue-%[2]d\"\n}\n"
	var before, after strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&before, resource, "old", i)
		fmt.Fprintf(&after, resource+"moved {\n  from = aws_sqs_queue.old%[2]d\n  to = aws_sqs_queue.new%[2]d\n}\n", "new", i)
	}
	p := build(b)
	dir, _ := testtree.Change(b, testtree.Files{"terragrunt.hcl": "", "main.tf": before.String()}, testtree.Files{"terragrunt.hcl": "", "main.tf": after.String()})
	compare(b, 3, p.diffing(b, dir, "5000 to move"), p.linting(b, dir, ".", nil))
}

func (p programs) diffing(b *testing.B, dir, want string) func() cost {
	b.Helper()
	return func() cost {
		c := measure(b, realtools.Command(b, dir, p.tglint, "diff", "--base", "HEAD"))
		testtree.Contains(b, c.out, want)
		return c
	}
}
