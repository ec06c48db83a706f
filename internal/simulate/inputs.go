package simulate

import (
	"slices"

	"tglint/internal/config"
	"tglint/internal/eval"
	"tglint/internal/module"
)

// DroppedInput is an output that goes to an input which the unit's module does not declare.
type DroppedInput struct {
	Read
	Use config.Use
}

// InputMisfit is a real output that its variable cannot take as it is meant.
type InputMisfit struct {
	Read
	Misfit
	Actual Lookup
}

// Misfit is a value that a variable cannot take.
type Misfit struct {
	Use           config.Use
	Variable      *module.Variable
	Given, Wanted string
}

func (u *Unit) checkInputs(read Read, actual Lookup) {
	// An input that is read again, as through an exposed include, has served its purpose.
	isUsed := slices.ContainsFunc(read.Uses, func(use config.Use) bool { return !u.drops(use) })
	if !isUsed && !read.Implicit {
		for _, use := range read.Uses {
			u.DroppedInputs = append(u.DroppedInputs, DroppedInput{read, use})
		}
	}
	if read.From.Source != RealOutputs || read.Maybe {
		return
	}
	if actual.Presence != Present || read.From.moduleDoubt() != "" {
		actual = Lookup{Value: eval.Unknown(eval.Provenance{})}
	}
	if misfit := u.findMisfit(read, actual.Value); misfit != nil {
		u.InputMisfits = append(u.InputMisfits, InputMisfit{read, *misfit, actual})
	}
}

// findMisfit tries a value for a read against each variable that the read feeds.
func (u *Unit) findMisfit(read Read, value eval.Value) *Misfit {
	m := u.Module
	for _, use := range read.Uses {
		if use.Place != config.InInput || m == nil || m.Incomplete != nil || m.Doubt != "" || m.DecodesJSON(use.Input) {
			continue
		}
		variable, shape := m.Variable(use.Input), use.Shape
		if use.Whole && len(use.Path) == 0 {
			shape = value.Shape()
		}
		switch {
		case variable == nil:
		case !variable.Typed && shape.IsCollection():
			return &Misfit{use, variable, shape.String(), "a string"}
		case use.Whole:
			if wanted, fits := variable.Accepts(use.Path, value); !fits {
				return &Misfit{use, variable, value.Describe(), wanted}
			}
		}
	}
	return nil
}

// drops reports whether a value goes to an input that the unit's module surely lacks.
func (u *Unit) drops(use config.Use) bool {
	return use.Place == config.InInput && use.Input != "" && !u.mayDeclare(use.Input)
}

// reservedNames are those that Terraform lets no variable have, so such an input goes nowhere.
var reservedNames = []string{"count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"}

func (u *Unit) mayDeclare(variable string) bool {
	return u.Module == nil || (u.Module.Incomplete != nil || u.Module.Doubt != "") && !slices.Contains(reservedNames, variable) || u.Module.Variable(variable) != nil
}
