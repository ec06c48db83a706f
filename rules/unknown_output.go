package rules

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
)

var unknownOutput = &Rule{
	name:     "unknown-output",
	severity: diag.Error,
	check:    checkUnknownOutput,
	page: page{
		finds: "The producer's module declares no such output or attribute.",
		why: "The unit fails once the producer is applied, though a mock may let every plan pass. Under `try` or `lookup` the " +
			"fallback is deployed for ever. In a shared file, a guarded read is fine if the producer of any unit has the " +
			"output, and one that falls back to another output of the producer is an info. What a `run_cmd` of " +
			"`terragrunt output` is asked for is checked too. A module that cannot be read in full gives no finding.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.vpc_id
}
`,
		good: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkUnknownOutput(p *pass) {
	var misses []outputRead
	for r := range p.reads {
		if r.link.Supply != simulate.RealOutputs || r.Maybe || !r.link.Certain() {
			continue
		}
		actual := p.Real(r.link, r.Path)
		// A guarded look into a map that the producer computes is a question, not a claim.
		asks := r.Guard != nil && actual.Nested && (!actual.Output.Literal || actual.Depth > 1)
		if r.lacks(actual) && actual.Presence == simulate.Absent && !asks && r.link.MergeFills(actual, r.Path) == simulate.Absent {
			misses = append(misses, r)
		}
	}
	for n := range p.units {
		for _, h := range n.Hidden {
			p.reportUnknownPicks(h)
		}
	}
	mayWork := p.guardedReadsThatMayWork(misses)
	for _, r := range misses {
		if r.node.KeepChecking(); !mayWork[r.Span] {
			f := p.unknownOutputFinding(r, p.Real(r.link, r.Path))
			if p.triesAnotherName(r) {
				f.Severity, f.Notes = diag.Info, []string{"the fallback is an output that exists"}
			}
			p.report(r.node, f)
		}
	}
}

// triesAnotherName reports whether the fallback of a read is a real output of the same producer, as after a renaming.
func (p *pass) triesAnotherName(r outputRead) bool {
	guardOf := func(read *config.OutputRead) string {
		for _, step := range read.Uses[0].Taint.Steps() {
			if step.Span == *r.Guard {
				return step.Name
			}
		}
		return ""
	}
	return r.Guard != nil && len(r.Uses) > 0 && slices.ContainsFunc(r.node.Reads, func(other *config.OutputRead) bool {
		if !other.Maybe || other.Dependency != r.Dependency || len(other.Uses) == 0 || p.Real(r.link, other.Path).Presence != simulate.Present {
			return false
		}
		return guardOf(other) == "try" || guardOf(r.OutputRead) == "can" && other.Uses[0].Span == r.Uses[0].Span
	})
}

func (p *pass) reportUnknownPicks(h *hiddenRead) {
	if h.Command == nil || h.Command.Provenance.Has(eval.Assumed) {
		return
	}
	for _, pick := range h.Command.Picks {
		// In a shared file, a guarded read may be there for another producer.
		if !h.ProducerLacks(pick.Name) || pick.Guarded && pick.Span.Filename != h.Consumer.Config {
			continue
		}
		name := eval.Unknown(h.Command.Provenance).Shown(p.ShownName(h.Consumer, pick.Name))
		p.report(h.Consumer, diag.Finding{
			Message: fmt.Sprintf("%s has no output %q", h.Producer.Name, name),
			At:      label{Span: pick.Span, Message: "never exists"},
			Related: []label{{Span: h.Span, Message: "reads the outputs of " + h.Producer.Name}},
			Help:    outputHelp(name, p.PublicOutputs(h.Producer)),
			Key:     "run_cmd()." + name,
		})
	}
}

func outputHelp(name string, offered []string) string {
	if len(offered) == 0 {
		return "declare it in the producer's module"
	}
	if near := diag.Nearest(name, offered); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "it offers " + diag.List(offered, 8)
}

func (p *pass) guardedReadsThatMayWork(misses []outputRead) map[diag.Span]bool {
	mayWork := map[diag.Span]bool{}
	if slices.ContainsFunc(misses, func(r outputRead) bool { return r.Guard != nil }) {
		for r := range p.everywhere().reads {
			if r.Guard != nil && p.Real(r.link, r.Path).Presence != simulate.Absent {
				mayWork[r.Span] = true
			}
		}
	}
	return mayWork
}

func (p *pass) unknownOutputFinding(r outputRead, actual simulate.Lookup) diag.Finding {
	key, offered := r.Path[actual.Depth], p.PublicNames(actual)
	f := diag.Finding{At: label{Span: r.Span, Message: "fails once the producer is applied"}, Key: r.Name()}
	switch {
	case actual.Producer == nil:
		f.Message = fmt.Sprintf("the stack of dependency %q has no unit %q", r.link.Label, key)
	case actual.Nested:
		part := fmt.Sprintf("attribute %q", key)
		if actual.Value.Shape() == eval.Sequence {
			part = "element " + key
		}
		f.Message = fmt.Sprintf("output %q of %s has no %s", strings.Join(r.Path[:actual.Depth], "."), actual.Producer.Name, part)
		f.Related = []label{{Span: actual.Output.Span, Message: "the output"}}
	default:
		f.Message = fmt.Sprintf("%s has no output %q", actual.Producer.Name, key)
	}
	if r.link.HasMocks() && r.link.Mock(r.Path).Presence == simulate.Present {
		f.Related = append(f.Related, label{Span: r.link.MockSpan(r.Path[0]), Message: "this mock hides it from plans on a fresh tree"})
	}
	if r.Guard != nil {
		f.At.Message, f.Related = "never exists", append(f.Related, chain(r.Uses, "gets the fallback on every apply")...)
	}
	f.Help = outputHelp(key, offered)
	if actual.Nested && len(actual.Offered()) == 0 {
		f.Help = "check the inputs of " + actual.Producer.Name + ", or guard the read with try"
	}
	return f
}
