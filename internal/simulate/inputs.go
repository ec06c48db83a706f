package simulate

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// InputTypeMismatch is a real output that its variable cannot take as it is meant.
type InputTypeMismatch struct {
	Read
	TypeMismatch
	Actual Lookup
}

// TypeMismatch is a value that a variable cannot take.
type TypeMismatch struct {
	Use      tgconfig.Use
	Variable *tfconfig.Variable
	tfconfig.TypeMismatch
}

// OverriddenInput is an output that goes to an input which something else outranks.
type OverriddenInput struct {
	Read
	Use    tgconfig.Use
	Winner tfeval.Assignment
}

func (u *Unit) checkInputs(read Read, actual Lookup) {
	u.checkOverrides(read)
	if read.From.Source != RealOutputs || read.Maybe {
		return
	}
	if actual.Presence != Present || read.From.moduleAssumption() != "" {
		actual = Lookup{Value: eval.Unknown(eval.Provenance{})}
	}
	if mismatch := u.findTypeMismatch(read, actual.Value); mismatch != nil {
		u.InputTypeMismatchs = append(u.InputTypeMismatchs, InputTypeMismatch{read, *mismatch, actual})
	}
}

// findTypeMismatch tries a value for a read against each variable that the read feeds.
func (u *Unit) findTypeMismatch(read Read, value eval.Value) *TypeMismatch {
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

func (u *Unit) checkOverrides(read Read) {
	if read.Implicit || read.From.Source.IsNeverReal() || u.Excluded != nil {
		return
	}
	for _, use := range read.Uses {
		winner, isOverridden := u.overrideOf(use)
		// The environment differs from run to run, and a winner that reads another unit may hold the output itself.
		isFixed := winner.Span.Filename != "" && winner.IsFixed
		if isOverridden && isFixed && u.MayDeclare(use.Input) {
			u.OverriddenInputs = append(u.OverriddenInputs, OverriddenInput{read, use, winner})
		}
	}
}

func (u *Unit) overrideOf(use tgconfig.Use) (tfeval.Assignment, bool) {
	if use.Place != tgconfig.InInput || u.Module == nil {
		return tfeval.Assignment{}, false
	}
	winner, isOverridden := u.Module.Overridden[use.Input]
	return winner, isOverridden
}

// overridesAll reports whether the configuration outranks every input that a read goes to.
func (u *Unit) overridesAll(read Read) bool {
	return !slices.ContainsFunc(read.Uses, func(use tgconfig.Use) bool {
		winner, isOverridden := u.overrideOf(use)
		return !isOverridden || winner.Span.Filename == ""
	})
}

// ComputedTypeMismatchs returns the inputs, other than outputs that are passed as they are, that their variables cannot take.
func (u *Unit) ComputedTypeMismatchs() []tfeval.RejectedInput {
	if !u.HasCertainModule() {
		return nil
	}
	var mismatchs []tfeval.RejectedInput
	for _, m := range slices.Concat(u.Module.Rejected, u.outcome.modules[SecondApply].Rejected) {
		isListed := slices.ContainsFunc(u.InputTypeMismatchs, func(other InputTypeMismatch) bool { return other.Use.Input == m.Variable.Name }) ||
			slices.ContainsFunc(mismatchs, func(other tfeval.RejectedInput) bool { return other.Variable.Name == m.Variable.Name })
		// A mock or a fallback that is deployed has a hazard of its own.
		if !isListed && !m.Provenance.Has(eval.Mock|eval.Fallback) {
			mismatchs = append(mismatchs, m)
		}
	}
	return mismatchs
}

func (u *Unit) HasCertainModule() bool {
	return u.IsWhole() && u.HasWholeModule() && u.Module.Assumption == ""
}

// Drops reports whether a value goes to an input that the unit's module surely lacks.
func (u *Unit) Drops(use tgconfig.Use) bool {
	return use.Place == tgconfig.InInput && use.Input != "" && !u.MayDeclare(use.Input)
}

// reservedNames are those that Terraform lets no variable have, so such an input goes nowhere.
var reservedNames = []string{"count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"}

func (u *Unit) MayDeclare(variable string) bool {
	return u.Module == nil || (u.Module.Incomplete != nil || u.Module.Assumption != "") && !slices.Contains(reservedNames, variable) || u.Module.Variable(variable) != nil
}
