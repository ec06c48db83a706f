package simulate

import (
	"errors"
	"fmt"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
)

// ReadersOf lists the units that read a file.
func (t *Tree) ReadersOf(path string) []*Node {
	if t.readers == nil {
		t.readers = map[string][]*Node{}
		for _, n := range t.Nodes {
			for _, file := range n.Sources {
				t.readers[file] = append(t.readers[file], n)
			}
		}
	}
	return t.readers[path]
}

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
func (t *Tree) ReplaceCommand(call diag.Span) (Replacement, error) {
	var replacement Replacement
	var first *HiddenRead
	for _, n := range t.ReadersOf(call.Filename) {
		reads := n.readsBy(call)
		if len(reads) == 0 && n.Role == Deployed {
			return replacement, fmt.Errorf("the command reads no unit in %s, which shares the file", n.Name)
		}
		for _, h := range reads {
			if first == nil {
				first, replacement.Existing = h, n.plainBlockOn(h.Producer)
			}
			switch {
			case h.Producer != reads[0].Producer || h.Call.Output != first.Call.Output || h.Call.Format != first.Call.Format:
				return replacement, errors.New("the one call reads several units or outputs")
			case h.Maybe || h.Command.Discarded || h.Command.Provenance.Has(eval.Changeable):
				return replacement, errors.New("what the command reads hangs on a condition or on the environment")
			case h.Command.UnknownFlag != "" || h.looksBesideState():
				return replacement, errors.New("the command never gets the output, so a dependency would change what is deployed")
			}
			if block := n.plainBlockOn(h.Producer); block == nil || replacement.Existing != nil && block.Header != replacement.Existing.Header {
				replacement.Existing = nil
			}
			replacement.Outputs = append(replacement.Outputs, t.newApply(n, false).outputsOf(h.Producer, ""))
			replacement.WorksUnapplied = replacement.WorksUnapplied || h.Effect.Failure == nil
		}
	}
	if first == nil {
		return replacement, errors.New("no unit runs the command")
	}
	return replacement, nil
}

func (n *Node) readsBy(call diag.Span) (reads []*HiddenRead) {
	for _, h := range n.Hidden {
		if h.Command != nil && h.Command.Call == call {
			reads = append(reads, h)
		}
	}
	return reads
}

func (n *Node) plainBlockOn(producer *Node) *config.Dependency {
	for _, l := range n.Links {
		isPlain := !l.Borrowed && !l.NamesFile && !l.Enabled.Set && !l.SkipOutputs.Set && l.Merge == "" && l.lacksMocksOnApply()
		if l.Producer == producer && isPlain && !l.Target.Provenance.Has(eval.Varies) {
			return l.Dependency
		}
	}
	return nil
}

// MocksOnlyStandIn returns nil if the mocks of a block reach no apply that comes after the producer's, in any unit.
func (t *Tree) MocksOnlyStandIn(header diag.Span) error {
	for _, n := range t.ReadersOf(header.Filename) {
		for i := range n.Links {
			l := &n.Links[i]
			if l.Header != header && l.MocksHeader != header && l.Allowed.Header != header {
				continue
			}
			switch {
			case l.SkipOutputs.Set && (l.SkipOutputs.On || !l.SkipOutputs.Literal):
				return errors.New("with skip_outputs, the mocks are what apply gets")
			case l.Producer != nil && l.Producer.Excluded != nil, l.Cause == ProducerSilent:
				return errors.New("the producer gives no outputs, so the mocks are what apply gets")
			case l.Merge != "" && t.mayMergeMock(n, l):
				return errors.New("the mocks are merged with the state, and may be what supplies a value")
			}
		}
	}
	return nil
}

func (t *Tree) mayMergeMock(n *Node, l *Link) bool {
	if l.Mocks.Shape() != eval.Mapping || !l.Mocks.Raw.IsKnown() || n.Role != Deployed {
		return true
	}
	for name, mock := range l.Mocks.Attributes() {
		actual := t.Real(l, []string{name})
		isSet := actual.Presence == Present && (actual.Value.Raw.IsKnown() || actual.Value.PartialString() != partial.Unknown)
		if !isSet || actual.Value.Provenance().Has(eval.Changeable) || l.Merge != "shallow" && mock.Shape() == eval.Mapping {
			return true
		}
	}
	return false
}
