// Package diag holds what tglint reports: findings, and what it left undecided.
package diag

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// Span is a stretch of a file. Its file name is absolute.
type Span = hcl.Range

// StartOf is the span for a finding about a whole file.
func StartOf(file string) Span {
	return Span{Filename: file, Start: hcl.InitialPos, End: hcl.InitialPos}
}

// CompareSpans orders spans by file, then by position.
func CompareSpans(a, b Span) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Start.Byte, b.Start.Byte), cmp.Compare(a.End.Byte, b.End.Byte))
}

// Severity ranks findings.
type Severity uint8

// The severities, in rising order.
const (
	Off Severity = iota
	Info
	Warning
	Error
)

var severityNames = []string{"off", "info", "warning", "error"}

func (s Severity) String() string { return severityNames[s] }

// ParseSeverity is the inverse of String.
func ParseSeverity(name string) (Severity, error) {
	if i := slices.Index(severityNames, name); i >= 0 {
		return Severity(i), nil
	}
	return Off, fmt.Errorf("%q is not error, warning, info or off", name)
}

// Label is a span with what happens there.
type Label struct {
	Span    Span
	Message string
}

// Finding is one fault.
type Finding struct {
	Rule string
	// Severity is set from the rule. A rule may set it first, as a ceiling. An Error also takes the place of its default.
	Severity Severity
	Message  string
	// At is the line to change. Related walks from cause to effect.
	At      Label
	Related []Label
	Notes   []string
	Help    string
	// Units are the absolute directories of the affected units.
	Units []string
	// Environments are those of the settings in which it holds.
	Environments []string
	// Key tells this finding from others of its rule in its file, without
	// line numbers. Stored baselines hold it, so its form must not change.
	Key          string
	Fingerprint  string
	SuggestedFix *SuggestedFix
	// Cause, if set, is equal for the findings of a rule that are reported as one.
	Cause string
	// Follows, if set, is the Cause of another finding, of any rule, that this one is only a consequence of.
	Follows string
	// Sensitive is set if the source lines may spell out a value for a sensitive variable.
	Sensitive bool
}

// Labels returns At, then those of Related that differ from it.
func (f *Finding) Labels() []Label {
	others := slices.DeleteFunc(slices.Clone(f.Related), func(l Label) bool { return l == f.At })
	return append([]Label{f.At}, others...)
}

// RefusedKey marks a finding about input that was not checked. Nothing hides such a finding.
const RefusedKey = "refused"

// FixKind names a way to fix a finding.
type FixKind uint8

// The ways in which package fix can rewrite a config.
const (
	// UseDependency turns the run_cmd at Span into a dependency on Producer.
	UseDependency FixKind = iota
	// AddEdge makes the config at Span wait for Producer.
	AddEdge
	// LimitMocks keeps the mocks of the dependency block at Span from apply.
	LimitMocks
	// PluralOutputs corrects `.output` in the reference at Span.
	PluralOutputs
	// NameDirectory drops the file name from the path at Span.
	NameDirectory
	// MergeMocks adds Mocks and Strategy to the dependency block at Span.
	MergeMocks
	// AddMoved writes Moved below the block whose header is Span.
	AddMoved
)

// SuggestedFix is a rule's proposal. It becomes a fix only after it has been verified.
type SuggestedFix struct {
	Kind FixKind
	Span Span
	// Consumer and Producer are the directories of the unit at fault, and of the one that it reads.
	Consumer, Producer string
	// ChangesValue is set if an applied tree would be given something else afterwards.
	ChangesValue bool
	// Output and Format describe what a UseDependency command prints: all
	// outputs or the named one, as "json", "raw" or "" for the human form.
	Output, Format string
	// Mocks is the text of an object, and Strategy a way to merge it with state, or "".
	Mocks, Strategy string
	// Moved is the text of some moved blocks.
	Moved string
}

// ForAnyUnit leaves out what tells apart the units that one and the same edit serves.
func (r SuggestedFix) ForAnyUnit() SuggestedFix {
	if r.Consumer = ""; r.Kind != AddEdge {
		r.Producer = ""
	}
	return r
}
