package refs

import (
	"maps"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tfeval"
	"tglint/parser"
)

// stateBlock names a terraform_remote_state by its file, or by "" if it is generated.
type stateBlock struct{ path, name string }

const askedByCommand = "a command or script asks for it"

// noteHiddenReads takes from the simulation whose outputs a unit's commands and remote states read.
func (b *builder) noteHiddenReads(u *unit) {
	b.noteOwnCommands(u)
	if u.simulated != nil && u.simulated.IsDeployed() {
		for _, usage := range (usageFinder{b.simulation}).hiddenUsages(u.simulated, newMentions(b.files)) {
			if usage.Kind == project.RunCmdEdge {
				b.noteCommand(usage.ProducerDir, usage.Output, usage.Span, usage.Extent == OneOutput)
			}
		}
		for _, read := range u.simulated.HiddenReads {
			if read.Kind == project.RemoteStateEdge {
				b.noteState(read.Span, read.Text, b.producerAt(read.Producer.Dir))
			}
		}
	}
	if u.Unit.Module == nil || u.isAside() {
		return
	}
	for _, state := range u.Unit.Module.RemoteStates {
		if u.simulated == nil || !partial.IsKnown(state.Backend.Key) || state.MayVary {
			b.noteState(state.Span, state.Name, value{unknownProducer})
		} else if !isOwnerFound(u.simulated, state) {
			b.noteState(state.Span, state.Name, b.possibleOwners(u, state.Backend))
		}
	}
}

func isOwnerFound(reader *simulate.Unit, state *tfeval.RemoteState) bool {
	return slices.ContainsFunc(reader.HiddenReads, func(read *simulate.HiddenRead) bool {
		return read.Kind == project.RemoteStateEdge && read.Span == state.Span && read.Text == state.Name
	})
}

// possibleOwners covers a state that several units may own, or one that the settings exclude.
func (b *builder) possibleOwners(reader *unit, state tfeval.Backend) (owners value) {
	if state.Type == "local" {
		state.Key = source.Join(reader.Unit.Dir, state.Key)
	}
	for _, dir := range slices.Sorted(maps.Keys(b.units)) {
		u := b.units[dir]
		own := u.Unit.State
		if own == nil || u == reader || u.isAside() || own.Type != state.Type {
			continue
		}
		if partial.MayEqual(own.Key, state.Key) && partial.MayEqual(own.Container, state.Container) {
			owners = append(owners, u.outputs)
		}
	}
	return owners
}

// noteOwnCommands covers what makes no edge: a unit that asks for its own outputs, and one that the settings leave out.
func (b *builder) noteOwnCommands(u *unit) {
	for _, c := range u.Unit.Commands {
		for _, call := range c.Reads {
			dir := call.Path
			if c.Hook && dir == partial.Unknown {
				dir = u.Unit.Dir
			}
			if !call.IsOutput {
				continue
			}
			isNamed := call.Output != "" && partial.IsKnown(call.Output)
			if partial.IsKnown(dir) {
				b.noteCommand(dir, call.Output, c.Span, isNamed)
			}
			// A variable in the command may choose another unit.
			if dir != u.Unit.Dir && c.Provenance.Has(variesByRun) && !u.isAside() {
				b.noteCommand("", call.Output, c.Span, isNamed)
			}
		}
	}
}

func (b *builder) noteCommand(producerDir, output string, at diag.Span, isNamed bool) {
	producers := value{unknownProducer}
	if producerDir != "" {
		producers = b.producerAt(producerDir)
	}
	for _, r := range producers {
		if producer, isUnit := r.(*outputs); !isUnit {
			b.newWalker().lose(value{r}, at)
		} else if isNamed {
			producer.obstruct(b, output, at, askedByCommand)
		} else {
			producer.obstruct(b, "", at, "a command or script reads all outputs, and may take it")
		}
	}
}

func (b *builder) noteState(at diag.Span, name string, producers value) {
	block := stateBlock{b.files.Target(at.Filename), name}
	if isConfig(at.Filename) {
		block.path = ""
	}
	b.states[block] = union(b.states[block], producers)
}

func (b *builder) stateProducers(block *parser.Block) value {
	if _, isGenerated := b.generatedBy[block.Header.Filename]; isGenerated {
		return b.states[stateBlock{"", block.Label()}]
	}
	return b.states[stateBlock{block.Header.Filename, block.Label()}]
}
