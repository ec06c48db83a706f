package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/redact"
)

// differ finds the innermost parts in which two values differ.
type differ struct {
	// asArguments compares as a provider does: null is the same as absent, and 1 the same as "1".
	asArguments bool
	// showsLines is set for the text of a file.
	showsLines bool
	// path leads to the part at hand.
	path  []pathStep
	found []Difference
	// isSecretOnOneSide is set if a part would give away what the other side hides.
	isSecretOnOneSide bool
}

// pathStep is a key, or an index if that is not negative.
type pathStep struct {
	key   string
	index int
}

// differences takes the name under which both values stand.
func (d *differ) differences(name string, before, after eval.Value) []Difference {
	d.visit(name, before.Bounded(), after.Bounded())
	return d.found
}

func isSame(a, b eval.Value) bool { return eval.Compare(a, b) == eval.Same }

func (d *differ) visit(name string, before, after eval.Value) {
	if eval.IsSameConstant(before, after) {
		return
	}
	isSecret := isSecretAsWhole(before) || isSecretAsWhole(after)
	if !isSecret && (d.visitAttributes(before, after) || d.visitElements(name, before, after)) {
		return
	}
	comparison := eval.Compare(before, after)
	if comparison == eval.Same || d.asArguments && isSameArgument(before, after) {
		return
	}
	isCertain := comparison == eval.Different || knownEndsDiffer(before.PartialString(), after.PartialString())
	before, after = d.masked(name, before, after)
	isAbsent := before.IsNull() || after.IsNull()
	if !isAbsent && before.Provenance().Has(eval.Secret) != after.Provenance().Has(eval.Secret) {
		isSecret, d.isSecretOnOneSide = true, true
	}
	if isSecret {
		before, after = asSecret(before), asSecret(after)
	}
	d.found = append(d.found, Difference{d.pathText(), before, after, isCertain})
}

// knownEndsDiffer reports whether two texts differ before their first unknown part, or after their last.
func knownEndsDiffer(a, b string) bool {
	left, right := strings.Split(a, partial.Unknown), strings.Split(b, partial.Unknown)
	startsAlike := strings.HasPrefix(left[0], right[0]) || strings.HasPrefix(right[0], left[0])
	leftEnd, rightEnd := left[len(left)-1], right[len(right)-1]
	return !startsAlike || !strings.HasSuffix(leftEnd, rightEnd) && !strings.HasSuffix(rightEnd, leftEnd)
}

func (d *differ) masked(name string, before, after eval.Value) (was, is eval.Value) {
	if d.showsLines {
		if was, is = maskedLines(name, before), maskedLines(name, after); was.PartialString() != is.PartialString() {
			return was, is
		}
	}
	return masked(name, before), masked(name, after)
}

func (d *differ) visitPart(at pathStep, name string, before, after eval.Value) {
	d.path = append(d.path, at)
	d.visit(name, before, after)
	d.path = d.path[:len(d.path)-1]
}

// visitAttributes reports whether both values are objects, whose parts say all that differs.
func (d *differ) visitAttributes(before, after eval.Value) bool {
	if before.Shape() != eval.Mapping || after.Shape() != eval.Mapping || !before.IsKnown() || !after.IsKnown() {
		return false
	}
	for _, name := range keysOf(before, after) {
		was, _ := attribute(before, name)
		is, _ := attribute(after, name)
		d.visitPart(pathStep{name, -1}, cmp.Or(before.NameBeside(name), after.NameBeside(name), name), was, is)
	}
	return true
}

// visitElements reports whether both values are lists of one length.
func (d *differ) visitElements(name string, before, after eval.Value) bool {
	old, isOldList := before.Elements()
	now, isNewList := after.Elements()
	// The elements of a set have no places, so one new element would shift the others.
	if !isOldList || !isNewList || len(old) != len(now) || before.IsSet() && len(old) > 1 {
		return false
	}
	for i := range old {
		d.visitPart(pathStep{index: i}, cmp.Or(eval.FlagBefore(old, i), eval.FlagBefore(now, i), name), old[i], now[i])
	}
	return true
}

func (d *differ) pathText() string {
	var text strings.Builder
	for _, at := range d.path {
		if at.index < 0 {
			text.WriteString(eval.KeySuffix(redact.URLs(at.key)))
		} else {
			text.WriteString("[" + strconv.Itoa(at.index) + "]")
		}
	}
	return text.String()
}

// wholeValues masks the two values whose differences have been found.
func (d *differ) wholeValues(name string, before, after eval.Value) (was, is eval.Value) {
	before, after = before.Bounded(), after.Bounded()
	if d.isSecretOnOneSide || isSecretAsWhole(before) || isSecretAsWhole(after) {
		return asSecret(before), asSecret(after)
	}
	return d.masked(name, before, after)
}

func (c Change) hasUncertainPart() bool {
	return slices.ContainsFunc(c.Differences, func(d Difference) bool { return !d.IsCertain })
}

// attribute returns a null for a key that is absent. That has the causes of the object, which lacks it.
func attribute(object eval.Value, name string) (eval.Value, bool) {
	if v, isThere := object.Attribute(name); isThere {
		return v, true
	}
	return eval.Null.With(object.OwnProvenance().Control()), false
}

func keysOf(a, b eval.Value) []string {
	keys, others := a.Keys(), b.Keys()
	if slices.Equal(keys, others) {
		return keys
	}
	keys = append(keys, others...)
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
	return v.IsNull() || isList && len(elements) == 0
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

// argument returns the first step of the path.
func (d Difference) argument() string {
	if end := strings.IndexAny(d.Path[min(1, len(d.Path)):], ".["); end >= 0 {
		return d.Path[:end+1]
	}
	return d.Path
}
