package rules

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

type (
	unit       = simulate.Unit
	hiddenRead = simulate.HiddenRead
	label      = diag.Label
)

// pass is one rule's check of one unit. Its view is the only way to the rest of the tree.
type pass struct {
	simulate.View
	*checking
	unit *unit
}

// checking is what a rule's passes over one simulation share.
type checking struct {
	rule     *Rule
	options  Options
	offers   *project.Index[*unit]
	findings []diag.Finding
}

// unitsOffering lists, in the order of the tree, the units for which the rule's offers function returns a name.
func (p *pass) unitsOffering(name string) []*unit { return p.offers.Find(p.unit.Unit, name) }

// report adds a finding of the pass's unit. Those of several units with one place and key are merged into one later.
func (p *pass) report(f diag.Finding) {
	u := p.unit
	// Findings share their slices with each other and with the simulation.
	f.Notes, f.Related = slices.Clone(f.Notes), slices.Clone(f.Related)
	f.Rule, f.Units = p.rule.name, append([]string{u.Dir}, f.Units...)
	f.Related = slices.DeleteFunc(f.Related, func(l label) bool { return l.Span.Filename == "" || l.Span == f.At.Span })
	if f.SuggestedFix != nil {
		f.SuggestedFix.Consumer = u.Dir
	}
	f.Sensitive = f.Sensitive || u.FeedsSensitive(f)
	p.moveToOwnLine(u, &f)
	isError := f.Severity == diag.Error || f.Severity == diag.Off && p.rule.severity == diag.Error
	if isError && !u.IsStack {
		unless(&f, u.Assumption) // The config may be the wrong one.
	}
	shortenPaths(&f, p.Files.Root().Dir)
	p.findings = append(p.findings, f)
}

// shortenPaths takes the paths of this machine out of the values and errors that a finding quotes.
func shortenPaths(f *diag.Finding, root string) {
	for _, text := range []*string{&f.Message, &f.At.Message, &f.Help} {
		*text = source.Shorten(root, *text)
	}
	for i, note := range f.Notes {
		f.Notes[i] = source.Shorten(root, note)
	}
	for i, related := range f.Related {
		f.Related[i].Message = source.Shorten(root, related.Message)
	}
}

// unless lowers a finding that one possibility could do away with, and names that. With none, it does nothing.
func unless(f *diag.Finding, possibility string) {
	if possibility != "" && f.Severity != diag.Info {
		f.Severity, f.Notes = diag.Warning, append(f.Notes, "this holds unless "+possibility)
	}
}

func onFeatureDefault(f *diag.Finding, restsOnDefault bool) {
	if restsOnDefault {
		unless(f, simulate.FeatureAssumption)
	}
}
