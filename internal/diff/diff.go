// Package diff compares two evaluations of a unit: their values, and what an apply of the second does to the
// resources of the first. It serves a change against its base, and two environments of one tree.
package diff

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
)

// Kind is the part of a unit that differs.
type Kind string

// The kinds. A Setting is any other part of the config or of the module, such as iam_role or required_providers.
const (
	Input      Kind = "input"
	Source     Kind = "source"
	State      Kind = "state"
	Dependency Kind = "dependency"
	Generated  Kind = "generated"
	Hook       Kind = "hook"
	Setting    Kind = "setting"
	Output     Kind = "output"
	DataSource Kind = "data"
	Resource   Kind = "resource"
)

// Change is one difference in a unit. What is secret in it is marked so, on both sides.
type Change struct {
	Kind Kind
	// Name is an address for a resource. It holds no secret.
	Name string
	// Action and Block, the address with no keys, are set for a resource. From is its old address if it is moved.
	Action      Action
	Block, From string
	// Before and After are null on a side that lacks the value. They are set only in a traced comparison, and not for a resource.
	Before, After eval.Value
	// Differences are the innermost parts that differ.
	Differences []Difference
	// IsCertain is false if only an apply can tell whether there is a change.
	IsCertain bool
	// Note is a clause on what else the reader must know, or "".
	Note string
	// Causes is filled only in a traced comparison.
	Causes []Cause
}

// Difference is a part of a value that differs.
type Difference struct {
	// Path leads to the part, such as ".tags.owner" or "[0]". It is "" for the whole value.
	Path          string
	Before, After eval.Value
	IsCertain     bool
}

// StateRelation says whether the second unit of a pair finds the resources of the first.
type StateRelation uint8

// The relations.
const (
	SameState StateRelation = iota
	OtherState
	// UnknownState is compared like SameState.
	UnknownState
)

// Pair is a unit on both sides. It lacks one of them if it is added or deleted. A stack stands for the units that it
// places and that could not be evaluated.
type Pair struct {
	Before, After *simulate.Unit
	State         StateRelation
	// IsTouched is false if the two can differ only in what their producers give.
	IsTouched bool
	// Unfollowed lists the changed files that the unit may use, but that no value is computed from: a script, or a folder that it packs.
	Unfollowed []string
}

// Dir returns the directory of the later unit that there is.
func (p Pair) Dir() string {
	if p.After != nil {
		return p.After.Dir
	}
	return p.Before.Dir
}

// Unit is how the two units of a pair differ.
type Unit struct {
	Pair
	// Environment is that of the settings in which the two were compared, or "".
	Environment string
	Changes     []Change
	// NotCompared holds a clause for each part that may differ too.
	NotCompared []string
	// Failures are the moved, removed and import blocks on which the plan fails.
	Failures []Failure
	// NewErrors are the places of the other mistakes that stop the unit, and that the base does not have.
	NewErrors []diag.Span
	// Losses and DroppedInputs are filled only by Comparison.Harms.
	Losses        []Loss
	DroppedInputs []DroppedInput

	comparison *Comparison
	// created holds the new instances, one of which may have come from another unit.
	created []createdInstance
	// mayHarm is set if a trace may show a loss or a dropped input.
	mayHarm bool
	// hidesOutputs is set if the outputs may differ in ways that their values do not show.
	hidesOutputs bool
	// hasOtherOutputTypes may be set although no value differs, as for a list that is now a set.
	hasOtherOutputTypes bool
}

// Differs reports whether a difference was found.
func (u *Unit) Differs() bool {
	return u.Before == nil || u.After == nil || len(u.Changes)+len(u.Failures)+len(u.NewErrors) > 0
}

// IsSame reports whether the unit was compared in full, and nothing differs.
func (u *Unit) IsSame() bool { return !u.Differs() && len(u.NotCompared) == 0 }

func (u *Unit) has(kind Kind) bool {
	return slices.ContainsFunc(u.Changes, func(c Change) bool { return c.Kind == kind })
}
