package starter

import "strings"

// exampleChecks are the first three recipes of the manual's page on checks.
const exampleChecks = `check "prod-stays-in-prod" {
  paths         = ["prod/**"]
  condition     = alltrue([for d in unit.dependencies : startswith(d.path, "prod/")])
  error_message = "${unit.path} depends on a unit outside prod"
}

check "pinned-source" {
  description = "A remote module is pinned to a version or a commit."
  condition = (
    unit.source == null ||
    !can(regex("::|://|^git@|^[\\w-]+\\.[\\w.-]+/", unit.source.address)) ||
    can(regex("v?\\d+\\.\\d+\\.\\d+|^[0-9a-f]{40}$", unit.source.ref))
  )
  error_message = "${unit.path} does not pin its module to a version or a commit"
}

check "has-owner" {
  condition     = try(length(unit.inputs.tags.owner), 0) > 0
  error_message = "${unit.path} has no owner tag"
}`

func (d *draft) checks() {
	d.remark("Rules of your own, over each unit as `tglint list --format json` shows it. These three are examples: fit them to your tree.")
	for line := range strings.SplitSeq(exampleChecks, "\n") {
		if line == "" {
			d.WriteString("\n")
		} else {
			d.guess("%s", line)
		}
	}
}
