package simulate

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/tgconfig"
)

// checkElements finds the keys that a for expression or a splat takes in vain from the elements of an output.
// No read names them, so they show only as failures once the producer is applied.
func (u *Unit) checkElements(read Read, actual Lookup) {
	if read.From.Source != RealOutputs || actual.Output == nil || u.Excluded != nil {
		return
	}
	for _, failure := range u.outcome.failures[SecondApply] {
		key := failure.MissingKey
		if key == nil || failure.Provenance.Has(eval.Secret|eval.Assumed) || !dependsOn(failure.Provenance, read.Span) || u.accountsFor(failure) {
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
		absent.Presence, absent.Depth, absent.Value = Absent, len(selection.Path)-1, element
		u.MissingOutputs = append(u.MissingOutputs, MissingOutput{
			Read: Read{&selection, read.From}, Actual: absent, Collection: read.OutputRead,
			Assumption: read.From.Assumption(eval.Unknown(failure.Provenance)),
		})
	}
}

// accountsFor reports whether a read or a missing output already stands where an expression fails.
func (u *Unit) accountsFor(failure eval.Problem) bool {
	return slices.ContainsFunc(u.MissingOutputs, func(missing MissingOutput) bool { return missing.Span == failure.Span }) ||
		slices.ContainsFunc(u.Unit.Reads, func(read *tgconfig.OutputRead) bool {
			return read.Span == failure.Span && slices.Contains(read.Path[read.Inherited:], failure.MissingKey.Name)
		})
}

// findPart looks within an output for the collection that lacks a key, and says how deep it lies.
func findPart(output eval.Value, key *eval.MissingKey) (part eval.Value, depth int, isFound bool) {
	for level := []eval.Value{output}; len(level) > 0; depth++ {
		var below []eval.Value
		for _, v := range level {
			if !v.Raw.IsKnown() {
				continue
			}
			if v.Raw.RawEquals(key.From) {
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
