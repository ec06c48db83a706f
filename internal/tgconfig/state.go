package tgconfig

import (
	"path/filepath"
	"strings"

	"tglint/internal/backend"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/tfeval"
)

// State is where a unit keeps its state.
type State struct {
	tfeval.Backend
	// Location is the state's address, with the workspace and the -backend-config that the unit's config gives.
	Location backend.Address
	// Address is Location as a key of the index of warm runs. It is "" if no other unit can be shown to share the state.
	Address string
	// UnreachableState says why another unit's lookup of outputs may not reach the state, or is nil.
	UnreachableState *UnreachableState
}

// UnreachableState is a setting that keeps a unit's state from those who ask for its outputs.
type UnreachableState struct {
	Kind UnreachableCause
	Span diag.Span
	// Variable is the one that holds the key of an EncryptedByInput state.
	Variable string
	// IsGenerated is set if remote_state generates the backend of an InsideCache state.
	IsGenerated bool
}

// UnreachableCause is a way in which a lookup misses a state.
type UnreachableCause uint8

// The ways.
const (
	// InsideCache is a local state whose path starts at the working copy.
	InsideCache UnreachableCause = iota
	// BackendTooLate is a backend file that is written beside the config, after that was copied.
	BackendTooLate
	// EncryptedByInput is a state whose key is an input, which the lookup is not given.
	EncryptedByInput
	// NoModule is a unit with nothing that could declare an output.
	NoModule
)

func (v view) locateState() {
	u := v.Unit
	state, a := v.remoteState()
	backendType, hasBackend := state.Attribute("backend")
	settings, hasSettings := state.Attribute("config")
	switch {
	case hasBackend && hasSettings:
		v.use(state.Provenance(), Use{Place: InSetting, Name: "remote_state", Span: a.NameRange})
		u.State = &State{Backend: tfeval.NewBackend(backendType.PartialString(), settings, func(name string) diag.Span { return keySpan(a, name) })}
	case u.Module.Backend != nil:
		u.State = &State{Backend: *u.Module.Backend}
	case a == nil && !u.Partial:
		u.State = &State{Backend: tfeval.Backend{Type: "local", Key: "terraform.tfstate", Span: diag.StartOf(u.Config)}}
		u.State.Config.Type = "local"
	default:
		return
	}
	s := u.State
	s.Config = v.completeBackend(s.Config)
	s.Location = s.Config.Address()
	if s.CanBeShared() {
		s.Address = strings.Join([]string{s.Location.Backend, s.Location.Service, s.Location.Container, s.Location.Key}, "\x00")
	}
	s.UnreachableState = v.findUnreachableState()
	if s.Type == "local" && partial.IsKnown(s.Key) {
		s.Key = source.Join(u.Dir, s.Key)
	}
}

// CanBeShared reports whether the tree says enough of the state's address to show that another unit has it too.
func (s *State) CanBeShared() bool { return !s.Location.IsZero() && !s.Location.Incomplete }

// textsIn lists the elements of a list, or the keys and values of a map.
func textsIn(v eval.Value) []string {
	texts, _ := v.AsStrings()
	for _, key := range v.Keys() {
		entry, _ := v.Attribute(key)
		texts = append(texts, key, entry.PartialString())
	}
	return texts
}

// cacheDepth is the number of folders between a unit and its working copy.
const cacheDepth = 3

func (v view) findUnreachableState() *UnreachableState {
	u := v.Unit
	if u.Partial {
		return nil
	}
	if u.Module.HasNoCode && len(u.Writes) == 0 {
		return &UnreachableState{Kind: NoModule, Span: diag.StartOf(u.Config)}
	}
	if at, isLate := v.lateBackend(); isLate {
		return &UnreachableState{Kind: BackendTooLate, Span: at}
	}
	if name := u.Module.KeyInput; name != "" {
		v.fs.NoteVariable("TF_VAR_" + name)
		if _, isSet := v.context.Env("TF_VAR_" + name); !isSet {
			return &UnreachableState{Kind: EncryptedByInput, Span: v.inputSpan(name), Variable: name}
		}
	}
	s := u.State
	path := s.Config.Settings["path"]
	isInWorkingCopy := s.Location.IsZero() && path.Text != "" && !path.Varies && !s.Config.Incomplete
	if isInWorkingCopy && !strings.HasPrefix(s.Key, strings.Repeat("../", cacheDepth)) {
		return &UnreachableState{Kind: InsideCache, Span: s.Span, IsGenerated: u.Module.Backend == nil}
	}
	return nil
}

// lateBackend finds the setting that generates the unit's only backend beside its config, where the working copy does not see it.
func (v view) lateBackend() (at diag.Span, isLate bool) {
	u := v.Unit
	if !u.RunsInCache() || u.Module.Incomplete != nil {
		return at, false
	}
	for _, g := range v.generatedFiles {
		if holdsBackend := g.isBackend && u.Module.Backend == nil || u.Module.Backend != nil && u.Module.Backend.Span == g.span; !holdsBackend {
			continue
		}
		if path := g.name(); filepath.Dir(path) == u.Dir && v.fs.Kind(path) == source.Missing {
			return g.spanOf("path"), true
		}
	}
	return at, false
}
