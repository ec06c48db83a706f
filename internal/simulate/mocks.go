package simulate

import (
	"slices"

	"tglint/internal/terragrunt"
)

// evaluateVariables are the commands that fail on a value which does not fit its variable.
var evaluateVariables = []terragrunt.Command{terragrunt.Plan, terragrunt.Apply, terragrunt.Destroy, "refresh", "import", "console"}

// MocksReachVariables reports whether a command that checks variables may use the mocks.
func (d *Dependency) MocksReachVariables() bool {
	return d.Cause == Disabled || slices.ContainsFunc(evaluateVariables, func(c terragrunt.Command) bool { return !d.Allowed.Forbid(c) })
}
