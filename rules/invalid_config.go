package rules

import (
	"cmp"
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

var invalidConfig = &Rule{
	name:            "invalid-config",
	severity:        diag.Error,
	check:           checkInvalidConfig,
	everyConfig:     true,
	offers:          absentFileNames,
	checkUnreadable: unreadableDirFinding,
	looksAt:         simulate.Everything,
	page: page{
		finds: "A file that Terragrunt would load cannot be parsed, or is wrong whatever the environment.",
		why: "The rule finds syntax errors, unknown arguments and functions, settings that your release lacks, repeated `generate` " +
			"names and undefined locals. It finds expressions that fail on constants or on the outputs that they are given. That " +
			"includes a read of a dependency whose `config_path` is null, since Terragrunt drops such a block.\n\n" +
			"It also reports, once for each file, a missing include, a missing file for `read_terragrunt_config` or " +
			"`find_in_parent_folders`, and a missing required variable file. That is a warning if CI may well supply the file. It " +
			"is undecided if git ignores the file, the checkout leaves it out, its path depends on a variable or the tree writes " +
			"it. A missing file for `file` or `templatefile` is a warning, unless it seems to be built or secret.\n\n" +
			"Other warnings are a hook that holds `|`, `&&` or `>` although no shell runs it, a feature flag that no block " +
			"declares, and a setting that needs an experiment. A setting that newer releases refuse, such as `skip`, is a warning " +
			"as long as the tree allows an older release. A pin that names no release is an info.\n\n" +
			"A config that tglint cannot read, or that is past one of its limits, is reported here too, so that the run does not " +
			"look clean. The other units are still checked.",
		bad: `
# app/terragrunt.hcl
locals {
  name = "app"
}

inputs = {
  name = local.nmae
}
`,
		good: `
# app/terragrunt.hcl
locals {
  name = "app"
}

inputs = {
  name = local.name
}
`,
	},
}

func checkInvalidConfig(p *pass, u *unit) {
	for _, fault := range faults(u, tgconfig.Unparsable, tgconfig.Refused, tgconfig.Malformed, tgconfig.Retired, tgconfig.Invalid, tgconfig.UnreadPin) {
		f := diag.Finding{Message: fault.Detail, At: label{Span: fault.Span}, Related: slices.Clone(fault.Related), Key: fault.Subject, Cause: fault.Cause}
		if fault.Kind == tgconfig.Refused {
			f.Message, f.Key = "not checked: "+fault.Detail, diag.RefusedKey
		}
		switch {
		// A tree that uses the setting and allows an old release is likely run with one.
		case fault.Kind == tgconfig.Retired && !u.Version.SurelyHas(terragrunt.SkipRemoved):
			f.Severity, f.Cause = diag.Warning, "no release is pinned"
		case fault.Kind == tgconfig.Retired:
			f.Cause = "retired in " + fault.Span.Filename
		case fault.Kind == tgconfig.Invalid && fault.Subject == "": // An expression fails.
			followMisplaced(&f, u, fault.Span.Filename, fault.LackingFile)
		case fault.Kind == tgconfig.UnreadPin:
			f.Severity, f.Notes = diag.Info, []string{fmt.Sprintf("tglint follows %s instead", u.Version)}
			f.Help = "write a version there, or name one with --terragrunt-version"
		case fault.Kind == tgconfig.Unparsable && u.IsFilteredOut():
			f.Severity, f.Notes = diag.Info, []string{u.WhyNotDeployed}
		}
		onFeatureDefault(&f, fault.ByDefault)
		unless(&f, fault.Assumption)
		p.report(f)
	}
	for _, fault := range absentFiles(p, u) {
		p.report(absentFileFinding(p, fault))
	}
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		if !u.IsDeployed() || !d.HasRefusedMerge() {
			continue
		}
		p.report(diag.Finding{
			Message: `Terragrunt refuses the merge strategy "deep" once the producer has outputs`,
			At:      label{Span: d.MergeSpan},
			Help:    `write "deep_map_only" or "shallow"`,
			Key:     blockKey(d),
		})
	}
	for _, failure := range otherFailures(p, u) {
		p.report(failureFinding(u, failure))
	}
}

func unreadableDirFinding(dir string, err error) diag.Finding {
	return diag.Finding{Message: fmt.Sprintf("not checked: the directory cannot be read: %v", err), At: label{Span: diag.StartOf(dir)}, Key: diag.RefusedKey}
}

// absentFiles lists the files without which Terragrunt stops, and that nothing in the tree writes.
func absentFiles(p *pass, u *unit) []tgconfig.Fault {
	return slices.DeleteFunc(faults(u, tgconfig.AbsentFile), func(fault tgconfig.Fault) bool { return p.IsWritten(fault.Paths...) })
}

func absentFileNames(p *pass, u *unit) (names []string) {
	for _, fault := range absentFiles(p, u) {
		names = append(names, fault.Detail)
	}
	return names
}

// absentFileFinding is the same for all units that lack a file, and lies where the first asks for it.
func absentFileFinding(p *pass, own tgconfig.Fault) diag.Finding {
	const mostPlaces = 3
	type question struct{ detail, assumption string }
	return simulate.Once(p.View, question{own.Detail, own.Assumption}, func() diag.Finding {
		var same []tgconfig.Fault
		for _, u := range p.unitsOffering(own.Detail) {
			for _, fault := range absentFiles(p, u) {
				isListed := slices.ContainsFunc(same, func(other tgconfig.Fault) bool { return other.Span == fault.Span })
				if fault.Detail == own.Detail && fault.Assumption == own.Assumption && !isListed && len(same) <= mostPlaces {
					same = append(same, fault)
				}
			}
		}
		f := diag.Finding{
			Message: own.Detail,
			At:      label{Span: same[0].Span, Message: "Terragrunt stops without this file"},
			Help:    "correct the path, or commit the file; if it is made at run time, list it in .gitignore",
			Key:     "absent " + same[0].Subject,
		}
		for _, other := range same[1:] {
			f.Related = append(f.Related, label{Span: other.Span, Message: "here too"})
		}
		unless(&f, own.Assumption)
		return f
	})
}

// failureFinding describes an expression that fails on what another unit gives.
func failureFinding(u *unit, failure runFailure) diag.Finding {
	when := "on every apply"
	if failure.FirstOnly {
		when = "on the first apply"
	}
	f := diag.Finding{
		Message: fmt.Sprintf("%s fails %s: %s", u.Name, when, cmp.Or(failure.Message, "the outputs that it needs are not there")),
		At:      label{Span: failure.Span, Message: "fails on what it is given"},
		Help:    fmt.Sprintf("`tglint explain %s` shows the values", u.Name),
		Key:     "failure",
	}
	for _, read := range failure.Reads() {
		f.Related, f.Key = append(f.Related, label{Span: read.Span, Message: "the value comes from " + read.Message}), f.Key+" "+read.Message
	}
	onFeatureDefault(&f, failure.Provenance.Has(eval.FeatureDefault))
	return f
}
