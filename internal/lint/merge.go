package lint

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/source"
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
func merge(findings []diag.Finding) []diag.Finding {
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

// fingerprinted names each cause by rule, file and key, and by its rank among those that share all three.
func (s *Session) fingerprinted(findings []diag.Finding) []diag.Finding {
	slices.SortStableFunc(findings, compareFindings)
	ranks := map[[3]string]int{}
	named := make([]diag.Finding, 0, len(findings))
	var worst diag.Finding
	var severityIn map[string]diag.Severity
	for i, f := range findings {
		name := [3]string{f.Rule, source.Relative(s.Root(), f.At.Span.Filename), f.Key}
		if i == 0 || compareCauses(worst, f) != 0 {
			worst, severityIn = f, map[string]diag.Severity{}
			ranks[name]++
		}
		// A unit that meets one cause twice has it at its worst.
		if severityIn[f.Units[0]] > f.Severity {
			continue
		}
		severityIn[f.Units[0]] = f.Severity
		identity := fmt.Appendf(nil, "%q %d", name, ranks[name])
		if f.Severity != worst.Severity {
			identity = fmt.Append(identity, f.Severity)
		}
		f.Fingerprint = fmt.Sprintf("%.16x", sha256.Sum256(identity))
		named = append(named, f)
	}
	return named
}
