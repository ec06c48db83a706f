package eval

import (
	"cmp"
	"strings"

	"tglint/internal/partial"
)

// WithSecrets marks as secret each known string within the value that a test picks by its key and its text.
// An element of a list has the key of the list, or the flag that it follows. A traced string is also picked by the names that it, or what it is computed from, has had.
// The value must have passed Bounded.
func (v Value) WithSecrets(isSecret func(key, text string) bool) Value {
	marked, _ := v.withSecrets("", isSecret)
	return marked
}

func (v Value) withSecrets(key string, isSecret func(key, text string) bool) (marked Value, hasChanged bool) {
	if v.isTextInPart() {
		if text := v.PartialString(); isSecret(key, text) || text != "" && v.history().hasName(isSecret, map[*trace]bool{}) {
			return v.Flagged(Secret), true
		}
		return v, false
	}
	mark := func(key string, part Value) Value {
		part, changed := part.withSecrets(key, isSecret)
		hasChanged = hasChanged || changed
		return part
	}
	elements, isSequence := v.Elements()
	for i, element := range elements {
		elements[i] = mark(cmp.Or(FlagBefore(elements, i), key), element)
	}
	attributes := v.Attributes()
	for name, part := range attributes {
		attributes[name] = mark(cmp.Or(v.NameBeside(name), name), part)
	}
	switch {
	case !hasChanged:
		return v, false
	case isSequence:
		return Tuple(elements).With(v.OwnProvenance()).withHistory(v.history()), true
	case v.IsOpen():
		return OpenObject(attributes, v.x.rest).With(v.x.own).Identified(v.x.id).withHistory(v.history()), true
	}
	return Object(attributes).With(v.OwnProvenance()).withHistory(v.history()), true
}

func (v Value) isTextInPart() bool {
	return v.IsText() || !v.IsKnown() && v.PartialString() != partial.Unknown
}

// NameBeside returns what the value in a pair such as { name = "DB_PASSWORD", value = "…" } is called. It is "" for any other key.
func (v Value) NameBeside(key string) (name string) {
	if key != "value" {
		return ""
	}
	if beside, isThere := v.Attribute("name"); isThere {
		name, _ = beside.AsString()
	}
	return name
}

// FlagBefore returns the flag, such as --password, whose value an element of a command line is, or "".
func FlagBefore(arguments []Value, i int) string {
	if i == 0 {
		return ""
	}
	if flag, _ := arguments[i-1].AsString(); strings.HasPrefix(flag, "--") && !strings.Contains(flag, "=") {
		return flag
	}
	return ""
}

// hasName reports whether a value was, or was computed from, one whose name alone makes it secret.
func (t *trace) hasName(isSecret func(key, text string) bool, seen map[*trace]bool) bool {
	const anyText = "text"
	for ; t != nil && !seen[t]; t = t.previous {
		seen[t] = true
		if t.step == nil {
			continue
		}
		if isSecret(t.step.Name, anyText) {
			return true
		}
		for _, operand := range t.step.Operands {
			if operand.isTextInPart() && operand.history().hasName(isSecret, seen) {
				return true
			}
		}
	}
	return false
}
