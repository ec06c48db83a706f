package lint

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/check"
	"tglint/internal/diag"
)

// mostFolded is how many of the folded findings the one that remains shows.
const mostFolded = 5

// foldByCause folds into a finding its repeats in other places, and the findings that only follow from it.
func foldByCause(findings []diag.Finding) []diag.Finding {
	leaders := leadersOf(findings)
	folded := map[int][]diag.Finding{}
	for i, leader := range leaders {
		if leader != i {
			folded[leader] = append(folded[leader], findings[i])
		}
	}
	kept := findings[:0]
	for i, f := range findings {
		if leaders[i] == i {
			kept = append(kept, withFolded(f, folded[i]))
		}
	}
	return kept
}

// leadersOf gives, for each finding, the position of the one that speaks for it, which may be its own.
func leadersOf(findings []diag.Finding) []int {
	type repeat struct {
		rule, cause string
		severity    diag.Severity
	}
	leaders, firstRepeat, firstOfCause := make([]int, len(findings)), map[repeat]int{}, map[string]int{}
	for i, f := range slices.Backward(findings) {
		if f.Cause != "" && f.Follows == "" {
			firstOfCause[f.Cause] = i
		}
	}
	for i, f := range findings {
		cause, hasCause := firstOfCause[f.Follows]
		key := repeat{f.Rule, f.Cause, f.Severity}
		first, isRepeat := firstRepeat[key]
		switch {
		case f.SuggestedFix != nil: // Each fix is made in its own place.
			leaders[i] = i
		case hasCause && f.Severity <= findings[cause].Severity:
			leaders[i] = cause
		case isRepeat && f.Cause != "":
			leaders[i] = first
		default:
			leaders[i], firstRepeat[key] = i, i
		}
	}
	return leaders
}

func withFolded(f diag.Finding, folded []diag.Finding) diag.Finding {
	if len(folded) == 0 {
		return f
	}
	for _, other := range folded {
		f.Units, f.Environments = append(f.Units, other.Units...), append(f.Environments, other.Environments...)
		f.Sensitive = f.Sensitive || other.Sensitive
	}
	f.Units, f.Environments = slices.Compact(slices.Sorted(slices.Values(f.Units))), slices.Compact(slices.Sorted(slices.Values(f.Environments)))
	if strings.HasPrefix(f.Rule, check.Prefix) {
		return f // A check stands for a whole unit, so the list of units says all.
	}
	f.Related, f.Notes = slices.Clone(f.Related), slices.Clone(f.Notes)
	for _, other := range folded[:min(len(folded), mostFolded)] {
		switch {
		case other.Follows != "":
			f.Related = append(f.Related, diag.Label{Span: other.At.Span, Message: "as a result, " + other.Message})
		case other.At.Span == f.At.Span:
			f.Notes = append(f.Notes, "also, "+other.Message)
		case other.Message == f.Message:
			f.Related = append(f.Related, diag.Label{Span: other.At.Span, Message: "here too"})
		default:
			f.Related = append(f.Related, diag.Label{Span: other.At.Span, Message: other.Message})
		}
	}
	if len(folded) > mostFolded {
		f.Notes = append(f.Notes, fmt.Sprintf("the same cause shows in %s", diag.Count(len(folded)-mostFolded, "more place")))
	}
	return f
}
