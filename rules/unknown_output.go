package rules

import (
	"cmp"
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/project"
	"tglint/internal/simulate"
)

var unknownOutput = &Rule{
	name:     "unknown-output",
	severity: diag.Error,
	check:    checkUnknownOutput,
	looksAt:  simulate.OutputNames | simulate.HiddenReads,
	page: page{
		finds: "The producer's module declares no such output, or the output has no such attribute, key or element.",
		why: "The unit fails once the producer is applied, though a mock may let every plan pass. Under `try` or `lookup` the " +
			"fallback is deployed for ever. Keys and lengths follow `for_each`, `count` and child modules under the producer's " +
			"inputs; a guarded look into such a collection is a warning, and is fine if the collection is empty. In a shared file, a guarded read is fine if the producer of any unit has the " +
			"output, and one that falls back to another output of the producer is an info. What a `run_cmd` of " +
			"`terragrunt output` or a `terraform_remote_state` is asked for is checked too. " +
			"A module that cannot be read in full gives no finding. " +
			"Where one possibility could make the read right, such as an undecided condition, it is a warning that names that.",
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

func checkUnknownOutput(p *pass, u *unit) {
	for _, missing := range u.MissingOutputs {
		if !missing.MustSucceed() || missing.From.Source != simulate.RealOutputs {
			// The line does no harm here, and may be there for another unit that shares it.
			switch bestPresences(p, missing.Span.Filename)[missing.Span] {
			case simulate.Undecided:
				missing.Assumption = cmp.Or(missing.Assumption, "the producer of another unit that shares the line, whose outputs are not known, has it")
			case simulate.Present, simulate.NullOutput:
				continue
			}
		}
		p.report(p.missingOutputFinding(missing))
	}
	for _, pick := range u.MissingPicks {
		if pick.Command.Kind == project.RemoteStateEdge {
			p.report(p.missingStateOutputFinding(pick))
			continue
		}
		producer := pick.Command.Producer
		name := eval.Unknown(pick.Command.Command.Provenance).Shown(p.ShownName(u, pick.Name))
		p.report(diag.Finding{
			Message: fmt.Sprintf("%s has no output %q", producer.Name, name),
			At:      label{Span: pick.Span, Message: "never exists"},
			Related: []label{{Span: pick.Command.Span, Message: "reads the outputs of " + producer.Name}},
			Help:    outputHelp(name, p.PublicOutputs(producer)),
			Key:     "run_cmd()." + name,
		})
	}
}

func (p *pass) missingStateOutputFinding(pick simulate.MissingPick) diag.Finding {
	state := pick.Command
	f := diag.Finding{
		Message: fmt.Sprintf("%s has no output %q", state.Producer.Name, pick.Name),
		At:      label{Span: pick.Span, Message: "never exists"},
		Related: []label{{Span: state.Span, Message: "reads the state of " + state.Producer.Name}},
		Help:    outputHelp(pick.Name, p.PublicOutputs(state.Producer)),
		Key:     "terraform_remote_state." + state.Text + "." + pick.Name,
	}
	unless(&f, pick.Assumption)
	return f
}

func (p *pass) missingOutputFinding(read simulate.MissingOutput) diag.Finding {
	d, actual := read.From, read.Actual
	key, offered := read.Path[actual.Depth], p.PublicNames(actual)
	f := diag.Finding{At: label{Span: read.Span, Message: "fails once the producer is applied"}, Help: outputHelp(key, offered), Key: read.Name()}
	switch {
	case actual.Producer == nil:
		f.Message = fmt.Sprintf("the stack of dependency %q has no unit %q", d.Label, key)
	case actual.Nested:
		part := fmt.Sprintf("attribute %q", key)
		if actual.Value.Shape() == eval.Sequence {
			part = "element " + key
		}
		f.Message = fmt.Sprintf("output %q of %s has no %s", strings.Join(read.Path[:actual.Depth], "."), actual.Producer.Name, part)
		if f.Related = []label{{Span: actual.Output.Span, Message: "the output"}}; len(offered) == 0 {
			f.Help = "check the inputs of " + actual.Producer.Name + ", or guard the read with try"
		}
	default:
		f.Message = fmt.Sprintf("%s has no output %q", actual.Producer.Name, key)
	}
	if read.Collection != nil {
		f.Related = append(f.Related, label{Span: read.Collection.Span, Message: "read here"})
	}
	if d.HasMocks() && d.Mock(read.Path).Presence == simulate.Present {
		f.Related = append(f.Related, label{Span: d.MockSpan(read.Path[0]), Message: "this mock hides it from plans on a fresh tree"})
	}
	if read.Guard != nil {
		f.At.Message, f.Related = "never exists", append(f.Related, chain(read.Uses, "gets the fallback on every apply")...)
	} else if len(read.Uses) > 0 && read.Uses[0].Span.Filename != read.Span.Filename {
		f.Related = append(f.Related, label{Span: read.Uses[0].Span, Message: "needed for this"})
	}
	if read.HasRealFallback {
		f.Severity, f.Notes = diag.Info, []string{"the other output that it tries exists"}
	}
	unless(&f, read.Assumption)
	return f
}

func outputHelp(name string, offered []string) string {
	if len(offered) == 0 {
		return "declare it in the producer's module"
	}
	if near := diag.Nearest(name, offered); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	const most = 8
	if len(offered) > most {
		offered = diag.RelatedFirst(name, offered)
	}
	return "it offers " + diag.List(offered, most)
}
