package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
)

var dependencyNotFound = &Rule{
	name:     "dependency-not-found",
	severity: diag.Error,
	check:    checkDependencyNotFound,
	page: page{
		finds: "A `config_path` or a `dependencies` path is neither a unit nor a stack.",
		why: "`run --all` stops, mocks or not. A relative path in an included file is resolved against the unit, not against " +
			"that file. The path of a disabled block need not exist.",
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

func checkDependencyNotFound(p *pass) {
	for n := range p.units {
		for _, lost := range n.Lost {
			f := diag.Finding{
				Message: fmt.Sprintf("dependency %q points at no unit", lost.Label),
				At:      label{Span: lost.Target.Span},
				Help:    "name a directory that holds a terragrunt.hcl or a terragrunt.stack.hcl",
				Key:     "dependency." + lost.Label,
			}
			if lost.Label == "" {
				f.Message, f.Key = "a dependencies path points at no unit", "dependencies"
			}
			path := eval.Unknown(lost.Target.Provenance).Shown(p.Relative(lost.Target.Path))
			switch lost.Found {
			case source.Dir:
				f.At.Message = path + " holds no terragrunt.hcl"
			case source.Missing:
				f.At.Message = path + " does not exist"
			default:
				f.At.Message = path + " is a file, not a unit's directory"
			}
			if near := p.NearestUnit(n, lost.Target.Path); near != nil && path != diag.Masked {
				f.Help = fmt.Sprintf("did you mean %q?", n.PathTo(near))
			}
			p.report(n, f)
		}
	}
}
