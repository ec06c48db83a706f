package tgconfig

import (
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/tfeval"
)

// Producers says what other units give at some moment. Whatever it does not answer stays symbolic.
type Producers interface {
	Command(*Command) (Answer, bool)
	Outputs(*Dependency) (Answer, bool)
	// File answers with a failure for a file that is not there yet.
	File(*FileRead) (Answer, bool)
	// RemoteState answers with the outputs that a terraform_remote_state finds.
	RemoteState(*tfeval.RemoteState) (eval.Value, bool)
}

// Symbolic answers nothing. A Producers that embeds it needs only the methods for what it knows.
type Symbolic struct{}

// Command implements Producers.
func (Symbolic) Command(*Command) (Answer, bool) { return Answer{}, false }

// Outputs implements Producers.
func (Symbolic) Outputs(*Dependency) (Answer, bool) { return Answer{}, false }

// File implements Producers.
func (Symbolic) File(*FileRead) (Answer, bool) { return Answer{}, false }

// RemoteState implements Producers.
func (Symbolic) RemoteState(*tfeval.RemoteState) (eval.Value, bool) { return eval.Value{}, false }

// Answer is a value, or a failure that try can catch.
type Answer struct {
	Value eval.Value
	Fails bool
	// Fatal is set for outputs whose very fetching fails the config that asks for them.
	Fatal bool
}

func (r *run) answer(a Answer, at diag.Span, provenance eval.Provenance) eval.Value {
	if a.Fails {
		return r.ev.Fail(at, provenance.Join(eval.Provenance{Flags: eval.Fallback}), "there is nothing to read")
	}
	return a.Value.With(provenance)
}

// Evaluation is a unit's facts, with the values that they were drawn from.
type Evaluation struct {
	Unit   *Unit
	Inputs eval.Value
	// Source is terraform.source, or nil. Plan is nil if the module was not reached.
	Source *modsource.Address
	Plan   *tfeval.Plan
	// Problems are those that nothing caught. Failures are the certain ones that depend on what another unit gives.
	Problems, Failures []eval.Problem
	// IsDropped is set in what is kept of a unit, if Keep.Unless has let its values go.
	IsDropped bool

	root *config
	// kept is set in place of root, in what Kept returns.
	kept keptSyntax
	ledger
}

// InputSpan returns where an input is set.
func (e *Evaluation) InputSpan(name string) diag.Span {
	if e.root == nil {
		return diag.StartOf(e.Unit.Config)
	}
	return e.root.inputSpan(name)
}

// Local returns a local of the unit's own config, or of a file that it includes.
func (e *Evaluation) Local(file, name string) (eval.Value, bool) {
	if e.root != nil {
		for _, l := range e.root.allLayers() {
			if a := l.doc.locals[name]; a != nil && l.doc.path == file {
				return e.root.ev.Bounded(l.memoOf(a).value, a.NameRange), l.memoOf(a).done
			}
		}
	}
	return eval.Value{}, false
}

// IncludeAt returns the file that the include block on a line names.
func (e *Evaluation) IncludeAt(line int, label string) (string, bool) {
	if e.root != nil {
		for _, l := range e.root.allLayers() {
			if in := l.include; in != nil && l.doc.path != "" && (label != "" && in.Label() == label || in.Range.Start.Line <= line && line <= in.Range.End.Line) {
				return l.doc.path, true
			}
		}
	}
	return "", false
}
