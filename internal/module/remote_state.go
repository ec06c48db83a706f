package module

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
)

const remoteStatePrefix = "data.terraform_remote_state."

// RemoteState is one instance of a terraform_remote_state data source.
type RemoteState struct {
	Name    string
	Span    diag.Span
	Backend Backend
	// MayVary is set if the address hangs on the environment or on a feature flag.
	MayVary bool
	// Reads are the outputs that the code surely takes from it.
	Reads []StateRead

	// defaults names the outputs that have a default, unless hasOpenDefaults is set.
	defaults        []string
	hasOpenDefaults bool
}

// StateRead is an output that the code takes from a state.
type StateRead struct {
	Output  string
	Span    diag.Span
	Guarded bool
}

// HasDefault reports whether the data source's defaults may stand in for an output.
func (s *RemoteState) HasDefault(output string) bool {
	return s.hasOpenDefaults || slices.Contains(s.defaults, output)
}

func (r repetition) state(address string) *RemoteState {
	key := instanceKey{address, r.key}
	if r.states[key] == nil {
		put(&r.states, key, &RemoteState{})
	}
	return r.states[key]
}

func (r repetition) stateValue(address string) eval.Value {
	r.unit.hasProbes = true
	outputs := eval.Probed(stateOutputs{r.state(address), r.unit}, eval.Provenance{})
	return eval.OpenObject(map[string]eval.Value{"outputs": outputs}, eval.Provenance{})
}

// stateOutputs stands for the outputs of a state, and notes those that are selected.
type stateOutputs struct {
	state *RemoteState
	unit  *unit
}

// Select implements eval.Probe.
func (o stateOutputs) Select(ev *eval.Evaluator, from eval.Value, keys []cty.Value, at diag.Span) eval.Value {
	name, isNamed := eval.Of(keys[0]).AsString()
	read := StateRead{name, o.unit.spanOf(at), ev.Guard != nil}
	// A name from the environment must not show up in a message.
	isSure := isNamed && ev.Reach == eval.Live && !from.Provenance().Has(eval.Secret|eval.Assumed)
	if isSure && len(o.state.Reads) < maxInstances && !slices.Contains(o.state.Reads, read) {
		o.state.Reads = append(o.state.Reads, read)
	}
	return eval.Unknown(from.Provenance())
}

// spanOf returns the generate block for a place in a generated file.
func (u *unit) spanOf(at diag.Span) diag.Span {
	for _, g := range u.Generated {
		if g.Name == at.Filename {
			return g.Span
		}
	}
	return at
}

func (in *instance) addRemoteStates(ev *eval.Evaluator, f *file) {
	for _, block := range f.remoteStates {
		for _, r := range in.created(ev, addressOf(block)) {
			setting := func(name string) eval.Value { return attributeIn(ev, r, block.Attribute(name)) }
			state, config := r.state(addressOf(block)), attributeIn(ev, r.stateScope(), block.Attribute("config"))
			if state.Name != "" {
				state = &RemoteState{} // An override file, or the twin of a .tofu file, declares it again.
			}
			state.Name, state.Span = block.Label(), f.span(block.Header)
			state.Backend = NewBackend(setting("backend").PartialString(), config, func(string) diag.Span { return state.Span })
			state.MayVary = config.Provenance().Has(eval.Changeable)
			if block.Attribute("workspace") != nil && setting("workspace").PartialString() != "default" {
				state.Backend.Key = partial.Unknown
			}
			if block.Attribute("defaults") != nil {
				defaults := setting("defaults")
				state.defaults, state.hasOpenDefaults = defaults.Keys(), !defaults.Raw.IsKnown()
			}
			in.result.RemoteStates = append(in.result.RemoteStates, state)
		}
	}
}

// stateScope knows path.module where the unit runs in its own directory, from which a local state's path starts.
func (r repetition) stateScope() eval.Scope {
	if r.unit.runsInPlace() {
		return r.atRunTime()
	}
	return r
}

func namesRemoteState(node hclsyntax.Node) bool {
	reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || reference.Traversal.RootName() != "data" {
		return false
	}
	name, _ := eval.StepName(reference.Traversal, 1)
	return name == "terraform_remote_state"
}

// followStateOutputs evaluates the arguments that name a state, and the locals that may select from those, for their reads.
func (in *instance) followStateOutputs(ev *eval.Evaluator) {
	if len(in.states) == 0 {
		return
	}
	for _, f := range in.files {
		for _, a := range f.stateUses {
			for _, r := range in.evaluators(ev, a) {
				evaluateIn(ev, r, a.Expr)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(f.locals)) {
			if in.unit.canAffordInstances(ev) {
				in.memoized(ev, "local", name)
			}
		}
	}
}
