package rules

import (
	"cmp"
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

var moduleNotFound = &Rule{
	name:     "module-not-found",
	severity: diag.Error,
	check:    checkModuleNotFound,
	looksAt:  simulate.OwnModule,
	page: page{
		finds: "A `source`, or a local module that it calls, is not there or is not copied with it.",
		why: "Terragrunt stops before it plans. It copies only what stands before the `//` of a source, so a call of `../other` " +
			"needs the `//` above both modules. One missing folder is one finding, however many units name it. It is a warning " +
			"if the folder lies outside the repository, if a pipeline or script may put it there, or if the path hangs on the " +
			"environment. There is no finding if git ignores the folder, if it is in a submodule that is not checked out, or " +
			"if a unit writes it. A folder in a remote source counts only at a tag, a commit or an exact version.",
		bad: `
# modules/app/main.tf
variable "name" { default = "app" }

# app/terragrunt.hcl
terraform {
  source = "../modules//ap"
}
`,
		good: `
# modules/app/main.tf
variable "name" { default = "app" }

# app/terragrunt.hcl
terraform {
  source = "../modules//app"
}
`,
	},
}

func checkModuleNotFound(p *pass) {
	for _, missing := range p.MissingModules() {
		f := p.missingModule(missing)
		var told *unit
		for _, use := range missing.Uses {
			if use.Unit != told {
				told = use.Unit
				f.Related = slices.Clone(f.Related)
				p.report(told, f)
			}
		}
	}
}

// missingModule words a cause at the first line that leads to it.
func (p *pass) missingModule(missing *simulate.MissingModule) diag.Finding {
	first, isSecret := missing.Uses[0], missing.IsSecret()
	show := func(path string) string { return p.ShownPath(first.Unit, path, isSecret) }
	subject := "the source"
	if first.Block != "" {
		subject += " of " + first.Block
	}
	f := diag.Finding{
		Message: fmt.Sprintf("%s is not there, because %s does not exist", subject, show(missing.Folder)),
		At:      label{Span: first.Span, Message: "leads to " + show(first.Dir)},
		Related: otherUses(missing.Uses),
		Help:    "correct the path, or commit the folder",
		Key:     cmp.Or(first.Block, "source"),
	}
	switch {
	case first.Outside != "":
		f.Message = fmt.Sprintf("%s is not copied with the unit's code", subject)
		f.Related = []label{{Span: first.Unit.SourceSpan, Message: "Terragrunt copies only " + show(first.Outside)}}
		f.Help = "give the unit a source with a // above both modules, as in \"../modules//app\""
	case missing.Meant != "" && show(missing.Folder) == p.Relative(missing.Folder):
		f.Help = fmt.Sprintf("did you mean %s?", show(missing.Meant))
	case source.InRevision(missing.Folder):
		f.Help = "correct the folder after //, or name a ref that has it"
	}
	unless(&f, missing.Assumption)
	return f
}

// otherUses shows the next few lines that lead to the same folder.
func otherUses(uses []simulate.MissingUse) (labels []label) {
	const most = 3
	for _, use := range uses[1:] {
		if other := (label{Span: use.Span, Message: "here too"}); len(labels) < most && use.Span != uses[0].Span && !slices.Contains(labels, other) {
			labels = append(labels, other)
		}
	}
	return labels
}
