package eval

// WithoutProbes replaces each probe within a value by what resolve gives for it, and reports whether any part changed.
// Each part that may hold one takes from the budget, and past it is unknown.
func (v Value) WithoutProbes(budget *int, resolve func(Probe) Value) (Value, bool) {
	if v.x == nil || v.Probe() == nil && len(v.x.parts) == 0 {
		return v, false
	}
	if *budget--; *budget < 0 {
		return Unknown(v.Provenance()), true
	}
	if probe := v.Probe(); probe != nil {
		resolved, _ := resolve(probe).WithoutProbes(budget, resolve)
		return resolved.With(v.Provenance()), true
	}
	hasChanged := false
	replace := func(part Value) Value {
		part, changed := part.WithoutProbes(budget, resolve)
		hasChanged = hasChanged || changed
		return part
	}
	elements, isSequence := v.Elements()
	for i, element := range elements {
		elements[i] = replace(element)
	}
	attributes := v.Attributes()
	for _, name := range v.Keys() {
		attributes[name] = replace(attributes[name])
	}
	switch {
	case !hasChanged:
		return v, false
	case isSequence:
		return Tuple(elements).With(v.x.own), true
	case v.IsOpen():
		return OpenObject(attributes, v.x.rest).With(v.x.own), true
	}
	return Object(attributes).With(v.x.own), true
}
