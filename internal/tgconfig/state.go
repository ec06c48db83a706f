package tgconfig

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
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
		s.Address = fmt.Sprintf("%#v", s.Location)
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
	for _, g := range v.generatedFiles() {
		if holdsBackend := g.isBackend && u.Module.Backend == nil || u.Module.Backend != nil && u.Module.Backend.Span == g.span; !holdsBackend {
			continue
		}
		if path := g.text("path"); filepath.Dir(path) == u.Dir && v.fs.Kind(path) == source.Missing {
			return g.spanOf("path"), true
		}
	}
	return at, false
}

var accountSetting = regexp.MustCompile(
	`(?im)^\W*(\w*(?:profile|role_arn|account_ids?|account_name|subscription_id|project|project_id|tenant_id|credentials))\W*=[ \t]*(.*)$`)

// StateIdentity is what tells whether a unit's state is another's, where that depends on the credentials or the variables of a run.
type StateIdentity struct {
	// Location is the state's address, with a stand-in for each variable and lookup that is not known.
	Location backend.Address
	// Address is Location as a key of the index of warm runs. It is "" if anything else is not known.
	Address string
	// Account holds the settings that pick an account.
	Account string
	// ReadSet may hold more than the unit's own, since a stand-in can lead to another file.
	ReadSet *source.ReadSet
}

// StateIdentities returns a function that evaluates a unit anew, to tell what the unknown parts of its state's address are made of.
func (l *Loader) StateIdentities() func(dir string) StateIdentity {
	context := l.context
	context.standIns = true
	other := NewLoader(l.snapshot, context)
	other.stacks, other.mixedMaps = l.stacks, l.mixedMaps
	return func(dir string) (identity StateIdentity) {
		r := other.newRun(dir, nil)
		r.protect(func() {
			r.evaluateUnit()
			s := r.Unit.State
			if s == nil {
				return
			}
			identity.Location = s.Location
			if s.Location.IsKnown() {
				identity.Address, identity.Account = s.Address, r.root.wholeView(nil).accountChoice()
			}
		})
		identity.ReadSet = r.Unit.ReadSet
		return identity
	}
}

// accountChoice lists the roles, profiles and account numbers that the backend, the providers and the inputs name.
func (v view) accountChoice() string {
	var code []string
	if l, a := v.topAttribute("iam_role"); a != nil {
		code = append(code, "role_arn = "+l.attribute(a, inFlags).PartialString())
	}
	state, _ := v.remoteState()
	settings, _ := state.Attribute("config")
	role, _ := settings.Attribute("assume_role")
	mappings := []eval.Value{settings, role, v.Inputs}
	for _, l := range v.layers {
		if terraform := l.doc.body.Block("terraform"); terraform != nil {
			for _, block := range terraform.Blocks {
				mappings = append(mappings, l.attribute(block.Attribute("env_vars"), atRunTime))
			}
		}
	}
	for _, mapping := range mappings {
		for pair := range slices.Chunk(textsIn(asMapping(mapping)), 2) {
			code = append(code, strings.Join(pair, " = "))
		}
	}
	for _, g := range v.generatedFiles() {
		code = append(code, g.text("contents"))
	}
	return strings.Join(accountSetting.FindAllString(strings.Join(code, "\n"), -1), "\n")
}

func standIn(name string) string { return "stand-in-" + name }
