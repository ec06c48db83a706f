package lint

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/baseline"
	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// Result is the outcome of one run.
type Result struct {
	// Simulation is that of the first environment.
	Simulation *simulate.Result
	// Reviews holds the change as each environment has it, under --base.
	Reviews []*simulate.Review
	// Units are the selected units.
	Units []*simulate.Unit
	// Findings are merged across units, and sorted by place.
	Findings []diag.Finding
	// Ignored and Baselined count the findings that comments and the baseline hide.
	Ignored, Baselined int
	// InBase counts those that the base has too.
	InBase int
	// StaleEntries lists the baseline's entries that are no longer found.
	StaleEntries []baseline.Entry
	// Weakened names the ways in which the change asks less in the settings, under --base.
	Weakened []string
	// Crashes describe bugs in tglint.
	Crashes []string
	// BaseUnreadable, if set, is why git could not tell what has changed, so that every unit is selected.
	BaseUnreadable error

	fs       *source.Snapshot
	views    []*view
	selected selection
	// raw holds one finding for each unit at fault in all of the tree, before anything is hidden.
	raw []diag.Finding
	// shown holds Findings before they are merged across units.
	shown []diag.Finding
	// modulesPastLimits holds those of the selected modules that no unit reaches.
	modulesPastLimits []*tgconfig.UnreachedModule
	// entries is the baseline that would hide all of Findings.
	entries []baseline.Entry
}

// Selects reports whether the unit in a directory is among those asked for.
func (r *Result) Selects(dir string) bool { return r.selected[dir] }

// SimulationOf returns the simulation of the first environment that covers a unit and has it.
func (r *Result) SimulationOf(dir string) *simulate.Result { return r.viewsOf(dir)[0].simulation }

// viewsOf lists the environments that cover a unit and have it, or else all.
func (r *Result) viewsOf(dir string) []*view {
	views := slices.DeleteFunc(slices.Clone(r.views), func(v *view) bool { return !v.covers(dir) || v.simulation.UnitOrStack(dir) == nil })
	if len(views) == 0 {
		return r.views
	}
	return views
}

// ByEnvironment returns the selected units of each environment, with its simulation, and no findings.
func (r *Result) ByEnvironment() []*Result {
	parts := make([]*Result, len(r.views))
	for i, v := range r.views {
		part := &Result{Simulation: v.simulation, views: []*view{v}, fs: v.Files, selected: selection{}, modulesPastLimits: r.modulesPastLimits}
		for dir := range r.selected {
			part.selected[dir] = v.covers(dir)
		}
		part.Units = slices.DeleteFunc(slices.Clone(v.simulation.Units), func(u *simulate.Unit) bool { return !part.selected[u.Dir] })
		parts[i] = part
	}
	return parts
}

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
	isListed := make(map[string]bool, len(r.selected))
	for _, v := range a.views {
		for _, u := range v.simulation.Units {
			if r.selected[u.Dir] && v.covers(u.Dir) && !isListed[u.Dir] {
				r.Units, isListed[u.Dir] = append(r.Units, u), true
			}
		}
		for _, u := range slices.Concat(v.Stacks, v.Units) {
			if u.Crash != "" {
				r.Crashes = append(r.Crashes, fmt.Sprintf("%s: %s", s.Name(u.Dir), u.Crash))
			}
		}
	}
	slices.SortFunc(r.Units, func(a, b *simulate.Unit) int { return strings.Compare(a.Dir, b.Dir) })
	r.Ignored = len(s.merge(r.narrowed(a.ignored)))
	findings, baselined := s.applyBaseline(r, r.narrowed(a.shown))
	if a.base != nil {
		var old []diag.Finding
		findings, old = a.newFindings(findings)
		r.InBase, r.Weakened = len(s.merge(old)), s.weakenedSince(a.base.setup, a)
	}
	r.Baselined, r.Findings, r.shown = len(s.merge(baselined)), s.merge(findings), findings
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

// Edges lists the edges from the selected units, in each environment that covers them.
func (r *Result) Edges() (edges []simulate.Edge) {
	for _, v := range r.views {
		edges = append(edges, slices.DeleteFunc(v.simulation.Edges(), func(e simulate.Edge) bool { return !r.selected[e.From.Dir] || !v.covers(e.From.Dir) })...)
	}
	return edges
}
