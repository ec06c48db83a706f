package rules

import (
	"iter"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// passes returns a function that starts the rule's pass for a unit, and what those passes share.
func (r *Rule) passes(result *simulate.Result, options Options) (func(*unit) *pass, *checking) {
	viewOf := result.Views()
	c := &checking{rule: r, options: options, offers: project.NewIndex[*unit]("rule " + r.name)}
	p := &pass{checking: c} // One at a time is in use.
	return func(u *unit) *pass {
		p.View, p.unit = viewOf(u), u
		return p
	}, c
}

// Check returns one finding for each unit at fault.
func (r *Rule) Check(result *simulate.Result, options Options) []diag.Finding {
	if r.check == nil {
		return nil
	}
	passOf, c := r.passes(result, options)
	if r.offers != nil {
		for u := range r.unitsIn(result) {
			for _, name := range slices.Compact(slices.Sorted(slices.Values(r.offers(passOf(u), u)))) {
				c.offers.Add(u.Unit, name, u)
			}
		}
	}
	for u := range r.unitsIn(result) {
		r.check(passOf(u), u)
	}
	return append(c.findings, r.unreadableDirs(result)...)
}

func (r *Rule) unitsIn(result *simulate.Result) iter.Seq[*unit] {
	return func(yield func(*unit) bool) {
		for _, units := range [][]*unit{result.Stacks, result.Units} {
			for _, u := range units {
				isChecked := r.everyConfig || u.IsDeployed() && !u.IsStack
				if isChecked && !yield(u) {
					return
				}
			}
		}
	}
}

func (r *Rule) unreadableDirs(result *simulate.Result) (findings []diag.Finding) {
	if r.checkUnreadable == nil {
		return nil
	}
	for _, dir := range result.Unreadable {
		if _, err := result.Files.List(dir); err != nil && result.Files.Kind(dir) == source.Dir {
			f := r.checkUnreadable(dir, err)
			f.Rule, f.Units = r.name, []string{dir}
			shortenPaths(&f, result.Files.Root().Dir)
			findings = append(findings, f)
		}
	}
	return findings
}

// CheckChange is Check for a rule that needs a base.
func (r *Rule) CheckChange(review *simulate.Review, options Options) []diag.Finding {
	passOf, c := r.passes(review.Head, options)
	for _, u := range review.Units() {
		r.checkChange(passOf(u), review, u)
	}
	return c.findings
}

// CheckIgnores is Check for the ignore comments that hid none of the rules' findings.
func (r *Rule) CheckIgnores(result *simulate.Result, idle []ignore.Idle) []diag.Finding {
	if r.checkIgnores == nil {
		return nil
	}
	passOf, c := r.passes(result, Options{})
	for _, comment := range idle {
		// Nobody here can remove a comment from a remote file.
		// One for a rule that needs a base may serve another change than this one.
		named := Lookup(comment.Rule)
		if !source.InRevision(comment.Span.Filename) && (named == nil || !named.NeedsBase()) {
			r.checkIgnores(passOf(result.UnitOrStack(comment.Unit)), comment)
		}
	}
	return c.findings
}
