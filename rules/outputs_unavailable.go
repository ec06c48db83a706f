package rules

import (
	"fmt"
	"strings"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var outputsUnavailable = &Rule{
	name:     "outputs-unavailable",
	severity: diag.Error,
	check:    checkOutputsUnavailable,
	page: page{
		finds: "Outputs are needed, but are never fetched or never exist, and no mock stands in.",
		why: "With `skip_outputs` or `enabled = false` the block has no `outputs`. A producer without outputs looks unapplied " +
			"for ever, and fails its consumers even if they read nothing. Terraform started in a unit's directory finds no " +
			"state when the unit runs in `.terragrunt-cache`, as all do from 1.0 on.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  skip_outputs                            = true
  mock_outputs                            = { id = "mock" }
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
		good: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  mock_outputs                            = { id = "mock" }
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkOutputsUnavailable(p *pass) {
	failingReads := map[*link]outputRead{}
	// A read of a null output has a finding of its own, which says more.
	readsNull := map[*link]bool{}
	for r := range p.reads {
		switch l := r.link; {
		case l.Supply < simulate.OnlyMocks:
		case r.Guard != nil:
			p.reportEndlessFallback(r)
		case r.mustSucceed() && (l.Supply != simulate.OnlyMocks || r.lacks(l.Mock(r.Path))):
			if _, seen := failingReads[l]; !seen {
				failingReads[l] = r
			}
			readsNull[l] = readsNull[l] || l.Supply == simulate.FetchFails && l.Cause == simulate.ProducerSilent && p.Real(l, r.Path).Presence == simulate.NullOutput
		}
	}
	for n, l := range p.links {
		r, isRead := failingReads[l]
		mayBeCaught := l.Borrowed && (l.Reach.Guard != nil || l.Reach.Maybe)
		if (isRead || l.Supply == simulate.FetchFails && !mayBeCaught) && l.Certain() && !readsNull[l] && n.Excluded == nil {
			p.report(n, unavailableFinding(n, l, r.OutputRead))
		}
	}
	for h := range p.hidden(simulate.Misdirected) {
		f := hazard(h, "finds no state, however often the producer is applied")
		f.Message = fmt.Sprintf("%s looks for the state of %s in its directory, but the unit runs in .terragrunt-cache", h.Call.Tool, h.Producer.Name)
		f.Related, f.Help, f.SuggestedFix = append(f.Related, chain(h.Uses, "never gets the real value")...), dependencyHelp(h), useDependency(h)
		p.report(h.Consumer, f)
	}
}

// A guard behind a computed skip_outputs, or behind enabled, is the usual way to make a dependency optional.
func (p *pass) reportEndlessFallback(r outputRead) {
	if l := r.link; l.Cause == simulate.Skipped && l.Supply == simulate.NoOutputs && l.SkipOutputs.Literal && !r.Maybe && len(r.Uses) > 0 {
		p.report(r.node, diag.Finding{
			Severity: diag.Info,
			Message:  fmt.Sprintf("dependency %q never has outputs on apply, so %s always takes its fallback", l.Label, setting(r.Uses)),
			At:       l.CauseLabel(),
			Related:  chain(r.Uses, "never gets the real value"),
			Help:     unavailableHelp[l.Cause],
			Key:      "dependency." + l.Label + " -> fallback",
		})
	}
}

// unavailableFinding describes a block that fails its unit, at a read if one is given.
func unavailableFinding(n *node, l *link, read *config.OutputRead) diag.Finding {
	f := diag.Finding{
		Message: fmt.Sprintf("dependency %q never has outputs on apply, so %s fails", l.Label, n.Name),
		At:      l.CauseLabel(),
		Help:    unavailableHelp[l.Cause],
		Key:     "dependency." + l.Label,
	}
	if l.Cause == simulate.ProducerExcluded {
		f.At, f.Related = label{Span: l.Target.Span, Message: "has no state to read"}, []label{f.At}
	}
	if l.Supply == simulate.OnlyMocks {
		f.Related = append(f.Related, label{Span: l.MocksSpan, Message: "these are all there is, and lack " + strings.Join(read.Path, ".")})
	} else if l.HasMocks() {
		f.Related = append(f.Related, label{Span: l.Allowed.Span, Message: "keeps the mocks from apply"})
	}
	if read != nil {
		f.Related = append(f.Related, label{Span: read.Span, Message: "needed here"})
	}
	return f
}

var unavailableHelp = map[simulate.Cause]string{
	simulate.Disabled:         "put the read behind the same condition as enabled, or inside try",
	simulate.Skipped:          "remove skip_outputs",
	simulate.ProducerExcluded: "exclude this unit too, or apply the producer on its own first",
	simulate.ProducerSilent:   "declare the outputs in the producer's module; to order the units only, set skip_outputs = true",
}
