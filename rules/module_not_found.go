package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

var moduleNotFound = &Rule{
	name:        "module-not-found",
	severity:    diag.Error,
	check:       checkModuleNotFound,
	everyConfig: true,
	offers:      missingFolderNames,
	looksAt:     simulate.OwnModule,
	page: page{
		finds: "A `source`, or a local module that it calls, is not there or is not copied with it.",
		why: "Terragrunt stops before it plans. It copies only the folder before the `//` of a source, so a call of `../other` " +
			"needs the `//` above both modules. One missing folder is one finding, however many units name it. A folder in a " +
			"remote source is checked only at a tag, a commit or an exact version.\n\n" +
			"The finding is a warning if the folder lies outside the repository, if a pipeline or script may put it there, or if " +
			"the path depends on the environment. There is no finding if git ignores the folder, if it is in a submodule that is " +
			"not checked out, or if a unit writes it.",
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

func checkModuleNotFound(p *pass, u *unit) {
	var reported []missingCause
	for _, use := range missingModules(p, u) {
		if !slices.Contains(reported, use.cause) {
			reported = append(reported, use.cause)
			p.report(simulate.Once(p.View, use.cause, func() diag.Finding { return missingModuleFinding(p, usesWithCause(p, use.cause)) }))
		}
	}
}

// missingUse is a line that leads a unit or a stack to a missing folder.
type missingUse struct {
	tfeval.Missing
	unit *unit
	// folder is the highest directory on the way that is not there, or the one that is not copied.
	folder string
	cause  missingCause
}

// missingCause is equal for the uses that make one finding.
type missingCause struct {
	// assumption is the possibility that the folder is there when it is needed, or "".
	folder, assumption string
	// call is set for a module that is not copied, since each such call is fixed by itself.
	call diag.Span
}

// missingModules lists the sources and called modules that are not there, and that nothing in the tree accounts for.
func missingModules(p *pass, u *unit) (uses []missingUse) {
	for _, missing := range missingCode(u) {
		folder := highestMissing(p, missing.Dir)
		if isAccountedFor(p, u, missing, folder) {
			continue
		}
		c := missingCause{folder: folder, assumption: assumptionAboutFolder(p, missing, folder)}
		switch {
		case missing.Outside == "":
		case u.Module.HasSource:
			c.call = missing.Span
		case u.SurelyRunsInCache():
			c.folder = u.Dir
		default:
			// Such a tree most likely works, on an older release, and one line in its settings says so.
			c = missingCause{assumption: tgconfig.RunsInPlace}
		}
		uses = append(uses, missingUse{missing, u, folder, c})
	}
	return uses
}

// MissingModules calls a function for each line at which module-not-found reports a unit or a stack.
func MissingModules(result *simulate.Result, visit func(*simulate.Unit, tfeval.Missing)) {
	passOf, _ := moduleNotFound.passes(result, Options{})
	for u := range moduleNotFound.unitsIn(result) {
		for _, use := range missingModules(passOf(u), u) {
			visit(u, use.Missing)
		}
	}
}

func missingFolderNames(p *pass, u *unit) (folders []string) {
	for _, use := range missingModules(p, u) {
		folders = append(folders, use.cause.folder)
	}
	return folders
}

func usesWithCause(p *pass, cause missingCause) (uses []missingUse) {
	for _, u := range p.unitsOffering(cause.folder) {
		uses = append(uses, slices.DeleteFunc(missingModules(p, u), func(use missingUse) bool { return use.cause != cause })...)
	}
	return uses
}

func missingCode(u *unit) []tfeval.Missing {
	switch {
	case !u.IsDeployed() || u.Excluded != nil || u.Partial:
		return nil
	case u.Module == nil:
		return u.MissingSources
	}
	return slices.Concat(u.MissingSources, u.Module.Missing)
}

func highestMissing(p *pass, dir string) string {
	for parent, more := source.Parent(dir); more && p.Files.Kind(parent) == source.Missing; parent, more = source.Parent(dir) {
		dir = parent
	}
	return dir
}

func meantFolder(p *pass, folder string) string {
	parent := filepath.Dir(folder)
	if p.Files.Kind(folder) != source.Missing || !p.Files.MayEnter(parent) {
		return ""
	}
	var names []string
	entries, _ := p.Files.List(parent)
	for _, entry := range entries {
		if entry.Kind == source.Dir {
			names = append(names, entry.Name)
		}
	}
	if near := diag.Nearest(filepath.Base(folder), names); near != "" {
		return filepath.Join(parent, near)
	}
	return ""
}

// missingModuleFinding lies at the first line that leads to the folder.
func missingModuleFinding(p *pass, uses []missingUse) diag.Finding {
	first, meant := uses[0], meantFolder(p, uses[0].folder)
	isSecret := slices.ContainsFunc(uses, func(use missingUse) bool { return use.Flags&eval.Secret != 0 })
	show := func(path string) string { return p.ShownPath(first.unit, path, isSecret) }
	subject := "the source"
	if first.Block != "" {
		subject += " of " + first.Block
	}
	f := diag.Finding{
		Message: fmt.Sprintf("%s is not there, because %s does not exist", subject, show(first.folder)),
		At:      label{Span: first.Span, Message: "leads to " + show(first.Dir)},
		Related: otherUses(uses),
		Help:    "correct the path, or commit the folder",
		Key:     cmp.Or(first.Block, "source"),
	}
	switch {
	case first.IsHidden:
		f.Message = "the source is not copied, because the name of its folder starts with a dot"
		f.Help = "put the // after that folder, or list the folder in include_in_copy"
	case first.Outside != "":
		f.Message = fmt.Sprintf("%s is not copied with the unit's code", subject)
		f.Related = []label{{Span: first.unit.SourceSpan, Message: "Terragrunt copies only " + show(first.Outside)}}
		f.Help = "give the unit a source with a // above both modules, as in \"../modules//app\""
	case meant != "" && show(first.folder) == p.Relative(first.folder):
		f.Help = fmt.Sprintf("did you mean %s?", show(meant))
	case source.InRevision(first.folder):
		f.Help = "correct the folder after //, or name a ref that has it"
	}
	unless(&f, first.cause.assumption)
	return f
}

// otherUses shows the next few lines that lead to the same folder.
func otherUses(uses []missingUse) (labels []label) {
	const most = 3
	for _, use := range uses[1:] {
		if other := (label{Span: use.Span, Message: "here too"}); len(labels) < most && use.Span != uses[0].Span && !slices.Contains(labels, other) {
			labels = append(labels, other)
		}
	}
	return labels
}
