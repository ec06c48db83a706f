package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var unorderedLookup = &Rule{
	name:     "unordered-lookup",
	severity: diag.Warning,
	check:    checkUnorderedLookup,
	looksAt:  simulate.OwnModule | simulate.Everything,
	page: page{
		finds: "A data source looks up by name or tag what another unit creates, and this unit does not depend on that one.",
		why: "The first apply fails, or a data source such as `aws_subnets` is silently empty. The second apply works. A " +
			"dependency puts the applies in order, but a plan of a tree with no state still finds nothing. `--fix` adds that " +
			"dependency, unless it cannot read the settings of the providers.\n\n" +
			"tglint compares the evaluated names and tags of common AWS, Azure and Google types. The two providers must agree on " +
			"the account, subscription or project, and on the region. If neither names an account, the units must be neighbours " +
			"or lie in one environment, and must not keep their states in different buckets. A lookup within a VPC or a key vault " +
			"counts if both units get its id from the same place.\n\n" +
			"With `--base`, the finding is an info if the base has created the object and the change deletes no dependency.",
		bad: `
# queue/terragrunt.hcl
inputs = {}

# queue/main.tf
resource "aws_sqs_queue" "jobs" {
  name = "jobs"
}

# worker/main.tf
data "aws_sqs_queue" "jobs" {
  name = "jobs"
}

# worker/terragrunt.hcl
inputs = {}
`,
		good: `
# queue/terragrunt.hcl
inputs = {}

# queue/main.tf
resource "aws_sqs_queue" "jobs" {
  name = "jobs"
}

# worker/main.tf
data "aws_sqs_queue" "jobs" {
  name = "jobs"
}

# worker/terragrunt.hcl
dependencies {
  paths = ["../queue"]
}
`,
	},
}

func checkUnorderedLookup(p *pass, u *unit) {
	for _, h := range hiddenReads(u, simulate.Racing) {
		lookup, producer := h.Lookup, h.Producer.Name
		if lookup == nil {
			continue
		}
		f := diag.Finding{
			Message: fmt.Sprintf("%s looks up what %s creates, and no dependency puts it first", u.Name, producer),
			At:      label{Span: h.Span, Message: "fails until " + producer + " is applied"},
			Related: []label{
				{Span: lookup.Block.Value().NamedAt, Message: "asks for " + lookup.Criteria()},
				{Span: h.Product, Message: "created only when " + producer + " is applied"},
			},
			Key: h.Text + " -> " + p.Relative(h.Producer.Dir),
		}
		if lookup.MayBeEmpty {
			f.At.Message = "silently finds nothing of " + producer + " on the first apply"
		}
		f.Help, f.SuggestedFix = addEdge(h)
		if !lookup.IsInKnownPlace() {
			f.SuggestedFix = nil
			unless(&f, "the providers of the two units, whose settings are not known, use different accounts or regions")
		}
		if lookup.IsReversed {
			f.Help, f.SuggestedFix = fmt.Sprintf("%s waits for %s, so move %s to a unit that comes before both", producer, u.Name, lookup.Resource), nil
		}
		if review := p.options.Review; review != nil && review.HasApplied(h) && !review.DropsOrder(h) {
			onlyWithNoState(&f, "the base has created it")
		}
		p.report(f)
	}
}
