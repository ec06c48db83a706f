package simulate

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// TypeMismatch is a value that a variable cannot take.
type TypeMismatch struct {
	Use      tgconfig.Use
	Variable *tfconfig.Variable
	tfconfig.TypeMismatch
}

// FindTypeMismatch tries a value for a read against each variable that the read feeds.
func (u *Unit) FindTypeMismatch(read Read, value eval.Value) *TypeMismatch {
	m := u.Module
	for _, use := range read.Uses {
		if use.Place != tgconfig.InInput || m == nil || m.Incomplete != nil || m.Assumption != "" {
			continue
		}
		variable := m.Variable(use.Input)
		if _, isOverridden := m.Overridden[use.Input]; variable == nil || variable.IsDecodedAsJSON || isOverridden {
			continue
		}
		shape := use.Shape
		if use.Whole && len(use.Path) == 0 {
			shape = value.Shape()
		}
		if !variable.Typed && shape.IsCollection() {
			return &TypeMismatch{use, variable, tfconfig.TypeMismatch{Given: shape.String(), Wanted: "a string"}}
		}
		if !use.Whole {
			continue
		}
		if refusal := variable.Check(use.Path, value); refusal != nil {
			return &TypeMismatch{use, variable, *refusal}
		}
	}
	return nil
}

// OverrideOf returns what outranks the input that a value goes to.
func (u *Unit) OverrideOf(use tgconfig.Use) (tfeval.Assignment, bool) {
	if use.Place != tgconfig.InInput || u.Module == nil {
		return tfeval.Assignment{}, false
	}
	winner, isOverridden := u.Module.Overridden[use.Input]
	return winner, isOverridden
}

// HasCertainModule also asks that the config is whole, and that the choice of module is no guess.
func (u *Unit) HasCertainModule() bool {
	return u.IsWhole() && u.HasWholeModule() && u.Module.Assumption == ""
}

// Drops reports whether a value goes to an input that the unit's module surely lacks.
func (u *Unit) Drops(use tgconfig.Use) bool {
	return use.Place == tgconfig.InInput && use.Input != "" && !u.MayDeclare(use.Input)
}

// LeavesUnused reports whether a value goes to a variable that no block with an instance uses.
func (u *Unit) LeavesUnused(use tgconfig.Use) bool {
	return use.Place == tgconfig.InInput && u.Module != nil && u.Module.Incomplete == nil && slices.Contains(u.Module.Unused, use.Input)
}

// reservedNames are those that Terraform lets no variable have, so such an input goes nowhere.
var reservedNames = []string{"count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"}

// MayDeclare is false if the module surely has no such variable.
func (u *Unit) MayDeclare(variable string) bool {
	return u.Module == nil || (u.Module.Incomplete != nil || u.Module.Assumption != "") && !slices.Contains(reservedNames, variable) || u.Module.Variable(variable) != nil
}

// RealMismatch tries a read's real output against the variables that it feeds. It returns the output, as far as that is certain.
func (u *Unit) RealMismatch(read Read, actual Lookup) (*TypeMismatch, Lookup) {
	if read.From.Source != RealOutputs || read.Maybe {
		return nil, actual
	}
	if actual.Presence != Present || read.From.ModuleAssumption() != "" {
		actual = Lookup{Value: eval.Unknown(eval.Provenance{})}
	}
	return u.FindTypeMismatch(read, actual.Value), actual
}
