//go:build real

package tfeval_test

import (
	"testing"

	"tglint/internal/realtools"
)

func TestRealWhatIsKnownAtPlan(t *testing.T) {
	for _, c := range planModules(t, "plan_modules.txtar") {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if out, plans := realtools.NewTerragrunt(t, "1.0.6", c.write(t)).Run("plan"); plans != (c.verdict == "plans") {
				t.Errorf("plans = %t:\n%s", plans, out)
			}
		})
	}
}
