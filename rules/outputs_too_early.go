package rules

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

var outputsTooEarly = &Rule{
	name:        "outputs-too-early",
	severity:    diag.Error,
	check:       checkOutputsTooEarly,
	everyConfig: true,
	looksAt:     simulate.Blocks | simulate.Reads | simulate.HiddenReads,
	page: page{
		finds: "Outputs come through `read_terragrunt_config` or an exposed include, where Terragrunt gives null or a mock.",
		why: "Terragrunt fetches no outputs while it builds the graph. In a config that `locals` reads, they are therefore null or " +
			"the mock. Releases before 0.89 do fetch them then, and cache the empty answer. An exposed include never carries " +
			"outputs, and if it has a `dependency` block, its `inputs` are null in `locals`.",
		bad: `
# deps.hcl
dependency "vpc" {
  config_path = "vpc"
}

# app/terragrunt.hcl
dependencies {
  paths = ["../vpc"]
}

locals {
  vpc_id = read_terragrunt_config("../deps.hcl").dependency.vpc.outputs.id
}

inputs = {
  vpc_id = local.vpc_id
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

func checkOutputsTooEarly(p *pass, u *unit) {
	const help = "declare the dependency block in the unit, or in a file that it includes, and read its outputs in inputs"
	for _, h := range hiddenReads(u, simulate.TooEarly) {
		if h.Kind != project.ReadConfigEdge {
			continue
		}
		f := hiddenReadFinding(h, fmt.Sprintf("evaluated in %s, before %s is applied", h.Position, h.Producer.Name))
		message, labels := readConfigConsequence(h)
		f.Message, f.Related, f.Help = message, append(f.Related, labels...), help
		if h.FetchesInDiscovery() {
			f.Notes = append(f.Notes, fmt.Sprintf("Terragrunt %s fetches and caches these outputs while it builds the graph; %s and later do not",
				h.Consumer.Version, terragrunt.DiscoverySkipsOutputs))
		} else {
			f.Message = fmt.Sprintf("%s needs an output of %s before anything is applied, so `run --all` never starts", h.Consumer.Name, h.Producer.Name)
			f.Related, f.At = f.Labels(), label{Span: h.DiscoveryFailure.Span, Message: "no real output exists yet, and no mock stands in"}
		}
		p.report(f)
	}
	for _, read := range u.Unit.Reads {
		if !readsThroughExposedInclude(u, read) {
			continue
		}
		p.report(diag.Finding{
			Message: fmt.Sprintf("the outputs of dependency %q are always null when read through an include", read.Dependency.Label),
			At:      label{Span: read.Span, Message: "an exposed include carries no outputs"},
			Related: chain(read.Uses, "never gets the real value"),
			Help:    fmt.Sprintf("read %s in inputs: the included block is already the unit's own", read.Name()),
			Key:     read.Name(),
		})
	}
	for _, fault := range faults(u, tgconfig.ExposedInputs) {
		p.report(diag.Finding{
			Message: "the inputs of this include are null while Terragrunt builds the graph, so `run --all` never starts",
			At:      label{Span: fault.Span, Message: "evaluated before any output exists"},
			Related: slices.Clone(fault.Related),
			Help:    "use the value in inputs, or share it through the included file's locals",
			Key:     "include." + fault.Subject,
		})
	}
}

func readsThroughExposedInclude(u *unit, read *tgconfig.OutputRead) bool {
	matters := len(read.Path) > 0 && !read.Maybe && (read.Guard == nil || len(read.Uses) > 0)
	return u.IsDeployed() && !u.IsStack && read.Route == tgconfig.ThroughExposedInclude && matters
}
