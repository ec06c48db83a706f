package tgconfig_test

import (
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
	"tglint/internal/tgconfig"
)

func TestJSONConfigHasNestedBlocks(t *testing.T) {
	for config, want := range map[string]int{
		`{"errors": {"retry": {"net": {"retryable_errors": [".*"], "max_attempts": 2, "sleep_interval_sec": 1}}}}`: 0,
		`{"errors": {"ignore": {"safe": {"ignorable_errors": [".*"], "signals": {"retry": true}}}}}`:               0,
		`{"locals": {"terraform": "x", "data": 1}, "inputs": {"errors": "y"}}`:                                     0,
		`{"errors": {"retry": {"net": {"retryable_errors": [".*"]}}}}`:                                             1,
	} {
		dir := testtree.New(t, testtree.Files{"app/terragrunt.hcl.json": config, "app/main.tf": `output "a" { value = 1 }`})
		_, result := testtree.Lint(t, dir, lint.Options{})
		got := 0
		for _, finding := range result.Findings {
			if finding.Rule == "invalid-config" {
				got++
			}
		}
		if got != want {
			t.Errorf("%s: %d findings of invalid-config, want %d", config, got, want)
		}
	}
}

func TestSyntaxFollowsTheFileName(t *testing.T) {
	for path, want := range map[string]string{"./a.tf.json": "output", "terragrunt.hcl.json": "feature", "a.auto.tfvars.json": ""} {
		body, err := tgconfig.SyntaxOf(path).Parse(path, []byte(`{"output": {"a": {}}, "feature": {"b": {}}}`))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, block := range body.Blocks {
			got += block.Type
		}
		testtree.Equal(t, got, want)
	}
}
