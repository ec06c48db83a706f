package rules

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

// appendMissingElements finds the keys that a for expression or a splat takes in vain from the elements of an output.
// No read names them, so they show only as failures once the producer is applied.
func appendMissingElements(u *unit, found []missingOutput, read simulate.Read, actual simulate.Lookup) []missingOutput {
	if read.From.Source != simulate.RealOutputs || actual.Output == nil || u.Excluded != nil {
		return found
	}
	for _, failure := range u.Failures(simulate.SecondApply) {
		key := failure.MissingKey
		if key == nil || failure.Provenance.Has(eval.Secret|eval.Assumed) || !simulate.DependsOn(failure.Provenance, read.Span) || accountsFor(u, found, failure) {
			continue
		}
		element, depth, isFound := findPart(actual.Value, key)
		if !isFound {
			continue
		}
		selection := *read.OutputRead
		selection.Span, selection.Guard, selection.Maybe, selection.Implicit = failure.Span, nil, false, false
		selection.Path = slices.Concat(read.Path, slices.Repeat([]string{"*"}, depth), []string{key.Name})
		absent := actual
		absent.Presence, absent.Depth, absent.Value = simulate.Absent, len(selection.Path)-1, element
		found = append(found, missingOutput{
			Read: simulate.Read{OutputRead: &selection, From: read.From}, Actual: absent, Collection: read.OutputRead,
			Assumption: read.From.Assumption(eval.Unknown(failure.Provenance)),
		})
	}
	return found
}

// accountsFor reports whether a read or a missing output already stands where an expression fails.
func accountsFor(u *unit, found []missingOutput, failure eval.Problem) bool {
	return slices.ContainsFunc(found, func(missing missingOutput) bool { return missing.Span == failure.Span }) ||
		slices.ContainsFunc(u.Unit.Reads, func(read *tgconfig.OutputRead) bool {
			return read.Span == failure.Span && slices.Contains(read.Path[read.Inherited:], failure.MissingKey.Name)
		})
}

// findPart looks within an output for the collection that lacks a key, and says how deep it lies.
func findPart(output eval.Value, key *eval.MissingKey) (part eval.Value, depth int, isFound bool) {
	for level := []eval.Value{output}; len(level) > 0; depth++ {
		var below []eval.Value
		for _, v := range level {
			if !v.IsKnown() {
				continue
			}
			if v.Raw().RawEquals(key.From) {
				return v, depth, true
			}
			elements, _ := v.Elements()
			below = append(below, elements...)
			for _, name := range v.Keys() {
				attribute, _ := v.Attribute(name)
				below = append(below, attribute)
			}
		}
		level = below
	}
	return eval.Value{}, 0, false
}
