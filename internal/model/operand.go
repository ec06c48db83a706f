package model

import "tglint/internal/eval"

// Operands returns some parts of the unit, by name, for an expression to work on. Unlike in Value, a list that may
// lack entries is unknown, so that nothing is concluded from their absence.
func (u *Unit) Operands(parts Parts) map[string]eval.Value {
	return u.operands(parts, u.MayLackEntries)
}

// OperandsSoFar is Operands with the entries that are known, even if there may be more.
func (u *Unit) OperandsSoFar(parts Parts) map[string]eval.Value {
	return u.operands(parts, func(string) bool { return false })
}

func (u *Unit) operands(parts Parts, isOpen func(part string) bool) fields {
	attributes := make(fields, len(parts))
	for name := range parts {
		switch {
		case isOpen(name), name == "source" && u.Source == nil && u.isPartial, name == "dependencies" && u.hasUndecidedDependency:
			attributes[name] = unknown
		default:
			attributes[name] = u.attribute(name)
		}
	}
	return attributes
}

// MayLackEntries reports whether a part is a list that may have more entries than are known.
func (u *Unit) MayLackEntries(part string) bool {
	switch part {
	case "resources":
		return u.MayHaveMoreResources
	case "data_sources":
		return !u.IsModuleRead || u.mayHaveMoreDataSources
	case "providers", "moved", "imports", "removed":
		return !u.IsModuleRead
	case "dependencies", "hidden_reads":
		return u.isPartial
	}
	return false
}
