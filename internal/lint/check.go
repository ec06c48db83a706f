package lint

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"tglint/internal/baseline"
	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/rules"
)

// Result is the outcome of one run.
type Result struct {
	Tree *simulate.Tree
	// Units are the selected units.
	Units []*simulate.Node
	// Findings are merged across units, and sorted by place.
	Findings []diag.Finding
	// Ignored and Baselined count the findings that comments and the baseline hide.
	Ignored, Baselined int
	// Mended lists the baseline's entries that are no longer found.
	Mended []baseline.Entry
	// Crashes describe bugs in tglint.
	Crashes []string
	// BaseUnreadable, if set, is why git could not tell what has changed, so that every unit is selected.
	BaseUnreadable error

	fs       *source.Snapshot
	selected selection
	// raw holds one finding for each unit at fault in all of the tree, before anything is hidden.
	raw []diag.Finding
	// shown holds Findings before they are merged across units.
	shown []diag.Finding
	// entries is the baseline that would hide all of Findings.
	entries []baseline.Entry
}

// Selects reports whether the unit in a directory is among those asked for.
func (r *Result) Selects(dir string) bool { return r.selected[dir] }

// ByUnit returns the findings as each selected unit has them, before they are merged.
func (r *Result) ByUnit() map[string][]diag.Finding {
	byUnit := map[string][]diag.Finding{}
	for _, f := range r.shown {
		for _, dir := range f.Units {
			byUnit[dir] = append(byUnit[dir], f)
		}
	}
	return byUnit
}

// Count returns the number of findings of a severity.
func (r *Result) Count(severity diag.Severity) int {
	n := 0
	for i := range r.Findings {
		if r.Findings[i].Severity == severity {
			n++
		}
	}
	return n
}

// report fills in a result with the findings of the units that it selects.
func (s *Session) report(a *analysis, r *Result) {
	r.Units = make([]*simulate.Node, 0, len(r.selected))
	for _, n := range a.tree.Nodes {
		if r.selected[n.Dir] {
			r.Units = append(r.Units, n)
		}
	}
	for _, u := range slices.Concat(a.Stacks, a.Units) {
		if u.Crash != "" {
			r.Crashes = append(r.Crashes, fmt.Sprintf("%s: %s", s.Name(u.Dir), u.Crash))
		}
	}
	r.Ignored = len(merge(r.narrowed(a.ignored)))
	findings, baselined := s.applyBaseline(r, r.narrowed(a.shown))
	r.Baselined, r.Findings, r.shown = len(merge(baselined)), merge(findings), findings
	if !s.isProving {
		s.withdrawUnsafeRemedies(r)
	}
}

func (s *Session) runRules(tree *simulate.Tree) []diag.Finding {
	var findings []diag.Finding
	for _, rule := range rules.All() {
		// A refused file must show whatever the settings say.
		if !s.mayBeOn(rule) && rule.Name() != "invalid-config" {
			continue
		}
		for _, f := range rule.Check(tree, rules.Options{MockCommands: s.Settings.MockCommands}) {
			if f, on := s.rate(rule, f); on {
				findings = append(findings, f)
			}
		}
	}
	tree.Settle(findings)
	return findings
}

func (s *Session) unreadableDirs(configs *project.Configs) []diag.Finding {
	var findings []diag.Finding
	for _, dir := range configs.Unreadable {
		if _, err := configs.Files.List(dir); err != nil && !s.Settings.Excludes(dir) && configs.Files.Kind(dir) == source.Dir {
			findings = append(findings, diag.Finding{
				Rule: "invalid-config", Severity: diag.Error, Key: diag.RefusedKey, Units: []string{dir},
				Message: fmt.Sprintf("not checked: the directory cannot be read: %v", err), At: diag.Label{Span: diag.StartOf(dir)},
			})
		}
	}
	return findings
}

// narrowed keeps the findings of the selected units.
func (r *Result) narrowed(findings []diag.Finding) []diag.Finding {
	var kept []diag.Finding
	for _, f := range findings {
		if f.Units = slices.DeleteFunc(slices.Clone(f.Units), func(dir string) bool { return !r.selected[dir] }); len(f.Units) > 0 {
			kept = append(kept, f)
		}
	}
	return kept
}

func compareCauses(a, b diag.Finding) int {
	return cmp.Or(diag.CompareSpans(a.At.Span, b.At.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Key, b.Key))
}

// merge makes one finding of each cause. The first unit in which it is worst speaks for the others.
func merge(findings []diag.Finding) []diag.Finding {
	slices.SortStableFunc(findings, func(a, b diag.Finding) int { return cmp.Or(compareCauses(a, b), cmp.Compare(b.Severity, a.Severity)) })
	merged := []diag.Finding{}
	for _, f := range findings {
		if last := len(merged) - 1; last >= 0 && compareCauses(merged[last], f) == 0 {
			merged[last].Units = append(merged[last].Units, f.Units...)
			merged[last].Sensitive = merged[last].Sensitive || f.Sensitive
		} else {
			merged = append(merged, f)
		}
	}
	for i := range merged {
		merged[i].Units = slices.Compact(slices.Sorted(slices.Values(merged[i].Units)))
	}
	return merged
}

// fingerprint names each cause by rule, file and key, and by its rank among those that share all three.
func (s *Session) fingerprint(findings []diag.Finding) {
	slices.SortStableFunc(findings, compareCauses)
	ranks := map[[3]string]int{}
	for i := range findings {
		f := &findings[i]
		if i > 0 && compareCauses(findings[i-1], *f) == 0 {
			f.Fingerprint = findings[i-1].Fingerprint
			continue
		}
		name := [3]string{f.Rule, source.Relative(s.Root(), f.At.Span.Filename), f.Key}
		ranks[name]++
		f.Fingerprint = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %d", name, ranks[name])))
	}
}
