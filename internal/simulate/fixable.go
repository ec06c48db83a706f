package simulate

import (
	"errors"
	"fmt"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
)

// Replacement is what a dependency block would give in place of a command, in every unit that runs it.
type Replacement struct {
	// Outputs holds each producer's outputs, once applied.
	Outputs []eval.Value
	// WorksUnapplied is set if a unit gets past the command while its producer has no state.
	WorksUnapplied bool
	// Existing is a block on the producer that all of the units have, and that gives real outputs only.
	Existing *config.Dependency
}

// ReplaceCommand describes the run_cmd at a span, or says why no one dependency block can stand for it.
func (r *Result) ReplaceCommand(call diag.Span) (Replacement, error) {
	var replacement Replacement
	var first *HiddenRead
	for _, u := range r.ReadersOf(call.Filename) {
		reads := u.readsBy(call)
		if len(reads) == 0 && u.IsDeployed() {
			return replacement, fmt.Errorf("the command reads no unit in %s, which shares the file", u.Name)
		}
		for _, h := range reads {
			if first == nil {
				first, replacement.Existing = h, u.plainBlockOn(h.Producer)
			}
			switch {
			case h.Producer != reads[0].Producer || h.Call.Output != first.Call.Output || h.Call.Format != first.Call.Format:
				return replacement, errors.New("the one call reads several units or outputs")
			case h.Maybe || h.Command.Discarded || h.Command.Provenance.Has(eval.Changeable):
				return replacement, errors.New("what the command reads hangs on a condition or on the environment")
			case h.neverFindsState():
				return replacement, errors.New("the command never gets the output, so a dependency would change what is deployed")
			}
			if block := u.plainBlockOn(h.Producer); block == nil || replacement.Existing != nil && block.Header != replacement.Existing.Header {
				replacement.Existing = nil
			}
			replacement.Outputs = append(replacement.Outputs, turn{r, u, AllApplied}.outputsOf(h.Producer, ""))
			replacement.WorksUnapplied = replacement.WorksUnapplied || h.Effect.Failure == nil || h.Effect.FailsOnFallback
		}
	}
	if first == nil {
		return replacement, errors.New("no unit runs the command")
	}
	return replacement, nil
}

func (u *Unit) readsBy(call diag.Span) (reads []*HiddenRead) {
	for _, h := range u.HiddenReads {
		if h.Command != nil && h.Command.Call == call {
			reads = append(reads, h)
		}
	}
	return reads
}

func (u *Unit) plainBlockOn(producer *Unit) *config.Dependency {
	for _, d := range u.Dependencies {
		isPlain := !d.InReadConfig() && !d.NamesFile && !d.Enabled.Set && !d.SkipOutputs.Set && d.Merge == "" && d.refusesMocks()
		if d.Producer == producer && isPlain && !d.Target.Provenance.Has(eval.Changeable) {
			return d.Dependency
		}
	}
	return nil
}

// MocksOnlyStandIn returns nil if the mocks of a block reach no apply that comes after the producer's, in any unit.
func (r *Result) MocksOnlyStandIn(header diag.Span) error {
	for _, u := range r.ReadersOf(header.Filename) {
		for i := range u.Dependencies {
			d := &u.Dependencies[i]
			if d.Header != header && d.MocksHeader() != header && d.Allowed.Header() != header {
				continue
			}
			switch {
			case d.SkipOutputs.Set && (d.SkipOutputs.On || !d.SkipOutputs.Literal):
				return errors.New("with skip_outputs, the mocks are what apply gets")
			case d.Producer != nil && d.ProducerExclusion() != nil, d.Cause == NoOutputsDeclared:
				return errors.New("the producer gives no outputs, so the mocks are what apply gets")
			case d.Merge != "" && r.mayMergeMock(u, d):
				return errors.New("the mocks are merged with the state, and may be what supplies a value")
			}
		}
	}
	return nil
}

func (r *Result) mayMergeMock(u *Unit, d *Dependency) bool {
	if d.Mocks.Shape() != eval.Mapping || !d.Mocks.Raw.IsKnown() || !u.IsDeployed() {
		return true
	}
	for name, mock := range d.Mocks.Attributes() {
		actual := r.Real(u, d, []string{name})
		isSet := actual.Presence == Present && (actual.Value.Raw.IsKnown() || actual.Value.PartialString() != partial.Unknown)
		if !isSet || actual.Value.Provenance().Has(eval.Changeable) || d.Merge != "shallow" && mock.Shape() == eval.Mapping {
			return true
		}
	}
	return false
}
