package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"tglint/internal/baseline"
	"tglint/internal/diag"
	"tglint/internal/redact"
	"tglint/internal/source"
)

func (s *Session) entry(f *diag.Finding, unitDir string) baseline.Entry {
	return baseline.Entry{
		Unit: source.Relative(s.Root(), unitDir), Rule: f.Rule, File: source.Relative(s.Root(), f.At.Span.Filename), Key: redact.URLs(f.Key),
	}
}

// applyBaseline takes from each finding the units in which it is old.
func (s *Session) applyBaseline(r *Result, findings []diag.Finding) (fresh, old []diag.Finding) {
	if s.baseline == nil && !s.options.IgnoreBaseline {
		return findings, nil
	}
	// A cause that a unit meets twice counts once.
	positions := map[[2]string]int{}
	for _, f := range findings {
		for _, dir := range f.Units {
			cause := [2]string{f.Fingerprint, dir}
			if _, seen := positions[cause]; !seen && f.Key != diag.RefusedKey {
				positions[cause], r.entries = len(r.entries), append(r.entries, s.entry(&f, dir))
			}
		}
	}
	isOld, missing := matchEntries(s.baseline, r.entries)
	for _, f := range findings {
		units := slices.DeleteFunc(slices.Clone(f.Units), func(dir string) bool {
			i, counts := positions[[2]string{f.Fingerprint, dir}]
			return counts && isOld[i]
		})
		if len(units) == 0 {
			old = append(old, f)
		} else {
			f.Units = units
			fresh = append(fresh, f)
		}
	}
	// An editor does not show stale entries.
	if !s.options.Watch {
		r.StaleEntries = s.staleEntries(r, missing)
	}
	return fresh, old
}

// matchEntries says of each found entry whether it is stored, and returns the stored ones that are left over.
func matchEntries(stored, found []baseline.Entry) (isStored []bool, missing []baseline.Entry) {
	left := make(map[baseline.Entry]int, len(stored))
	for _, entry := range stored {
		left[entry]++
	}
	isStored = make([]bool, len(found))
	for i, entry := range found {
		isStored[i] = left[entry] > 0
		left[entry]--
	}
	for _, entry := range stored {
		if left[entry] > 0 {
			left[entry]--
			missing = append(missing, entry)
		}
	}
	for i, entry := range found {
		if isStored[i] {
			continue
		}
		differsInMask := func(old baseline.Entry) bool { return isUnmasked(old, entry) || isUnmasked(entry, old) }
		if j := slices.IndexFunc(missing, differsInMask); j >= 0 {
			isStored[i], missing = true, slices.Delete(missing, j, j+1)
		}
	}
	return isStored, missing
}

// isUnmasked reports whether an entry has a name where another has the mask, as one from an earlier release does.
func isUnmasked(entry, masked baseline.Entry) bool {
	before, after, hasMask := strings.Cut(masked.Key, diag.Masked)
	return hasMask && entry.Unit == masked.Unit && entry.Rule == masked.Rule && entry.File == masked.File &&
		strings.HasPrefix(entry.Key, before) && strings.HasSuffix(entry.Key, after)
}

// WriteBaseline stores the findings of a run that ignored the baseline, and returns the number of entries.
// Of those in the file, it drops only the stale ones.
func (s *Session) WriteBaseline(path string, r *Result) (int, error) {
	path = s.absolute(path)
	var stored []baseline.Entry
	content, err := source.ReadFile(path)
	if err == nil {
		stored, err = baseline.ParseToReplace(content)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, fmt.Errorf("%w; the file is left as it is", err)
	}
	_, missing := matchEntries(stored, r.entries)
	_, unchecked := matchEntries(missing, s.staleEntries(r, missing))
	entries := slices.Concat(r.entries, unchecked)
	return len(entries), source.WriteAtomically(path, baseline.Format(entries))
}
