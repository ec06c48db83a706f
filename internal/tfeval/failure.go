package tfeval

import (
	"cmp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// Failure is something in the module that stops its plan or its apply.
type Failure struct {
	Kind    FailureKind
	Span    diag.Span
	Message string
	// Block is the address of the block or the local that holds it, such as output.id.
	Block string
	// Calls are the module blocks that lead there, from the root module down.
	Calls []diag.Label
	// Provenance is what the failing values come from, reads of other units among it.
	Provenance eval.Provenance
	// File is the one that a MissingFile is about.
	File *MissingFile
	// ForAnyInputs is set if the code fails whatever it is given. Otherwise, Inputs and Defaults name the variables of
	// the root module that the failure depends on: those that the unit sets, and those that it leaves at their default.
	ForAnyInputs     bool
	Inputs, Defaults []string
	// InputsPickInstances is set if those decide which instances a block has, and the code expects others.
	InputsPickInstances bool
	// InputSpan is where the first of Inputs is set. The caller of Evaluate fills it in.
	InputSpan diag.Span
	// Assumption is a possibility that would do away with the failure, or "".
	Assumption string
}

// Describe names the block and says what fails in it.
func (f Failure) Describe() string { return cmp.Or(f.Block, "the module") + " fails: " + f.Message }

// dropExplainedFailures takes back each failure that has a more telling finding: the module is invalid there, or reads
// something too early.
func (m *RootModule) dropExplainedFailures() {
	m.Failures = slices.DeleteFunc(m.Failures, func(f Failure) bool {
		isInvalid := slices.ContainsFunc(m.Errors, func(e tfconfig.Error) bool { return e.Span.Overlaps(f.Span) })
		isTooEarly := slices.ContainsFunc(m.TooEarly, func(t TooEarly) bool { return t.Span.Overlaps(f.Span) })
		return isInvalid || isTooEarly
	})
}

// FailureKind says what fails.
type FailureKind uint8

// The kinds of failure.
const (
	FailingExpression FailureKind = iota
	// FailingCondition is a validation, a precondition or a postcondition.
	FailingCondition
	FileNotThere
	// UnmarkedOutput is an output of the root module that holds a sensitive value, and lacks `sensitive = true`.
	UnmarkedOutput
)

// MissingFile is a file that the module needs in its working copy.
type MissingFile struct {
	// Path is where the tree would have to hold it.
	Path string
	// LeftOutBy names why Terragrunt does not copy the file, although it is there, or is "".
	LeftOutBy string
	// IsOutsideCopy is set if the path leads out of the working copy.
	IsOutsideCopy bool
}

// maxFailures bounds those of one unit. One cause seldom has more places.
const maxFailures = 32

// addProblems keeps the problems of an expression at which Terraform surely stops.
func (s *scope) addProblems(problems []eval.Problem, within diag.Span) {
	for _, p := range problems {
		if !p.Fails() {
			continue
		}
		// A failure within a template belongs to the call that renders it.
		if p.Span.Filename != within.Filename {
			p.Span = within
		}
		if p.Kind == eval.Invalid {
			s.fail(Failure{Span: p.Span, Message: p.Message, Provenance: p.Provenance})
		} else if p.Sought != nil {
			p.Provenance.Flags &^= eval.Assumed // That only says that the file is absent.
			s.failOnFile(p.Sought.Name, p.Span, p.Provenance)
		}
	}
}

// fail records a failure, unless it follows from another, or a value that may be different in a real run decides it.
func (s *scope) fail(f Failure) {
	s.reads.add(unitSpecific)
	isUnsure := s.isNeverEvaluated || s.mayNotExist && !s.isValidating || f.Provenance.Has(eval.Failed|eval.Assumed|eval.Varies)
	if !isUnsure {
		s.record(f)
	}
}

func (s *scope) record(f Failure) {
	if len(s.result.Failures) >= maxFailures || s.ev.Exhausted() {
		return
	}
	if f.Provenance.Has(eval.Secret) && f.Kind == FailingExpression {
		f.Message = "this expression fails on a sensitive value"
	}
	f.Block, f.Span, f.Calls = blockAt(s.Module, f.Span), s.Locate(f.Span), s.calls()
	s.addFailure(f)
}

func (e *evaluation) addFailure(f Failure) {
	if !slices.ContainsFunc(e.result.Failures, f.IsAtSamePlace) {
		e.result.Failures = append(e.result.Failures, f)
	}
}

// IsAtSamePlace reports whether two evaluations of a module fail in one expression.
func (f Failure) IsAtSamePlace(other Failure) bool {
	return f.Span == other.Span && f.Block == other.Block
}

func (m *moduleInstance) calls() (calls []diag.Label) {
	for ; m.call != nil; m = m.caller.moduleInstance {
		calls = append(calls, diag.Label{Span: m.caller.Locate(m.call.Header), Message: "module." + m.call.Name})
	}
	slices.Reverse(calls)
	return calls
}

func blockAt(m *tfconfig.Module, at diag.Span) string {
	holds := func(r diag.Span) bool { return r.Filename == at.Filename && r.ContainsOffset(at.Start.Byte) }
	for _, f := range m.Files {
		for _, block := range f.Blocks {
			if !holds(block.Range) {
				continue
			}
			if i := slices.IndexFunc(block.Attributes, func(a *parser.Attribute) bool { return holds(a.Range) }); i >= 0 && block.Type == "locals" {
				return "local." + block.Attributes[i].Name
			}
			return strings.TrimPrefix(strings.Join(slices.Concat([]string{block.Type}, block.Labels), "."), "resource.")
		}
	}
	return ""
}
