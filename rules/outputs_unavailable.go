package rules

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

var outputsUnavailable = &Rule{
	name:     "outputs-unavailable",
	severity: diag.Error,
	check:    checkOutputsUnavailable,
	looksAt:  simulate.Blocks | simulate.ProducerModules | simulate.Reads,
	page: page{
		finds: "Outputs are needed, but are never fetched or never exist, and no mock stands in.",
		why: "With `skip_outputs` or `enabled = false`, the block has no `outputs`. A producer that declares no outputs always " +
			"looks unapplied, and fails its consumers even if they read nothing. And a command that starts Terraform in a unit's " +
			"directory finds no state if the unit runs in `.terragrunt-cache`, as all units do from 1.0 on.\n\n" +
			"The finding is a warning if Terragrunt may not find the producer's state. That is so if the producer has no module, " +
			"generates its backend beside its config after that folder was copied, or encrypts its state with a key that only an " +
			"input supplies. It is also so if the producer keeps a local state at a relative path, and so inside the cache. That " +
			"last case is an info if the backend is generated.",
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

func checkOutputsUnavailable(p *pass, u *unit) {
	for _, unavailable := range unavailableBlocks(p, u) {
		p.report(unavailableFinding(u, unavailable))
	}
	for read := range u.Reads {
		// A guard behind a computed skip_outputs, or behind enabled, is the usual way to make a dependency optional.
		if read.Guard == nil || read.From.Source != simulate.NoOutputs || read.From.IsOptional() || read.Maybe || len(read.Uses) == 0 {
			continue
		}
		p.report(diag.Finding{
			Severity: diag.Info,
			Message:  fmt.Sprintf("dependency %q never has outputs on apply, so %s always takes its fallback", read.From.Label, setting(read.Uses)),
			At:       cause(read.From),
			Related:  chain(read.Uses, "never gets the real value"),
			Help:     unavailableHelp[read.From.Cause],
			Key:      blockKey(read.From) + " -> fallback",
		})
	}
	for i := range u.Dependencies {
		if d := &u.Dependencies[i]; u.Excluded == nil && fetchesUnreachableState(d) {
			p.report(unreachableFinding(d))
		}
	}
	for _, h := range hiddenReads(u, simulate.Misdirected) {
		f := hiddenReadFinding(h, "finds no state, however often the producer is applied")
		f.Message = fmt.Sprintf("%s looks for the state of %s in its directory, but the unit runs in .terragrunt-cache", h.Call.Tool, h.Producer.Name)
		f.Related, f.Help, f.SuggestedFix = append(f.Related, chain(h.Uses, "never gets the real value")...), dependencyHelp(h), useDependency(h)
		p.report(f)
	}
}

func unavailableFinding(u *unit, unavailable unavailableBlock) diag.Finding {
	d, read := unavailable.Dependency, unavailable.Read
	f := diag.Finding{
		Message: fmt.Sprintf("dependency %q never has outputs on apply, so %s fails", d.Label, u.Name),
		At:      cause(d),
		Help:    unavailableHelp[d.Cause],
		Key:     blockKey(d),
	}
	if d.Cause == simulate.ProducerExcluded {
		f.At, f.Related = label{Span: d.Target.Span, Message: "has no state to read"}, []label{f.At}
	}
	if d.Source == simulate.OnlyMocks {
		f.Related = append(f.Related, label{Span: d.MocksSpan, Message: "these are all there is, and lack " + strings.Join(read.Path, ".")})
	} else if d.HasMocks() {
		f.Related = append(f.Related, label{Span: d.Allowed.Span, Message: "keeps the mocks from apply"})
	}
	if read != nil {
		f.Related = append(f.Related, label{Span: read.Span, Message: "needed here"})
	}
	unless(&f, d.Assumption())
	return f
}

func fetchesUnreachableState(d *simulate.Dependency) bool {
	fetches := d.Source == simulate.RealOutputs && d.IsCertain() && d.Producer != nil
	return fetches && d.Producer.IsDeployed() && d.Producer.State != nil && d.Producer.State.UnreachableState != nil
}

func unreachableFinding(d *simulate.Dependency) diag.Finding {
	loss, producer := d.Producer.State.UnreachableState, d.Producer.Name
	f := diag.Finding{Severity: diag.Warning, At: label{Span: loss.Span}, Related: []label{{Span: d.Header, Message: "asks for its outputs"}}}
	switch loss.Kind {
	case tgconfig.InsideCache:
		f.Message, f.Key = fmt.Sprintf("%s keeps its state inside .terragrunt-cache, so its outputs are gone when that is cleared", producer), "state in cache"
		f.At.Message, f.Help = "starts at the working copy", "start the path with get_terragrunt_dir() or get_parent_terragrunt_dir()"
		// That is the usual way to try a tree out, and works for as long as the cache lasts.
		if loss.IsGenerated {
			f.Severity = diag.Info
		}
	case tgconfig.BackendTooLate:
		f.Message, f.Key = fmt.Sprintf("the first apply of %s has no backend, so its consumers find no outputs", producer), "late backend"
		f.At.Message, f.Help = "written after the directory was copied to .terragrunt-cache", "give the file's name alone, so that it goes into the working copy"
	case tgconfig.EncryptedByInput:
		f.Message, f.Key = fmt.Sprintf("the outputs of %s cannot be decrypted: the lookup is not given the input %s", producer, loss.Variable), "key "+loss.Variable
		f.At.Message, f.Help = "the state's key is made from this", "move the settings to remote_state.encryption"
		unless(&f, "TF_VAR_"+loss.Variable+" is set where Terragrunt runs")
	case tgconfig.NoModule:
		f.Message, f.Key = fmt.Sprintf("dependency %q never has outputs: %s has no source and no .tf files", d.Label, producer), blockKey(d)
		f.At, f.Related = label{Span: d.Header, Message: "asks for its outputs"}, []label{{Span: loss.Span, Message: "names no module"}}
		f.Help = "give the producer a module; to order the units only, set skip_outputs = true"
		unless(&f, "its code is put there before the run")
	}
	return f
}

var unavailableHelp = map[simulate.Cause]string{
	simulate.Disabled:          "put the read behind the same condition as enabled, or inside try",
	simulate.Skipped:           "remove skip_outputs",
	simulate.ProducerExcluded:  "exclude this unit too, or apply the producer on its own first",
	simulate.NoOutputsDeclared: "declare the outputs in the producer's module; to order the units only, set skip_outputs = true",
}

// unavailableBlock fails its unit, since it never has the outputs that are needed.
type unavailableBlock struct {
	*simulate.Dependency
	// Read is one that needs them, or nil if fetching them is enough to fail.
	Read *tgconfig.OutputRead
}

func unavailableBlocks(p *pass, u *unit) (found []unavailableBlock) {
	failingReads := map[*simulate.Dependency]*tgconfig.OutputRead{}
	for read := range u.Reads {
		d := read.From
		if d.Source.IsNeverReal() && read.MustSucceed() && failingReads[d] == nil && (d.Source != simulate.OnlyMocks || read.StopsAt(d.Mock(read.Path))) {
			failingReads[d] = read.OutputRead
		}
	}
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		mayBeCaught := d.InReadConfig() && (d.Reach.Guard != nil || d.Reach.Maybe)
		fails := failingReads[d] != nil || d.Source == simulate.FetchFails && !mayBeCaught
		// null-output says more.
		isOfBlock := func(null missingOutput) bool { return null.From == d }
		if fails && d.IsCertain() && u.Excluded == nil && !slices.ContainsFunc(nullOutputs(p, u), isOfBlock) {
			found = append(found, unavailableBlock{d, failingReads[d]})
		}
	}
	return found
}
