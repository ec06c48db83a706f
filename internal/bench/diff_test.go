//go:build bench && linux

package bench

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// BenchmarkDiff proves and shows one fix in each of many units, and compares that with a plain run.
func BenchmarkDiff(b *testing.B) {
	const findings = 2000
	files := testtree.Files{"vpc/terragrunt.hcl": "", "vpc/main.tf": "output \"id\" {\n  value = \"a\"\n}\n"}
	for i := range findings {
		files[fmt.Sprintf("u%d/main.tf", i)] = "variable \"v\" {}\n"
		files[fmt.Sprintf("u%d/terragrunt.hcl", i)] = "dependency \"vpc\" {\n  config_path  = \"../vpc\"\n  mock_outputs = { id = \"mock\" }\n}\n\ninputs = {\n  v = dependency.vpc.outputs.id\n}\n"
	}
	p, dir := build(b), testtree.New(b, files)
	compare(b, 5, func() cost {
		c := measure(b, realtools.Command(b, dir, p.tglint, "--diff"))
		testtree.Equal(b, strings.Count(c.out, "+  mock_outputs_allowed_terraform_commands"), findings)
		return c
	}, p.linting(b, dir, ".", nil))
}
