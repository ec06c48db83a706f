package rules

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tfeval"
)

var unknownAtPlan = &Rule{
	name:     "unknown-at-plan",
	severity: diag.Error,
	check:    checkUnknownAtPlan,
	looksAt:  simulate.Everything,
	page: page{
		finds: "A `count`, `for_each`, `enabled` or import id is not known until apply.",
		why: "A plan must know which instances there are. It fails if a key, a length or a condition comes from a resource that " +
			"does not exist yet, or from a data source that waits for one. A second apply fails too, since the first created " +
			"nothing. `-target` gets past it until that resource is replaced. The lasting fix is to write the keys out, and their " +
			"values may then stay unknown.\n\n" +
			"Each unit is judged with its own inputs, which are always known at plan. A provider can fill some computed " +
			"attributes at plan, so tglint counts only `id`, `arn` and a list of other attributes as unknown. With `--base`, only " +
			"a resource that the change adds is unknown.",
		bad: `
# app/terragrunt.hcl
inputs = {}

# app/main.tf
resource "aws_iam_policy" "logs" {}

resource "aws_iam_role_policy_attachment" "this" {
  for_each   = toset([aws_iam_policy.logs.arn])
  role       = "app"
  policy_arn = each.value
}
`,
		good: `
# app/terragrunt.hcl
inputs = {}

# app/main.tf
resource "aws_iam_policy" "logs" {}

resource "aws_iam_role_policy_attachment" "this" {
  for_each   = { logs = aws_iam_policy.logs.arn }
  role       = "app"
  policy_arn = each.value
}
`,
	},
}

func checkUnknownAtPlan(p *pass, u *unit) {
	for _, t := range p.tooEarly(u, tfeval.UnknownArgument) {
		f := tooEarlyFinding(t, "its value is known only after the apply")
		f.Message = fmt.Sprintf("%s of %s depends on %s, so it is not known until apply", t.Reader, t.Block, awaitedNames(t))
		f.At.Message = "the plan fails here, on a second apply too"
		f.Help = orApplyFirst(staticAlternative(t), t)
		unless(&f, u.Module.Assumption)
		if t.Block == "import" && p.options.Review == nil {
			// An import block is most often added to a unit that has been applied.
			unless(&f, awaitedNames(t)+" is in the state already")
		}
		p.report(f)
	}
}

func staticAlternative(t tfeval.TooEarly) string {
	isDeferred := func(awaited eval.Awaited) bool { return len(awaited.WaitsFor) > 0 }
	help := "decide it by a variable or by the length of a written list, not by a computed value"
	switch t.Reader {
	case "for_each":
		help = "use a map whose keys are written out, and keep the computed values in its values"
	case "id":
		help = "build the id from inputs or from arguments that the configuration sets"
	}
	if slices.ContainsFunc(t.Awaited, isDeferred) {
		help += ", or let the data source be read at plan"
	}
	return help
}
