package model

import "tglint/internal/eval"

// Operand returns some parts of the unit for an expression to work on. Unlike in Value, a list that may
// lack entries is unknown, so that nothing is concluded from their absence.
func (u *Unit) Operand(parts Parts) eval.Value {
	return u.operand(parts, u.MayLackEntries)
}

// OperandSoFar is Operand with the entries that are known, even if there may be more.
func (u *Unit) OperandSoFar(parts Parts) eval.Value {
	return u.operand(parts, func(string) bool { return false })
}

func (u *Unit) operand(parts Parts, isOpen func(part string) bool) eval.Value {
	attributes := make(fields, len(parts))
	for name := range parts {
		switch {
		case isOpen(name), name == "source" && u.Source == nil && u.isPartial, name == "dependencies" && u.hasUndecidedDependency:
			attributes[name] = unknown
		default:
			attributes[name] = u.attribute(name)
		}
	}
	return eval.Object(attributes)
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
