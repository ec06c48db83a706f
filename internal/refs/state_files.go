package refs

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/git"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// A config or a module may read outputs straight from a state:
//
//	jsondecode(file("../vpc/terraform.tfstate")).outputs.id.value

// stateText is the content of a state file, before it is decoded.
type stateText struct{ producer *outputs }

func (stateText) member(*walker, string, diag.Span) value { return nil }

func (s stateText) members(w *walker, at diag.Span, _ string) value {
	s.producer.obstruct(w.builder, "", at, "its state file is used as text")
	return nil
}

// readFile returns the states that a path may name. dir is where the path starts, or "" if that is not known.
func (w *walker) readFile(dir string, path value, at diag.Span) (states value) {
	for _, written := range w.possibleTexts(path) {
		var owners value
		if partial.IsKnown(written) && dir != "" {
			owners = w.statesAt(w.files.Target(source.Join(dir, written)), at)
		}
		if len(owners) == 0 && strings.HasSuffix(strings.TrimSuffix(written, ".backup"), ".tfstate") {
			owners = value{stateText{unknownProducer}}
		}
		states = union(states, owners)
	}
	return states
}

// statesAt refuses the rename of an output in a committed state, since its readers get the old name until the next apply is committed.
func (w *walker) statesAt(path string, at diag.Span) value {
	states := w.localStates()[path]
	if len(states) > 0 && w.files.Kind(path) == source.File && !git.IsIgnored(w.files, path) {
		for _, r := range states {
			r.(stateText).producer.obstruct(w.builder, "", at, "it is read from a state file that is committed")
		}
	}
	return states
}

// listLocalStates returns the state of each unit with a local backend, by its path.
func (b *builder) listLocalStates() map[string]value {
	states := map[string]value{}
	for _, dir := range slices.Sorted(maps.Keys(b.units)) {
		u := b.units[dir]
		if state := u.Unit.State; state != nil && state.Type == "local" && filepath.IsAbs(state.Key) {
			path := b.files.Target(state.Key)
			states[path] = append(states[path], stateText{u.outputs})
		}
	}
	return states
}

// decodeJSON follows jsondecode, which keeps the names in a state.
func (w *walker) decodeJSON(f frame, call *hclsyntax.FunctionCallExpr, text value) value {
	decoded := value{possibleState{&opaque{f, call}}, unknown}
	var producers value
	for _, r := range text {
		if state, isState := r.(stateText); isState {
			producers = append(producers, state.producer)
		} else {
			w.escape(value{r}, call.NameRange)
		}
	}
	if len(producers) == 0 {
		return decoded
	}
	state := &record{map[string]value{"outputs": producers}}
	if len(producers) < len(text) {
		return append(decoded, state)
	}
	return value{state}
}

// possibleState is decoded JSON. If it is not known offline, it may be a state that was downloaded or read by a computed path.
type possibleState struct{ decoded *opaque }

func (s possibleState) member(_ *walker, name string, _ diag.Span) value {
	if name != "outputs" {
		return nil
	}
	here := s.decoded.value()
	if here.IsKnown() && !here.Provenance().Has(eval.Changeable) {
		return nil
	}
	return value{unknownProducer}
}

func (possibleState) members(*walker, diag.Span, string) value { return nil }
