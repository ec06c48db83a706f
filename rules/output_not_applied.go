package rules

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var outputNotApplied = &Rule{
	name:        "output-not-applied",
	severity:    diag.Warning,
	checkChange: checkOutputNotApplied,
	looksAt:     simulate.Blocks | simulate.ProducerModules | simulate.Reads | simulate.HiddenReads,
	page: page{
		finds: "With `--base`: the change reads something that is not in the applied state, so its plan fails.",
		why: "A plan reads the outputs that are already applied. So it does not find an output, a key or a producer that the same " +
			"change adds, renames or reshapes. The same holds for an output that stops being null, or that comes with a new " +
			"`ref`.\n\n" +
			"Mocks stand in only for a producer with no outputs at all, unless you set a merge strategy. Use `shallow` for a new " +
			"output, and `deep_map_only` for a new key within one. `terraform_remote_state` and `run_cmd` have no mocks.\n\n" +
			"If `try` hides the gap, the finding is an info, because the plan shows the fallback. Nothing is reported if the unit " +
			"already had that fallback before the change, or if it falls back to the old output.",
		base: `
# app/terragrunt.hcl
dependency "db" {
  config_path = "../db"
}

inputs = {
  db = dependency.db.outputs.host
}

# db/main.tf
output "host" { value = "db.internal" }

# db/terragrunt.hcl
`,
		bad: `
# app/terragrunt.hcl
dependency "db" {
  config_path = "../db"
}

inputs = {
  db = dependency.db.outputs.url
}

# db/main.tf
output "url" { value = "postgres://db.internal" }
`,
		good: `
# app/terragrunt.hcl
dependency "db" {
  config_path                             = "../db"
  mock_outputs                            = { url = "mock-url" }
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
  mock_outputs_merge_strategy_with_state  = "shallow"
}

inputs = {
  db = dependency.db.outputs.url
}

# db/main.tf
output "url" { value = "postgres://db.internal" }
`,
	},
}

func checkOutputNotApplied(p *pass, review *simulate.Review, u *unit) {
	if !review.Reaches(u) {
		return
	}
	for _, read := range review.UnappliedReads(u) {
		what := p.shownPath(u, read.Path)
		cause := describeGap(read.Gap, diag.List(unitNames(read.Producers), 3), what)
		f := diag.Finding{
			Message: fmt.Sprintf("the plan of %s fails, because %s", u.Name, cause),
			At:      label{Span: read.Span, Message: "a plan reads what is applied, and that cannot answer this"},
			Related: p.declarationOf(read),
			Help:    "apply " + strings.Join(unitNames(review.ApplyFirst(read)), ", then ") + " first",
		}
		if read.From != nil {
			f.Key = strings.TrimSuffix(blockKey(read.From)+".outputs."+what, ".outputs.")
		} else {
			f.Key = readKey(read.Hidden) + " " + what
		}
		switch {
		case read.Outcome == simulate.PlanFallsBack:
			f.Severity, f.Message = diag.Info, fmt.Sprintf("the plan of %s shows a fallback, because %s", u.Name, cause)
			f.Related = append(f.Related, chain(read.Uses, "the fallback in the plan, and in an apply of this unit alone")...)
		case read.StopsApply:
			f.Notes = append(f.Notes, "`run --all apply` makes this read before it applies the producer, so it fails as well")
		}
		if read.Gap == simulate.MovedAway {
			f.Help = "migrate the state of " + read.Producers[0].Name + " first"
		}
		offerMocks(review, &f, read)
		unless(&f, read.Assumption)
		p.report(f)
	}
}

func (p *pass) shownPath(u *unit, path []string) string {
	shown := make([]string, len(path))
	for i, key := range path {
		shown[i] = p.ShownName(u, key)
	}
	return strings.Join(shown, ".")
}

func describeGap(gap simulate.Gap, producer, what string) string {
	switch {
	case gap == simulate.NewProducer:
		return producer + " is new and has no state yet"
	case gap == simulate.EmptyState:
		return producer + " has no outputs until this change is applied"
	case gap == simulate.MovedAway:
		return producer + " has no state at its new address"
	case what == "":
		return fmt.Sprintf("%s has other outputs until this change is applied", producer)
	case gap == simulate.WasNull:
		return fmt.Sprintf("output %s of %s is null until this change is applied", what, producer)
	case gap == simulate.Reshaped:
		output, _, _ := strings.Cut(what, ".")
		return fmt.Sprintf("output %s of %s has another shape until this change is applied", output, producer)
	}
	return fmt.Sprintf("%s has no output %s until this change is applied", producer, what)
}

func (p *pass) declarationOf(read simulate.UnappliedRead) (labels []label) {
	if m := read.Producers[0].Module; m != nil && len(read.Path) > 0 && read.Gap <= simulate.Reshaped {
		if output, isDeclared := m.Output(read.Path[0]); isDeclared {
			labels = append(labels, label{Span: output.Span, Message: "reaches the state only with an apply"})
		}
	}
	if d := read.From; d != nil && d.HasMocks() && read.Outcome == simulate.PlanFails {
		labels = append(labels, label{Span: d.MocksSpan, Message: read.WhyMocksFail()})
	}
	return labels
}

func offerMocks(review *simulate.Review, f *diag.Finding, read simulate.UnappliedRead) {
	if read.From == nil || read.Outcome != simulate.PlanFails || read.Gap == simulate.Reshaped || read.Gap == simulate.MovedAway {
		return
	}
	f.Help += ", or give the plan a mock in mock_outputs"
	if strategy := read.Gap.MergeStrategy(); strategy != "" {
		f.Help += fmt.Sprintf(" with mock_outputs_merge_strategy_with_state = %q", strategy)
	}
	if mocks, strategy, ok := review.MocksFor(read); ok {
		text := string(hclwrite.TokensForValue(mocks).Bytes())
		f.SuggestedFix = &diag.SuggestedFix{Kind: diag.MergeMocks, Span: read.From.Header, Mocks: text, Strategy: strategy}
	}
}
