package lint

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"tglint/internal/cache"
	"tglint/internal/diag"
	"tglint/internal/source"
)

// nameOf is what a finding is known by wherever its line moves: its rule, file and key.
func (s *Session) nameOf(f *diag.Finding) []byte {
	return fmt.Appendf(nil, "%q", [3]string{f.Rule, source.Relative(s.Root(), f.At.Span.Filename), f.Key})
}

func digest(text []byte) uint64 {
	sum := sha256.Sum256(text)
	return binary.BigEndian.Uint64(sum[:])
}

func causeOf(f *diag.Finding, name []byte) cache.Cause {
	return cache.Cause{Name: digest(name), Start: f.At.Span.Start.Byte, End: f.At.Span.End.Byte, Severity: f.Severity}
}

func comparePlaces(a, b cache.Cause) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

// causes holds each cause once, at its worst, with those of one name in the order of their places.
type causes []cache.Cause

func worstOf(all []cache.Cause) causes {
	slices.SortFunc(all, func(a, b cache.Cause) int { return cmp.Or(comparePlaces(a, b), cmp.Compare(b.Severity, a.Severity)) })
	return slices.CompactFunc(all, func(a, b cache.Cause) bool { return comparePlaces(a, b) == 0 })
}

// rank counts from 1 among the causes of the same name.
func (all causes) rank(c cache.Cause) (rank int, worst diag.Severity) {
	first, _ := slices.BinarySearchFunc(all, c.Name, func(other cache.Cause, name uint64) int { return cmp.Compare(other.Name, name) })
	own, _ := slices.BinarySearchFunc(all, c, comparePlaces)
	return own - first + 1, all[own].Severity
}

// fingerprinted names each cause by rule, file and key, and by its rank among those in the tree that share all three.
func (s *Session) fingerprinted(findings []diag.Finding) []diag.Finding {
	findings = eachAtItsWorst(findings)
	names, own := make([][]byte, len(findings)), make([]cache.Cause, len(findings))
	for i := range findings {
		names[i] = s.nameOf(&findings[i])
		own[i] = causeOf(&findings[i], names[i])
	}
	all := worstOf(slices.Concat(own, s.leftOut.causes))
	for i := range findings {
		rank, worst := all.rank(own[i])
		identity := fmt.Appendf(names[i], " %d", rank)
		if findings[i].Severity != worst {
			identity = fmt.Append(identity, findings[i].Severity)
		}
		findings[i].Fingerprint = fmt.Sprintf("%.16x", sha256.Sum256(identity))
	}
	return findings
}

// eachAtItsWorst sorts findings, and drops the lesser where a unit meets one cause twice.
func eachAtItsWorst(findings []diag.Finding) []diag.Finding {
	slices.SortStableFunc(findings, compareFindings)
	kept := make([]diag.Finding, 0, len(findings))
	severityIn := map[string]diag.Severity{}
	for i, f := range findings {
		if i > 0 && compareCauses(findings[i-1], f) != 0 {
			severityIn = map[string]diag.Severity{}
		}
		if severityIn[f.Units[0]] <= f.Severity {
			severityIn[f.Units[0]], kept = f.Severity, append(kept, f)
		}
	}
	return kept
}
