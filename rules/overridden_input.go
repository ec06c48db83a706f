package rules

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

var overriddenInput = &Rule{
	name:     "overridden-input",
	severity: diag.Warning,
	check:    checkOverriddenInput,
	looksAt:  simulate.Reads | simulate.Assignments,
	page: page{
		finds: "Another unit's output is read, but something else overrides it before it reaches the module.",
		why: "Terragrunt passes inputs as `TF_VAR_` variables, which have the lowest precedence. A variable file, `-var` or " +
			"`env_vars` silently wins, so the output never arrives. `tglint explain` shows the value that does.\n\n" +
			"An output is also lost if a later argument of `merge` replaces it, or if the unit replaces the map that holds it in " +
			"a shallow include. The same happens in a `generate` block with `if_exists = \"skip\"` whose file the module already " +
			"has.\n\n" +
			"In a shared file, a value that only some units replace is a default, and is fine. The finding is an info if the " +
			"unit's own config sets that very key.",
		bad: `
# app/main.tf
variable "vpc_id" {
  type = string
}

# app/terraform.tfvars
vpc_id = "vpc-0123"

# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
		good: `
# app/main.tf
variable "vpc_id" {
  type = string
}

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

func checkOverriddenInput(p *pass, u *unit) {
	for read := range u.Reads {
		if read.Implicit || read.From.Source.IsNeverReal() || u.Excluded != nil {
			continue
		}
		if lost, isLost := u.LossOf(read); isLost {
			reportLostRead(p, u, read, lost)
		}
		for _, use := range read.Uses {
			winner, isOverridden := u.OverrideOf(use)
			// The environment differs from run to run, and a winner that reads another unit may hold the output itself.
			isFixed := winner.Span.Filename != "" && winner.IsFixed
			if !isOverridden || !isFixed || !u.MayDeclare(use.Input) {
				continue
			}
			f := diag.Finding{
				Message: fmt.Sprintf("input %q loses to %s, so %s never arrives", use.Name, winner.By, read.Name()),
				At:      label{Span: use.Span, Message: "overridden"},
				Related: []label{{Span: read.Span, Message: "the output"}, {Span: winner.Span, Message: "wins"}},
				Help:    fmt.Sprintf("remove the variable from %s, or else the input", winner.By),
				Key:     "inputs." + use.Name,
			}
			// A unit may well pin, in a file of its own, what an include wires up for all.
			if use.Span.Filename != u.Config && winner.Span.Filename == u.Config {
				f.Severity = diag.Info
			}
			p.report(f)
		}
	}
}

func reportLostRead(p *pass, u *unit, read simulate.Read, lost tgconfig.LostRead) {
	isShared := read.Span.Filename != u.Config
	isDefault := isShared && lost.How != tgconfig.MapReplaced && usedReadsIn(p, read.Span.Filename)[read.Span]
	if isDefault || lost.How != tgconfig.FileKept && !u.MayDeclare(lost.Input) {
		return
	}
	f := diag.Finding{
		At:        label{Span: read.Span, Message: "overridden"},
		Related:   []label{{Span: lost.Winner, Message: "wins"}},
		Key:       "inputs." + lost.Name,
		Sensitive: lost.IsSecret || simulate.Masked(u.Module, lost.Input, eval.Null).Provenance().Has(eval.Secret),
	}
	switch lost.How {
	case tgconfig.Replaced:
		f.Message = fmt.Sprintf("a merge replaces the value in input %q, so %s never arrives", lost.Name, read.Name())
		f.Help = "remove the value that wins, or merge the output in last"
		if isShared && lost.Setting.Filename == u.Config {
			f.Severity = diag.Info
		}
	case tgconfig.MapReplaced:
		f.Message = fmt.Sprintf("a shallow merge replaces a whole map in input %q, so %s never arrives", lost.Name, read.Name())
		f.Help = `merge the two maps, or give the include merge_strategy = "deep"`
	case tgconfig.FileKept:
		f.Message = fmt.Sprintf("generate %q keeps the file that the module has, so %s never arrives there", lost.Name, read.Name())
		f.Related = slices.Insert(f.Related, 0, label{Span: lost.Setting, Message: "leaves an existing file alone"})
		f.Help, f.Key = `delete that file, or set if_exists = "overwrite"`, "generate."+lost.Name
	}
	p.report(f)
}

// usedReadsIn holds the reads of a file whose value reaches a setting in some unit.
func usedReadsIn(p *pass, file string) map[diag.Span]bool {
	type question string
	return simulate.Once(p.View, question(file), func() map[diag.Span]bool {
		used := map[diag.Span]bool{}
		for _, read := range readsIn(p, file) {
			used[read.Span] = used[read.Span] || len(read.Uses) > 0
		}
		return used
	})
}
