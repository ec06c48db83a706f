//go:build real

package tfeval_test

import (
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

func TestRealStaticErrors(t *testing.T) {
	for name, files := range validationCases(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hasError := false
			for _, content := range files {
				hasError = hasError || strings.Contains(content, "# error:")
			}
			dir := testtree.New(t, files, testtree.Files{"terragrunt.hcl": ""})
			if out, plans := realtools.NewTerragrunt(t, "1.0.6", dir).Run("plan"); plans == hasError {
				t.Errorf("plans = %t:\n%s", plans, out)
			}
		})
	}
}
