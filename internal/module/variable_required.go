package module

// LacksDefault reports whether the module needs a value for the variable.
func (v *Variable) LacksDefault() bool { return v.defaultValue == nil }
