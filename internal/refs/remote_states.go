package refs

import (
	"maps"
	"slices"

	"tglint/internal/backend"
	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/parser"
)

const remoteStateType = "terraform_remote_state"

func isRemoteState(block *parser.Block) bool {
	return block.Type == "data" && len(block.Labels) == 2 && block.Labels[0] == remoteStateType
}

// remoteState is a terraform_remote_state data source, as a value.
type remoteState struct {
	module *module
	block  *parser.Block
}

// stateBlock identifies a terraform_remote_state by its header, or by the block that generates it, and its name.
type stateBlock struct {
	at   diag.Span
	name string
}

func (s remoteState) id() stateBlock {
	return stateBlock{s.module.Locate(s.block.Header), s.block.Labels[1]}
}

func (s remoteState) member(w *walker, name string, _ diag.Span) value {
	if name != "outputs" {
		return nil
	}
	return union(w.stateProducers(s), w.recorder.stateOutputs(s, w.expression))
}

func (s remoteState) members(w *walker, at diag.Span, _ string) value {
	return union(w.stateProducers(s), w.recorder.stateOutputs(s, at))
}

func (b *builder) stateProducers(s remoteState) value {
	producers, isEvaluated := b.states[s.id()]
	if !isEvaluated && s.module.dependsOnEngine {
		return value{unknownProducer} // It may be in a file that only the other engine loads.
	}
	if !isEvaluated {
		producers = b.producersAsWritten(s)
		b.states[s.id()] = producers
	}
	return producers
}

// noteRemoteStates records whose outputs each terraform_remote_state of a unit reads.
func (b *builder) noteRemoteStates(u *unit) {
	if u.Unit.Module == nil || u.isUndeployed() {
		return
	}
	states := u.Unit.Module.RemoteStates
	if u.simulated != nil && u.simulated.Module != nil {
		states = u.simulated.Module.RemoteStates
	}
	for _, state := range states {
		block := stateBlock{state.Span, state.Name}
		b.states[block] = union(b.states[block], b.producersOfState(u, state))
	}
}

func (b *builder) producersOfState(reader *unit, state *tfeval.RemoteState) value {
	here, inAnyRun := state.Backend, withoutVaryingSettings(state.Backend)
	owners := b.simulatedOwners(reader, state)
	if len(owners) == 0 && partial.IsKnown(here.Key) {
		owners = asValue(b.unitsWithState(reader, here, mayBeSameState))
	}
	// The simulation resolves a local path, and it has not seen a unit that the settings exclude.
	if reader.simulated == nil && here.Type == "local" {
		inAnyRun.Key = partial.Unknown
	}
	if partial.IsKnown(here.Key) && inAnyRun.Key == here.Key && inAnyRun.Container == here.Container {
		return owners
	}
	candidates := b.unitsWithState(reader, inAnyRun, mayEverBeSameState)
	if partial.IsKnown(inAnyRun.Key) && len(owners) > 0 {
		// Only the bucket varies, so the same lines serve each unit with this key.
		return union(owners, asValue(candidates))
	}
	return union(owners, value{&possibleOutputs{slices.Concat(candidates, b.plainRootModules())}})
}

func (b *builder) simulatedOwners(reader *unit, state *tfeval.RemoteState) (owners value) {
	if reader.simulated == nil {
		return nil
	}
	for _, read := range reader.simulated.HiddenReads {
		if read.Kind != project.RemoteStateEdge || read.Span != state.Span || read.Text != state.Name {
			continue
		}
		// The instances of a for_each share a block, and each has an owner of its own.
		if own := read.Producer.State; own == nil || own.Type == "local" || mayBeSameState(own.Backend, state.Backend) {
			owners = union(owners, b.producerAt(read.Producer.Dir))
		}
	}
	return owners
}

// withoutVaryingSettings makes unknown the parts of an address that another run may change. Credentials are no part of it.
func withoutVaryingSettings(state tfeval.Backend) tfeval.Backend {
	varies := func(setting string) bool { return state.Config.Settings[setting].Varies }
	if varies(backend.KeySetting(state.Type)) {
		state.Key = partial.Unknown
	}
	if slices.ContainsFunc([]string{"bucket", "storage_account_name", "container_name"}, varies) {
		state.Container = partial.Unknown
	}
	return state
}

func mayBeSameState(own, read tfeval.Backend) bool {
	return own.Type == read.Type && partial.MayEqual(own.Key, read.Key) && partial.MayEqual(own.Container, read.Container)
}

// mayEverBeSameState allows for the owner's address to vary too.
func mayEverBeSameState(own, read tfeval.Backend) bool {
	mayEqual := func(a, b string) bool {
		return a == "" || b == "" || !partial.IsKnown(a) && !partial.IsKnown(b) || partial.MayEqual(a, b)
	}
	own = withoutVaryingSettings(own)
	isSameType := mayEqual(own.Type, read.Type) || own.Type == "cloud" && read.Type == "remote"
	return isSameType && mayEqual(own.Key, read.Key) && mayEqual(own.Container, read.Container)
}

// unitsWithState returns the outputs of each unit whose state matches, those that the settings exclude too.
// reader is nil for a folder that only Terraform runs.
func (b *builder) unitsWithState(reader *unit, state tfeval.Backend, matches func(own, read tfeval.Backend) bool) (owners []*outputs) {
	if state.Type == "local" && !partial.IsKnown(state.Key) {
		state.Key = partial.Unknown
	} else if state.Type == "local" && reader != nil {
		state.Key = source.Join(reader.Unit.Dir, state.Key)
	}
	for _, dir := range slices.Sorted(maps.Keys(b.units)) {
		u := b.units[dir]
		if u == reader || u.isUndeployed() {
			continue
		}
		isBackendUnknown := u.Unit.Partial && !partial.IsKnown(state.Key)
		if isBackendUnknown || u.Unit.State != nil && matches(u.Unit.State.Backend, state) {
			owners = append(owners, u.outputs)
		}
	}
	return owners
}

// listPlainRootModules returns the outputs of the modules with a backend that no unit runs. Their addresses are not evaluated.
func (b *builder) listPlainRootModules() (modules []*outputs) {
	for _, dir := range b.moduleDirs() {
		if c := b.codeIn(dir); !b.isRoot[c.scope] && slices.ContainsFunc(c.files, (*tfconfig.File).HasBackend) {
			modules = append(modules, &outputs{code: []*code{c}})
		}
	}
	return modules
}

func asValue(all []*outputs) (v value) {
	for _, o := range all {
		v = append(v, o)
	}
	return v
}

// possibleOutputs are those of the states that an address may name. It may as well name a state outside the tree,
// so a read can neither be renamed nor be left as it is.
type possibleOutputs struct{ candidates []*outputs }

func (p *possibleOutputs) member(w *walker, name string, at diag.Span) value {
	for _, o := range p.candidates {
		o.obstruct(w.builder, name, at, "a terraform_remote_state whose address is not fixed may read it")
	}
	return value{unknown}
}

func (p *possibleOutputs) members(w *walker, at diag.Span, _ string) value {
	return p.member(w, "", at)
}
