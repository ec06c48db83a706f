package lint

import (
	"fmt"
	"slices"

	"tglint/internal/baseline"
	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// Result is the outcome of one run.
type Result struct {
	Simulation *simulate.Result
	// Units are the selected units.
	Units []*simulate.Unit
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
	r.Units = make([]*simulate.Unit, 0, len(r.selected))
	for _, n := range a.simulation.Units {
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
		s.withdrawUnsafeFixes(r)
	}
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
