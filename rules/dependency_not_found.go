package rules

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

var dependencyNotFound = &Rule{
	name:     "dependency-not-found",
	severity: diag.Error,
	check:    checkDependencyNotFound,
	looksAt:  simulate.Blocks,
	page: page{
		finds: "A `config_path` or a `dependencies` path is neither a unit nor a stack.",
		why: "`run --all` stops, whether or not there are mocks. Note that a relative path in an included file starts at the unit, " +
			"and not at that file. The path of a disabled block need not exist. A stack is named by its directory, and has " +
			"outputs from Terragrunt 1.1 on.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vcp"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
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

func checkDependencyNotFound(p *pass, u *unit) {
	for i := range u.Dependencies {
		if d := &u.Dependencies[i]; asksOldReleaseForStack(u, d) {
			p.report(unreadableStackFinding(u, d))
		}
	}
	for _, unresolved := range u.UnresolvedPaths {
		f := diag.Finding{
			Message: fmt.Sprintf("dependency %q points at no unit", unresolved.Label),
			At:      label{Span: unresolved.Span},
			Help:    "name a directory that holds a terragrunt.hcl or a terragrunt.stack.hcl",
			Key:     "dependency." + unresolved.Label,
			Cause:   unresolved.Path,
		}
		if unresolved.Label == "" {
			f.Message, f.Key = "a dependencies path points at no unit", "dependencies"
		}
		path := p.ShownPath(u, unresolved.Path, unresolved.Provenance.Has(eval.Secret))
		switch unresolved.Found {
		case source.Dir:
			f.At.Message = path + " holds no terragrunt.hcl"
		case source.Missing:
			f.At.Message = path + " does not exist"
		default:
			f.At.Message = path + " is a file, not a unit's directory"
		}
		if near := p.MeantUnit(unresolved.Path); near != nil && path == p.Relative(unresolved.Path) {
			f.Help = fmt.Sprintf("did you mean %q?", u.PathTo(near.Dir))
		}
		if strings.HasPrefix(unresolved.Written, "..") && slices.Contains(u.Includes, unresolved.Span.Filename) {
			f.Notes = []string{"a relative path in an included file starts at the unit, not at that file"}
		}
		onFeatureDefault(&f, unresolved.Provenance.Has(eval.FeatureDefault))
		p.report(f)
	}
}

// asksOldReleaseForStack reports whether a block fetches the outputs of a stack, under a release that cannot.
func asksOldReleaseForStack(u *unit, d *simulate.Dependency) bool {
	fetches := u.Excluded == nil && d.Enabled.SurelyIs(true) && d.SkipOutputs.SurelyIs(false)
	return d.Stack != "" && fetches && !u.Version.Has(terragrunt.StackDependencies)
}

func unreadableStackFinding(u *unit, d *simulate.Dependency) diag.Finding {
	f := diag.Finding{
		Message: fmt.Sprintf("dependency %q points at a stack, and Terragrunt %s reads the outputs of units only", d.Label, u.Version),
		At:      label{Span: d.Target.Span, Message: "holds no terragrunt.hcl"},
		Help:    fmt.Sprintf("name one of the stack's units, or move to Terragrunt %s", terragrunt.StackDependencies),
		Key:     blockKey(d),
	}
	unless(&f, u.Version.StackExperimentAssumption())
	return f
}
