package simulate

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// Replacement is what a dependency block would give in place of a command, in every unit that runs it.
type Replacement struct {
	// Outputs holds each producer's outputs, once applied.
	Outputs []eval.Value
	// WorksUnapplied is set if a unit gets past the command while its producer has no state.
	WorksUnapplied bool
	// Existing is a block on the producer that all of the units have, and that gives real outputs only.
	Existing *tgconfig.Dependency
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
			case h.Maybe || h.Command.Discarded || h.Command.Provenance.Has(eval.RunDependent):
				return replacement, errors.New("what the command reads depends on a condition or on the environment")
			case h.neverFindsState():
				return replacement, errors.New("the command never gets the output, so a dependency would change what is deployed")
			}
			if err := r.checkNewDependency(h); err != nil {
				return replacement, err
			}
			if block := u.plainBlockOn(h.Producer); block == nil || replacement.Existing != nil && block.Header != replacement.Existing.Header {
				replacement.Existing = nil
			}
			replacement.Outputs = append(replacement.Outputs, r.outputsInAnyRun(h.Producer))
			replacement.WorksUnapplied = replacement.WorksUnapplied || !h.Effect.alwaysFails()
		}
	}
	if first == nil {
		return replacement, errors.New("no unit runs the command")
	}
	return replacement, nil
}

// checkNewDependency returns nil if a dependency block in place of a command stops no run that works today.
func (r *Result) checkNewDependency(h *HiddenRead) error {
	if h.Consumer.plainBlockOn(h.Producer) != nil {
		return nil
	}
	// A guarded command gets past a producer without outputs, and a dependency block does not.
	if !h.Effect.alwaysFails() {
		if err := r.checkAlwaysGivesOutputs(h.Consumer, h.Producer); err != nil {
			return err
		}
	}
	return r.CheckNewEdge(h.Consumer, h.Producer)
}

func (u *Unit) readsBy(call diag.Span) (reads []*HiddenRead) {
	for _, h := range u.HiddenReads {
		if h.Command != nil && h.Command.Call == call {
			reads = append(reads, h)
		}
	}
	return reads
}

func (u *Unit) plainBlockOn(producer *Unit) *tgconfig.Dependency {
	for _, d := range u.Dependencies {
		isPlain := !d.InReadConfig() && !d.NamesFile && !d.Enabled.Set && !d.SkipOutputs.Set && d.Merge == "" && d.refusesMocks()
		if d.Producer == producer && isPlain && !d.Target.Provenance.Has(eval.RunDependent) {
			return d.Dependency
		}
	}
	return nil
}

// blocks yields the dependency blocks of every deployed unit that reads a file.
func (r *Result) blocks(file string) iter.Seq2[*Unit, *Dependency] {
	return func(yield func(*Unit, *Dependency) bool) {
		for _, u := range r.ReadersOf(file) {
			for i := range u.Dependencies {
				if u.IsDeployed() && !yield(u, &u.Dependencies[i]) {
					return
				}
			}
		}
	}
}

// isWrittenAt reports whether the block with a header is part of this one, which includes may have merged.
func (d *Dependency) isWrittenAt(header diag.Span) bool {
	return d.Header == header || d.MocksHeader() == header || d.Allowed.Header() == header
}

// MocksOnlyStandIn returns nil if the mocks of a block reach no apply that comes after the producer's, in any unit and any run.
func (r *Result) MocksOnlyStandIn(header diag.Span) error {
	for u, d := range r.blocks(header.Filename) {
		// A disabled block ignores the list of commands.
		if !d.isWrittenAt(header) || d.Enabled.AlwaysIs(false) {
			continue
		}
		if err := r.checkNeedsNoMocks(u, d); err != nil {
			return err
		}
	}
	return nil
}

func (r *Result) checkNeedsNoMocks(u *Unit, d *Dependency) error {
	switch {
	case !d.SkipOutputs.AlwaysIs(false):
		return errors.New("with skip_outputs, the mocks are what apply gets")
	case !d.Enabled.AlwaysIs(true):
		return errors.New("enabled can differ between runs, so the unit may be meant to work without its producer")
	case !d.Target.IsFixed():
		return errors.New("config_path can differ between runs, and another producer may give no outputs")
	case d.Cause != NoCause:
		return errors.New("the producer gives no outputs, so the mocks are what apply gets")
	case d.Merge != "" && r.mayMergeMock(d):
		return errors.New("the mocks are merged with the state, and may be what supplies a value")
	case d.Producer == nil && (d.Stack == "" || !r.Loader.Stacks().KnowsAllMembers(d.Stack)):
		return errors.New("the producer cannot be read, and may give no outputs")
	}
	for producer := range r.producersOf(d) {
		if err := r.checkAlwaysGivesOutputs(u, producer); err != nil {
			return err
		}
	}
	return nil
}

func (r *Result) mayMergeMock(d *Dependency) bool {
	if d.Mocks.Shape() != eval.Mapping || !d.Mocks.IsKnown() || d.Mocks.OwnProvenance().Has(eval.RunDependent) || d.Producer == nil {
		return true
	}
	stored := r.neverNullOutputs(d.Producer)
	for name, mock := range d.Mocks.Attributes() {
		mayMergeKeys := d.Merge != "shallow" && mock.Shape() != eval.Primitive && mock.Shape() != eval.Sequence
		if mayMergeKeys || !slices.Contains(stored, name) {
			return true
		}
	}
	return false
}

// NewMocksStayOffApply returns nil if no apply, in any unit and any run, gets the mocks that are added to a block for the plan.
func (r *Result) NewMocksStayOffApply(header diag.Span) error {
	for _, d := range r.blocks(header.Filename) {
		getsNewList := !d.Allowed.Set && d.LacksMocks() && !d.Mocks.Provenance().Has(eval.RunDependent)
		forbidsApply := d.Allowed.Forbid(terragrunt.Apply) && !d.Allowed.IsRunDependent
		switch {
		case !d.isWrittenAt(header):
		case !d.Enabled.AlwaysIs(true):
			return errors.New("the block can be disabled, and then gives its mocks to apply too")
		case !getsNewList && !forbidsApply:
			return errors.New("some unit or run may let apply use the block's mocks")
		}
	}
	return nil
}

// AlwaysNamesFile returns nil if a config_path names a config file in every unit and run, and may become an edge.
func (r *Result) AlwaysNamesFile(path diag.Span) error {
	for u, d := range r.blocks(path.Filename) {
		if d.Target.Span != path {
			continue
		}
		if !d.Target.IsFixed() || !d.NamesFile {
			return errors.New("config_path may name a directory in another unit or run")
		}
		if err := r.CheckNewEdge(u, d.Producer); err != nil {
			return err
		}
	}
	return nil
}
