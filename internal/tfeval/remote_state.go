package tfeval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
)

const remoteStateType = "terraform_remote_state"

// maxStateReads keeps a loop over very many names from being quadratic.
const maxStateReads = 256

// RemoteState is one instance of a terraform_remote_state data source.
type RemoteState struct {
	Name    string
	Span    diag.Span
	Backend Backend
	// MayVary is set if the address depends on the environment or on a feature flag.
	MayVary bool
	// Reads are what the code takes from its outputs.
	Reads []StateRead
	// defaults names the outputs that have a default, unless hasOpenDefaults is set.
	defaults        []string
	hasOpenDefaults bool
	// whole is the origin of its outputs as long as nothing is selected from them.
	whole eval.Origin
}

// StateRead is a selection from the outputs of a state.
type StateRead struct {
	// Path holds the keys as far as they are known. It is empty where all of the outputs are taken.
	Path []string
	Span diag.Span
	// Guard is the try, can or lookup around the read, or nil.
	Guard *diag.Span
	// Maybe is set behind a condition that cannot be decided.
	Maybe bool
}

// HasDefault reports whether the data source's defaults may stand in for an output.
func (s *RemoteState) HasDefault(output string) bool {
	return s.hasOpenDefaults || slices.Contains(s.defaults, output)
}

// ReadsStateAt reports whether an expression takes an output from a terraform_remote_state. Only an evaluation with no state notes that.
func (m *RootModule) ReadsStateAt(at diag.Span) bool {
	return slices.ContainsFunc(m.RemoteStates, func(s *RemoteState) bool { return s.isReadAt(at) })
}

func (s *RemoteState) isReadAt(at diag.Span) bool {
	return slices.ContainsFunc(s.Reads, func(read StateRead) bool { return read.Span.Overlap(at) == at })
}

func (s *RemoteState) add(read StateRead) {
	isSame := func(other StateRead) bool {
		return other.Span == read.Span && other.Maybe == read.Maybe && slices.Equal(other.Path, read.Path)
	}
	if len(s.Reads) < maxStateReads && !slices.ContainsFunc(s.Reads, isSame) {
		s.Reads = append(s.Reads, read)
	}
}

func (r *resourceScope) argument(name string) eval.Value {
	if v, isSet := r.Arguments.Attribute(name); isSet {
		return v
	}
	return unknown
}

func (r *resourceScope) describeRemoteState() *RemoteState {
	config := r.argument("config")
	state := &RemoteState{Name: r.Address.Resource.Name, Span: r.Locate(r.Block.Header), MayVary: config.Provenance().Has(eval.Changeable)}
	state.Backend = NewBackend(r.argument("backend").PartialString(), config, func(string) diag.Span { return state.Span })
	if workspace, isSet := r.Arguments.Attribute("workspace"); isSet && workspace.PartialString() != "default" {
		state.Backend.Key = partial.Unknown
	}
	if defaults, isSet := r.Arguments.Attribute("defaults"); isSet {
		state.defaults, state.hasOpenDefaults = defaults.Keys(), !defaults.IsKnown()
	}
	state.whole = eval.Origin{Span: state.Span, Undecided: true}
	r.remoteStates = append(r.remoteStates, state)
	return state
}

func (r *resourceScope) remoteStateValue() eval.Value {
	r.reads.add(unitSpecific)
	id := r.objectIdentity(r.Arguments)
	outputs := eval.Probed(stateOutputs{r.remoteState, r.moduleInstance}, eval.From(&r.remoteState.whole)).Identified(id)
	if r.ReadState != nil {
		if stored, isKnown := r.ReadState(r.remoteState); isKnown {
			layers := []eval.Value{stored.Unmarked()}
			if defaults, isSet := r.Arguments.Attribute("defaults"); isSet {
				layers = []eval.Value{defaults, stored.Unmarked()}
			}
			r.collect(func() { outputs = r.ev.Merge(r.Block.Header, false, layers...) })
		}
	}
	return eval.OpenObject(map[string]eval.Value{"outputs": outputs}, eval.Provenance{}).Identified(id)
}

// stateOutputs stands for the outputs of a state, and notes those that are selected. It implements eval.Probe.
type stateOutputs struct {
	state  *RemoteState
	module *moduleInstance
}

func (o stateOutputs) Select(ev *eval.Evaluator, from eval.Value, keys []cty.Value, at diag.Span) eval.Value {
	read, id := StateRead{Span: o.module.Locate(at), Maybe: ev.Reach != eval.Live}, from.Identity()
	// A name from the environment must not show up in a message.
	isNamed := !from.Provenance().Has(eval.Secret | eval.Assumed)
	for _, key := range keys {
		name, isKnown := eval.Of(key).AsString()
		if isNamed = isNamed && isKnown; isNamed {
			read.Path = append(read.Path, name)
		}
		id = id.Join(eval.IdentityOf(name))
	}
	if ev.Guard != nil {
		read.Guard = new(*ev.Guard) // A copy, since the original would keep its syntax tree alive.
	}
	if ev.Reach < eval.Discarded {
		o.state.add(read)
	}
	return eval.Unknown(eval.Provenance{Flags: from.Provenance().Flags}).Identified(id)
}

// noteWholeStates notes the states whose outputs reach an argument or an output as a whole.
func (m *moduleInstance) noteWholeStates(v eval.Value, at diag.Span) {
	for _, state := range m.remoteStates {
		if _, isWhole := v.Provenance().Find(&state.whole); isWhole {
			state.add(StateRead{Span: m.Locate(at)})
		}
	}
}
