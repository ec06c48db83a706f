package eval

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
)

// ProblemKind says how a problem bears on the config.
type ProblemKind uint8

// The kinds of problem. try and can catch the first two.
const (
	// Invalid makes Terragrunt fail.
	Invalid ProblemKind = iota
	// Absent makes Terragrunt fail here, for want of a variable or file that may exist elsewhere.
	Absent
	// Undecided is fine in Terragrunt, but cannot be worked out offline.
	Undecided
	// Refused is a config that cannot be checked at all.
	Refused
)

// Problem is why a value is unknown.
type Problem struct {
	Kind    ProblemKind
	Reason  diag.Reason
	Span    diag.Span
	Message string
	// Provenance is what the failing operands, and the conditions around them, depend on.
	Provenance Provenance
	// Maybe is set in a branch that an unknown condition may never take.
	Maybe bool
	// StopsDiscovery is set if a failure here keeps Terragrunt from building the graph.
	StopsDiscovery bool
	// Sought is the file that an Absent problem is about, if it is the same one in every run.
	Sought *Sought
	// Assumption says what may yet put an Invalid problem right, or is "".
	Assumption string
	// MissingKey is set if the problem is a selection of what a collection lacks.
	MissingKey *MissingKey
}

// MissingKey is an attribute, a key or an index that a collection does not have.
type MissingKey struct {
	Name string
	From cty.Value
	// File is where the collection is written, or "".
	File string
}

// Sought is a file without which Terragrunt stops.
type Sought struct {
	// Name is absolute, unless it is looked for in the parent folders of Below.
	Name, Below string
	// IsData is set for a file that is no config, and so may well be built.
	IsData bool
}

// Fails reports whether Terragrunt surely stops at this problem, in this environment.
func (p Problem) Fails() bool { return p.Kind <= Absent && !p.Maybe }

// Note records a problem.
func (ev *Evaluator) Note(problems ...Problem) { ev.problems = append(ev.problems, problems...) }

// Collect runs work and takes the problems that it noted out of the evaluator.
func (ev *Evaluator) Collect(work func()) []Problem {
	start := len(ev.problems)
	work()
	if len(ev.problems) == start {
		return nil
	}
	problems := append([]Problem(nil), ev.problems[start:]...)
	ev.problems = ev.problems[:start]
	return problems
}

// Fail notes that an expression is wrong, and returns its stand-in.
func (ev *Evaluator) Fail(at diag.Span, provenance Provenance, message string) Value {
	ev.Note(Problem{Kind: Invalid, Span: at, Message: message, Provenance: provenance})
	return Unknown(provenance).Flagged(Failed)
}

// withMissingKey adds the missing key to the failure that has just been noted, and passes its stand-in on.
func (ev *Evaluator) withMissingKey(key string, from, failed Value) Value {
	missing := &MissingKey{Name: key, From: from.Raw()}
	if ev.Guard == nil {
		missing.File = from.File()
	}
	ev.problems[len(ev.problems)-1].MissingKey = missing
	return failed
}

// MissingEnv notes that an expression needs an environment variable that is not set here.
func (ev *Evaluator) MissingEnv(at diag.Span, provenance Provenance, name string) Value {
	return ev.missing(at, provenance, diag.UnsetEnv, diag.NotSet(name)).WaitingFor(name)
}

// MissingValues notes that an expression needs the values of a stack, and no stack gives any.
func (ev *Evaluator) MissingValues(at diag.Span) Value {
	return ev.missing(at, Provenance{}, diag.Template, "no stack gives the unit its values")
}

func (ev *Evaluator) missing(at diag.Span, provenance Provenance, reason diag.Reason, message string) Value {
	provenance = provenance.Join(Provenance{Flags: Assumed})
	ev.Note(Problem{Kind: Absent, Reason: reason, Span: at, Message: message, Provenance: provenance})
	return Unknown(provenance.Join(From(&Origin{Span: at, Text: message, Undecided: true, Reason: reason})))
}

// MissingFile notes that a file which the run cannot do without is not here. The provenance is that of its path.
func (ev *Evaluator) MissingFile(at diag.Span, provenance Provenance, file Sought, message string) Value {
	v := ev.missing(at, provenance, diag.MissingFile, message)
	if provenance.isFixed() {
		ev.problems[len(ev.problems)-1].Sought = &file
	}
	return v
}

// Unknown notes that an expression cannot be worked out offline.
func (ev *Evaluator) Unknown(at diag.Span, provenance Provenance, reason diag.Reason, message string) Value {
	ev.Note(Problem{Kind: Undecided, Reason: reason, Span: at, Message: message})
	return Unknown(provenance.Join(From(&Origin{Span: at, Text: message, Undecided: true, Reason: reason})))
}

// WaitingFor names what would settle a value that Unknown has just returned.
func (v Value) WaitingFor(subject string) Value {
	taints := v.Provenance().Taints()
	taints[len(taints)-1].Origin.Subject = subject
	return v
}

// OverLimit notes that a value is past a limit, which the message names. That leaves it undecided.
func (ev *Evaluator) OverLimit(at diag.Span, provenance Provenance, message string) Value {
	return ev.Unknown(at, provenance, diag.LargeValue, message)
}

// Refuse notes that the config as a whole is past a limit.
func (ev *Evaluator) Refuse(at diag.Span, message string) {
	ev.Note(Problem{Kind: Refused, Span: at, Message: message})
}

func (ev *Evaluator) failWith(diags hcl.Diagnostics, at diag.Span, provenance Provenance) Value {
	return ev.Fail(at, provenance, Sentence(diags[0].Summary, diags[0].Detail))
}

// Sentence joins the two halves of an hcl diagnostic into one line.
func Sentence(summary, detail string) string {
	// A panic that cty recovered carries its stack trace on the following lines.
	detail, _, _ = strings.Cut(detail, "\n")
	if summary != "" && (len(summary) < 2 || summary[1] >= 'a') {
		summary = strings.ToLower(summary[:1]) + summary[1:]
	}
	if detail == "" {
		return summary
	}
	return fmt.Sprintf("%s: %s", summary, strings.TrimSuffix(detail, "."))
}

// outcome says what the problems noted since start mean for the expression around them.
func (ev *Evaluator) outcome(start int) (fails, mayFail bool, provenance Provenance) {
	for _, p := range ev.problems[start:] {
		if p.Kind <= Absent {
			fails, mayFail, provenance = fails || !p.Maybe, true, provenance.Join(p.Provenance.Control())
		}
	}
	return fails, mayFail, provenance
}

// forgive drops the problems since start, but never a refusal.
func (ev *Evaluator) forgive(start int, alsoUndecided bool) {
	kept := ev.problems[:start]
	for _, p := range ev.problems[start:] {
		if p.Kind == Refused || p.Kind == Undecided && !alsoUndecided {
			kept = append(kept, p)
		}
	}
	ev.problems = kept
}
