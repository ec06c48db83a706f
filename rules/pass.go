package rules

import (
	"iter"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

type (
	unit       = simulate.Unit
	hiddenRead = simulate.HiddenRead
	label      = diag.Label
)

// pass is one rule's reading of one simulation.
type pass struct {
	*simulate.Result
	// review is nil unless the rule needs a base.
	review   *simulate.Review
	rule     *Rule
	options  Options
	findings []diag.Finding
}

func (p *pass) report(u *unit, f diag.Finding) {
	f.Rule, f.Units = p.rule.name, append([]string{u.Dir}, f.Units...)
	f.Related = slices.DeleteFunc(f.Related, func(l label) bool { return l.Span.Filename == "" || l.Span == f.At.Span })
	if f.SuggestedFix != nil {
		f.SuggestedFix.Consumer = u.Dir
	}
	f.Sensitive = u.FeedsSensitive(f)
	p.findings = append(p.findings, f)
}

// shortenPaths takes the paths of this machine out of the values and errors that the findings quote.
func (p *pass) shortenPaths() {
	root := p.Files.Root().Dir
	for i := range p.findings {
		f := &p.findings[i]
		// Findings share their slices with each other and with the simulation.
		f.Notes, f.Related = slices.Clone(f.Notes), slices.Clone(f.Related)
		for _, text := range []*string{&f.Message, &f.At.Message, &f.Help} {
			*text = source.Shorten(root, *text)
		}
		for j, note := range f.Notes {
			f.Notes[j] = source.Shorten(root, note)
		}
		for j, related := range f.Related {
			f.Related[j].Message = source.Shorten(root, related.Message)
		}
	}
}

// units yields the units that are applied where they lie.
func (p *pass) units(yield func(*unit) bool) {
	for _, u := range p.Units {
		if u.IsDeployed() && !yield(u) {
			return
		}
	}
}

// hiddenReads yields the hidden reads with a verdict.
func (p *pass) hiddenReads(verdict simulate.Verdict) iter.Seq[*hiddenRead] {
	return func(yield func(*hiddenRead) bool) {
		for u := range p.units {
			for _, h := range u.HiddenReads {
				if h.Verdict == verdict && !yield(h) {
					return
				}
			}
		}
	}
}

// faults yields the mistakes of some kinds within units and stack files.
func (p *pass) faults(kinds ...tgconfig.FaultKind) iter.Seq2[*unit, tgconfig.Fault] {
	return func(yield func(*unit, tgconfig.Fault) bool) {
		for u, fault := range p.Faults {
			if slices.Contains(kinds, fault.Kind) && !yield(u, fault) {
				return
			}
		}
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
