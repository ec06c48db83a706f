package tgconfig

import "tglint/internal/diag"

// FaultKind names a mistake that shows within one unit.
type FaultKind uint8

// The kinds of fault.
const (
	// Unparsable files and Refused input are wrong wherever the unit lies.
	Unparsable FaultKind = iota
	Refused
	// Malformed configs parse but break Terragrunt's schema.
	Malformed
	// Retired settings were dropped in some release.
	Retired
	DuplicateLabel
	OutOfScope
	// The kinds from here on depend on the unit's place.
	Invalid
	UnknownLabel
	UnknownField
	ExposedInputs
	// AbsentFile is an include, a read config or a variable file that is not there.
	AbsentFile
	// UnreadPin is a version manager's file, or a constraint, that gives no release.
	UnreadPin
)

// Fault is a mistake that shows within one unit, and that a rule reports. An eval.Problem is only what one
// expression ran into; classifyProblems decides which of those are faults.
type Fault struct {
	Kind FaultKind
	Span diag.Span
	// Subject is the label, attribute or position concerned. Detail is a sentence, or a second name.
	Subject, Detail string
	Related         []diag.Label
	// Cause, if set, is equal for the faults, in any unit, that one edit removes.
	Cause string
	// LackingFile is the file that lacks a key which the unit asks for, or "".
	LackingFile string
	// Guarded is set where Terragrunt need not stop: inside a try or can, or on a file that something may yet write.
	Guarded bool
	// ByDefault is set if it depends on the default of a feature flag.
	ByDefault bool
	// Place is where an OutOfScope reference stands.
	Place Scope
	// Assumption completes "this holds unless", or is "".
	Assumption string
	// Paths are where an AbsentFile would have been taken from.
	Paths []string
}

// Scope is a place that does not offer `dependency`, as far as the way out differs.
type Scope uint8

// The places.
const (
	InConfig Scope = iota
	InStackFile
	InRemoteState
	InGeneratedCode
)
