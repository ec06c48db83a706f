package eval

// WithSecrets marks as secret each known string within the value that a test picks by its key and its text.
// An element of a list has the key of the list. The value must have passed Bounded.
func (v Value) WithSecrets(isSecret func(key, text string) bool) Value {
	marked, _ := v.withSecrets("", isSecret)
	return marked
}

func (v Value) withSecrets(key string, isSecret func(key, text string) bool) (marked Value, hasChanged bool) {
	if isText(v.Raw) {
		if isSecret(key, v.Raw.AsString()) {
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
		elements[i] = mark(key, element)
	}
	attributes := v.Attributes()
	for name, part := range attributes {
		attributes[name] = mark(name, part)
	}
	switch {
	case !hasChanged:
		return v, false
	case isSequence:
		return Tuple(elements).With(v.OwnProvenance()), true
	case v.IsOpen():
		return OpenObject(attributes, v.x.rest).With(v.x.own).Identified(v.x.id), true
	}
	return Object(attributes).With(v.OwnProvenance()), true
}
