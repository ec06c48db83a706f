package lint

import (
	"path/filepath"
	"slices"

	"tglint/internal/baseline"
	"tglint/internal/diag"
	"tglint/internal/source"
	"tglint/rules"
)

func (s *Session) entry(f *diag.Finding, unitDir string) baseline.Entry {
	return baseline.Entry{Unit: source.Relative(s.Root(), unitDir), Rule: f.Rule, File: source.Relative(s.Root(), f.At.Span.Filename), Key: f.Key}
}

// applyBaseline takes from each finding the units in which it is old.
func (s *Session) applyBaseline(r *Result, findings []diag.Finding) (fresh, old []diag.Finding) {
	if s.baseline == nil && !s.options.IgnoreBaseline {
		return findings, nil
	}
	left := make(map[baseline.Entry]int, len(s.baseline))
	for _, entry := range s.baseline {
		left[entry]++
	}
	// A cause that a unit meets twice counts once.
	known := map[[2]string]bool{}
	for _, f := range findings {
		var units []string
		for _, dir := range f.Units {
			cause := [2]string{f.Fingerprint, dir}
			if _, seen := known[cause]; !seen && f.Key != diag.RefusedKey {
				entry := s.entry(&f, dir)
				r.entries, known[cause] = append(r.entries, entry), left[entry] > 0
				left[entry]--
			}
			if !known[cause] {
				units = append(units, dir)
			}
		}
		if len(units) == 0 {
			old = append(old, f)
		} else {
			f.Units = units
			fresh = append(fresh, f)
		}
	}
	for _, entry := range s.baseline {
		if left[entry] > 0 && s.wasChecked(r, entry) {
			left[entry]--
			r.Mended = append(r.Mended, entry)
		}
	}
	return fresh, old
}

// wasChecked reports whether this run would have found an entry, had it still been there.
func (s *Session) wasChecked(r *Result, entry baseline.Entry) bool {
	dir, rule := filepath.Join(s.Root(), entry.Unit), rules.Lookup(entry.Rule)
	if n := r.Tree.Node(dir); n != nil && len(n.Faults) > 0 && n.Partial {
		return false
	}
	isGone := s.isBelowPaths(dir) && !s.fs.IsUnit(dir)
	return (r.selected[dir] || isGone) && rule != nil && s.severity(rule, dir, filepath.Join(s.Root(), entry.File)) != diag.Off
}

// WriteBaseline stores the findings of a run that ignored the baseline, and returns their number.
// Where only part of the tree was selected, the entries for the other units stay.
func (s *Session) WriteBaseline(path string, r *Result) (int, error) {
	path, entries := s.absolute(path), r.entries
	if content, err := source.ReadFile(path); err == nil {
		old, _ := baseline.Parse(content)
		entries = append(slices.DeleteFunc(old, func(entry baseline.Entry) bool {
			dir := filepath.Join(s.Root(), entry.Unit)
			return r.selected[dir] || s.isBelowPaths(dir)
		}), entries...)
	}
	return len(entries), source.WriteAtomically(path, baseline.Format(entries))
}
