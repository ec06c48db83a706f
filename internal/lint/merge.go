package lint

import (
	"cmp"
	"slices"

	"tglint/internal/diag"
)

func compareCauses(a, b diag.Finding) int {
	return cmp.Or(diag.CompareSpans(a.At.Span, b.At.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Key, b.Key))
}

// compareFindings sorts by cause, and the worst of one cause first.
func compareFindings(a, b diag.Finding) int {
	return cmp.Or(compareCauses(a, b), cmp.Compare(b.Severity, a.Severity))
}

// merge makes one finding of each cause, for which its first unit speaks. Units in
// which it has another severity stay apart, so that selecting them changes nothing.
func (s *Session) merge(findings []diag.Finding) []diag.Finding {
	if s.options.Watch {
		return mergeByPlace(findings) // An editor must mark each place, whichever file is open.
	}
	return foldByCause(mergeByPlace(findings))
}

func mergeByPlace(findings []diag.Finding) []diag.Finding {
	slices.SortStableFunc(findings, compareFindings)
	merged := []diag.Finding{}
	for _, f := range findings {
		if last := len(merged) - 1; last >= 0 && compareFindings(merged[last], f) == 0 {
			merged[last].Units = append(merged[last].Units, f.Units...)
			merged[last].Environments = append(merged[last].Environments, f.Environments...)
			merged[last].Sensitive = merged[last].Sensitive || f.Sensitive
		} else {
			f.Units, f.Environments = slices.Clone(f.Units), slices.Clone(f.Environments)
			merged = append(merged, f)
		}
	}
	for i := range merged {
		merged[i].Units = slices.Compact(slices.Sorted(slices.Values(merged[i].Units)))
		merged[i].Environments = slices.Compact(slices.Sorted(slices.Values(merged[i].Environments)))
	}
	return merged
}
