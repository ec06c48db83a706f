package diff

import (
	"slices"
	"strconv"

	"tglint/internal/eval"
	"tglint/internal/redact"
	"tglint/internal/tfeval"
)

// differ finds the innermost parts in which two values differ.
type differ struct {
	// asArguments compares as a provider does: null is the same as absent, and 1 the same as "1".
	asArguments bool
	found       []Difference
	// isSecretOnOneSide is set if a part would give away what the other side hides.
	isSecretOnOneSide bool
}

// differences takes values that have passed Bounded. key is the name under which both stand.
func (d *differ) differences(key string, before, after eval.Value) []Difference {
	d.visit("", key, before, after)
	return d.found
}

func (d *differ) visit(path, key string, before, after eval.Value) {
	comparison := eval.Compare(before, after)
	if comparison == eval.Same || d.asArguments && isSameArgument(before, after) {
		return
	}
	isSecret := isSecretAsWhole(before) || isSecretAsWhole(after)
	if !isSecret && d.visitParts(path, key, before, after) {
		return
	}
	before, after = masked(key, before), masked(key, after)
	hidesBefore, hidesAfter := before.Provenance().Has(eval.Secret), after.Provenance().Has(eval.Secret)
	isAbsent := before.Raw.IsNull() || after.Raw.IsNull()
	d.isSecretOnOneSide = d.isSecretOnOneSide || hidesBefore != hidesAfter && !isAbsent
	if isSecret || hidesBefore != hidesAfter && !isAbsent {
		before, after = asSecret(before), asSecret(after)
	}
	d.found = append(d.found, Difference{path, before, after, comparison == eval.Different})
}

// visitParts reports whether both values are collections of one form, whose parts say all that differs.
func (d *differ) visitParts(path, key string, before, after eval.Value) bool {
	if before.Shape() == eval.Mapping && after.Shape() == eval.Mapping && before.Raw.IsKnown() && after.Raw.IsKnown() {
		for _, name := range keysOf(before, after) {
			was, isInBefore := attribute(before, name)
			is, isInAfter := attribute(after, name)
			if !d.asArguments && isInBefore != isInAfter && was.Raw.IsNull() && is.Raw.IsNull() {
				continue // An optional attribute has come or gone.
			}
			d.visit(path+eval.KeySuffix(redact.URLs(name)), name, was, is)
		}
		return true
	}
	old, isOldList := before.Elements()
	now, isNewList := after.Elements()
	// The elements of a set have no places, so one new element would shift the others.
	if !isOldList || !isNewList || len(old) != len(now) || before.Raw.Type().IsSetType() && len(old) > 1 {
		return false
	}
	for i := range old {
		d.visit(path+"["+strconv.Itoa(i)+"]", key, old[i], now[i])
	}
	return true
}

// attribute returns a null for a key that is absent. That has the causes of the object, which lacks it.
func attribute(object eval.Value, name string) (eval.Value, bool) {
	if v, isThere := object.Attribute(name); isThere {
		return v, true
	}
	return eval.Null.With(object.OwnProvenance().Control()), false
}

func keysOf(a, b eval.Value) []string {
	keys := slices.Concat(a.Keys(), b.Keys())
	slices.Sort(keys)
	return slices.Compact(keys)
}

func isSameArgument(a, b eval.Value) bool {
	left, isLeftText := a.AsString()
	right, isRightText := b.AsString()
	return isLeftText && isRightText && left == right || isOmitted(a) && isOmitted(b)
}

// isOmitted is true of a null argument, and of a dynamic block that makes none.
func isOmitted(v eval.Value) bool {
	elements, isList := v.Elements()
	return v.Raw.IsNull() || isList && len(elements) == 0
}

func isSecretAsWhole(v eval.Value) bool {
	return v.OwnProvenance().Has(eval.Secret) || v.Provenance().Has(eval.Secret) && slices.ContainsFunc(v.Keys(), v.HasSecretKey)
}

func asSecret(v eval.Value) eval.Value {
	if v.Raw.IsNull() {
		return eval.Null.With(v.Provenance().Control())
	}
	return v.Flagged(eval.Secret)
}

// masked marks each text within a value that is a credential by its name or by its form.
func masked(key string, v eval.Value) eval.Value {
	if !v.Raw.IsKnown() && v.Shape() == eval.Primitive && redact.IsCredential(key, v.PartialString()) {
		return v.Flagged(eval.Secret)
	}
	v, _ = eval.Object(map[string]eval.Value{key: v}).WithSecrets(redact.IsCredential).Attribute(key)
	return v
}

// valueChange compares two values of one name. It reports false if they are the same.
func valueChange(kind Kind, name string, before, after eval.Value) (Change, bool) {
	if eval.Compare(before, after) == eval.Same {
		return Change{}, false
	}
	before, after = tfeval.Bounded(before), tfeval.Bounded(after)
	var d differ
	change := Change{Kind: kind, Name: name, Differences: d.differences(name, before, after), Before: masked(name, before), After: masked(name, after)}
	if d.isSecretOnOneSide || isSecretAsWhole(before) || isSecretAsWhole(after) {
		change.Before, change.After = asSecret(before), asSecret(after)
	}
	change.IsCertain = isCertain(change.Differences)
	return change, len(change.Differences) > 0
}

func isCertain(differences []Difference) bool {
	return slices.ContainsFunc(differences, func(d Difference) bool { return d.IsCertain })
}

// detach drops what would keep the evaluation of the unit alive.
func (c *Change) detach() {
	c.Before, c.After = c.Before.Detached(), c.After.Detached()
	for i := range c.Differences {
		d := &c.Differences[i]
		d.Before, d.After = d.Before.Detached(), d.After.Detached()
	}
}
